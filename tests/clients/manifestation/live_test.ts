// One small task on a live model, with the developer's own Claude Code and login. It costs money, so it is opt-in.
// deno-lint-ignore-file no-explicit-any
import { approveEverything } from "../../support/scripted_agent.ts";
import { assert } from "../../support/assert.ts";
import { commitFiles } from "../../support/manifestation.ts";
import { projectTest } from "../../support/project.ts";

const live = Deno.env.get("MANIFESTATION_LIVE") === "1";
if (!live) console.error("Skipping the test with a live model: set MANIFESTATION_LIVE=1 to run it, at your own cost.");

projectTest("a live model takes one small task from brief to DONE", async (project) => {
  await commitFiles(project, { "package.json": '{"type":"module","scripts":{"test":"node --test"}}\n' });
  const { MANIFESTATION_AGENT_COMMAND: _other, ...own } = Deno.env.toObject();
  const env = { ...own, MANIFESTATION_HOME: project.home, GIT_CONFIG_GLOBAL: `${project.home}/.gitconfig` };
  const client = await project.connect("manifestation", { env });
  const brief = "Export double(n) from double.js, which returns twice the number. Plan exactly one task.";
  const project_id = await approveEverything(client, project.root, brief);
  const run: any = await client.data("run", { project_id, max_agent_calls: 12, max_budget_usd: 2, wait_seconds: 1800 });
  assert.equal(run.stopped, "done", JSON.stringify(run));
  await project.git("switch", "-q", `manifestation/${project_id}`);
  const check = "import('./double.js').then(({ double }) => console.log(String(double(4321))))";
  assert.equal((await project.exec(["node", "-e", check])).stdout, "8642\n");
}, { ignore: !live });
