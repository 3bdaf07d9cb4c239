import { commandLine } from "../../support/build.ts";
import { COMPLETION, TASK } from "../../support/gsd/stand_ins.ts";
import { claudeCli } from "../../support/outside_tools.ts";
import { allGone, GsdProject, NAME } from "../../e2e/gsd_workflow/setup.ts";
import { assert } from "../../support/assert.ts";
import { claudeEnvironment, startMessagesApi } from "../../support/messages_api.ts";
import { outsideTool, projectTest } from "../../support/project.ts";
import { inOrder } from "../../support/scripted_api.ts";

const CLAUDE = await outsideTool("Claude Code", claudeCli);

projectTest("Claude Code, registered as the manual says, completes a task through the relay", async (project) => {
  const gsd = new GsdProject(project, { mode: "current" });
  const tool = "mcp__gsd-workflow__gsd_task_complete";
  const api = startMessagesApi(inOrder({ tool, input: COMPLETION }));
  try {
    const env = claudeEnvironment(project, api);
    const server = [...commandLine(NAME, project.flavour), "serve", "--trust", "strict"];
    await project.exec([CLAUDE!, "mcp", "add", NAME, "--scope", "user", "--", ...server], { env });
    const { code, stderr } = await project.exec([CLAUDE!, "-p", "--allowedTools", tool], { env, input: "Finish T01" });
    assert.equal(code, 0, stderr);
  } finally {
    await api.close();
  }
  assert.deepEqual(gsd.tasks()[TASK].arguments, COMPLETION);
  assert.partialDeepStrictEqual(gsd.events("result"), [{ task: TASK, ok: true, nextStage: "verify" }]);
  await allGone(...gsd.serverStarts().map(({ pid }) => pid));
}, { ignore: !CLAUDE });
