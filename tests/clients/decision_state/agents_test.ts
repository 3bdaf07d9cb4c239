import { commandLine } from "../../support/build.ts";
import { claudeCli, codexCli } from "../../support/outside_tools.ts";
import { hasPosixShell } from "../../../src/shared/platform.ts";
import { assert } from "../../support/assert.ts";
import { claudeEnvironment, startMessagesApi } from "../../support/messages_api.ts";
import { FLAVOUR, outsideTool, projectTest } from "../../support/project.ts";
import { codexEnvironment, relyOnServer, startResponsesApi } from "../../support/responses_api.ts";
import { inOrder } from "../../support/scripted_api.ts";

const claude = await outsideTool("Claude Code", claudeCli);
const codex = await outsideTool("Codex", codexCli);

const ADD = ["mcp", "add", "decision-state", "--"];
const SERVER = commandLine("decision-state", FLAVOUR);
/** Starts the server as late as an overloaded machine can. */
const LATE = hasPosixShell() ? ["/bin/sh", "-c", 'sleep 3; exec "$@"', "sh"] : [];
const RECORD = {
  tool: "record_decision",
  input: { title: "Keep tide tables in SQLite", decision: "One file per harbour, opened read-only" },
};
const RETRIEVE = { tool: "get_task_context", input: { task: "Add a harbour to the tide tables" } };

async function succeed(project, command, env, input = "") {
  const ran = await project.exec(command, { env, input });
  assert.equal(ran.code, 0, ran.stdout + ran.stderr);
}

/** The second run is another client process with another server, so only the files can carry the decision over. */
function assertCarriedOver(recorded, retrieved) {
  const [id] = recorded.match(/dec-\d{8}-keep-tide-tables-in-sqlite-\w{6}/);
  assert.ok(retrieved.includes(id), retrieved);
  assert.match(retrieved, /One file per harbour, opened read-only/);
}

projectTest("Claude Code records a decision, and a second run retrieves it", async (project) => {
  await project.git("init", "--quiet");
  let turn;
  const api = startMessagesApi((request) => inOrder({ ...turn, tool: `mcp__decision-state__${turn.tool}` })(request));
  const replies = [];
  try {
    const env = claudeEnvironment(project, api);
    await succeed(project, [claude, ...ADD, ...SERVER], env);
    for (turn of [RECORD, RETRIEVE]) {
      await succeed(project, [claude, "-p", "--allowedTools", "mcp__decision-state"], env, "Go.");
      replies.push(api.requests.at(-1).results[0].text);
    }
  } finally {
    await api.close();
  }
  assertCarriedOver(...replies);
  assert.match(api.requests.at(-1).raw, /Before a task, call get_task_context/);
}, { ignore: !claude });

projectTest(
  "Codex records a decision and a second run retrieves it, from a server that starts late",
  async (project) => {
    await project.git("init", "--quiet");
    let turn;
    const api = startResponsesApi((request) => inOrder({ ...turn, namespace: "mcp__decision_state" })(request));
    const replies = [];
    try {
      const env = codexEnvironment(project, api);
      await succeed(project, [codex, ...ADD, ...LATE, ...SERVER], env);
      for (turn of [RECORD, RETRIEVE]) {
        await succeed(project, [codex, "exec", "--ephemeral", ...relyOnServer("decision-state"), "Go."], env);
        replies.push(api.requests.at(-1).results[0].text);
      }
    } finally {
      await api.close();
    }
    assertCarriedOver(...replies);
  },
  { ignore: !codex },
);
