import { SERVERS } from "../../../src/throughline/servers.ts";
import { assert } from "../../support/assert.ts";
import { projectTest } from "../../support/project.ts";

for (const { name } of SERVERS) {
  projectTest(`throughline ${name} introduces itself as that server`, async (project) => {
    const { result } = await project.spawn("throughline", { args: [name] }).initialize();
    assert.equal(result.serverInfo.name, name);
    assert.match((await project.run("throughline", [name, "--version"])).stdout, new RegExp(`^${name} \\d`));
    assert.match((await project.run("throughline", ["--help"])).stdout, new RegExp(`^  ${name} `, "m"));
  });
}

projectTest("a server's name that is misplaced or mistyped gets the way to write it", async (project) => {
  const misplaced = await project.run("throughline", ["--project", ".", "gdd_state", "get"]);
  assert.deepEqual([misplaced.code, misplaced.stdout], [2, ""]);
  assert.match(misplaced.stderr, /Begin with "throughline gdd-state"/);
  assert.match((await project.run("throughline", ["gdd"])).stderr, /The commands are: prove, setup, .*gdd-state/);
});
