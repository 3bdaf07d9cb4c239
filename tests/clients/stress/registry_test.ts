import { assert } from "../../support/assert.ts";
import { approved } from "../../support/manifestation.ts";
import { projectTest } from "../../support/project.ts";

projectTest("while manifestation's registry cannot be written, the plan stays and no task is DONE", async (project) => {
  const home = `${project.outer}/registry`;
  const { call, refusal } = await approved(project, {}, { env: { MANIFESTATION_HOME: home } });
  const [entry] = Deno.readDirSync(`${home}/projects`);
  const obstacle = `${home}/projects/${entry.name}.tmp`;
  Deno.mkdirSync(`${obstacle}/inside`, { recursive: true });

  assert.equal((await refusal("make_plan")).code, "WRITE_FAILED");
  const { stopped, phase, tasks } = await call("run");
  assert.deepEqual([stopped, phase, tasks[0].status], ["error", "EXECUTE", "IN_PROGRESS"]);
  Deno.removeSync(obstacle, { recursive: true });
  assert.equal((await call("run")).stopped, "done");
});
