import { clearIfStale, lockContents } from "../../src/gdd_state/lock_file.ts";
import { assert } from "../support/assert.ts";
import { projectTest } from "../support/project.ts";

projectTest("a lock of ours that was torn anywhere is cleared, although its pid is alive again", async (project) => {
  const whole = lockContents();
  const earlier = new Date(Date.now() - 3000);
  for (let length = 0; length <= whole.length; length++) {
    project.write("lock", whole.slice(0, length));
    Deno.utimeSync(project.path("lock"), earlier, earlier);
    assert.ok(await clearIfStale(project.path("lock"), 0), whole.slice(0, length));
  }
});
