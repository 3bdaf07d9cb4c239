import { join } from "node:path";
import { commandLine, ROOT } from "../../support/build.ts";
import { claudeCli } from "../../support/outside_tools.ts";
import { assert } from "../../support/assert.ts";
import { STATE, stateAt } from "../../support/gdd_state.ts";
import { claudeEnvironment, startMessagesApi } from "../../support/messages_api.ts";
import { FLAVOUR, outsideTool, projectTest } from "../../support/project.ts";
import { inOrder } from "../../support/scripted_api.ts";

const claude = await outsideTool("Claude Code", claudeCli);

projectTest("Claude Code, set up by the manual's line, records a decision and is shown a veto", async (project) => {
  project.write(STATE, stateAt("plan"));
  const api = startMessagesApi(inOrder(
    { tool: "mcp__hone_state__add_decision", input: { text: "Tides in metres", status: "locked" } },
    { tool: "mcp__hone_state__transition_stage", input: { to: "design" } },
  ));
  try {
    const env = claudeEnvironment(project, api);
    const [, options] = Deno.readTextFileSync(join(ROOT, "docs/gdd-state.md")).match(
      /^claude (mcp add hone_state .*--) \S+$/m,
    );
    const added = await project.exec([claude, ...options.split(" "), ...commandLine("gdd-state", FLAVOUR)], { env });
    assert.equal(added.code, 0, added.stderr);
    const ran = await project.exec([claude, "-p", "--allowedTools", "mcp__hone_state"], { env, input: "Record it." });
    assert.equal(ran.code, 0, ran.stdout + ran.stderr);
  } finally {
    await api.close();
  }
  assert.match(project.read(STATE), /^D-1: Tides in metres \(locked\)$/m);
  const [decision, veto] = api.requests.at(-1).results;
  assert.deepEqual([decision.isError, veto.isError], [false, true]);
  assert.match(veto.text, /There is no must-have/);
}, { ignore: !claude });
