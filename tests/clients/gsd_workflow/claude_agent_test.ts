// The real Claude ACP agent, against a scripted Messages API on loopback and a stand-in for GSD.
import { join } from "node:path";
import { COMPLETION, TASK } from "../../support/gsd/stand_ins.ts";
import { node22, npmPackage } from "../../support/outside_tools.ts";
import { allGone, GsdProject, jsonLines, NAME } from "../../e2e/gsd_workflow/setup.ts";
import { assert } from "../../support/assert.ts";
import { claudeEnvironment, type MessagesApi, type ModelTurn, startMessagesApi } from "../../support/messages_api.ts";
import { eventually, outsideTool, projectTest } from "../../support/project.ts";
import { inOrder } from "../../support/scripted_api.ts";

const AGENT = await outsideTool("the Claude ACP agent", async () => [
  await node22(),
  join(await npmPackage("@agentclientprotocol/claude-agent-acp", "0.49.0"), "dist", "index.js"),
]);

const COMPLETE = { tool: "mcp__gsd-workflow__gsd_task_complete", input: COMPLETION };

function agentTest(
  name: string,
  turns: (root: string) => ModelTurn[],
  body: (gsd: GsdProject, api: MessagesApi) => Promise<void>,
) {
  projectTest(name, async (project) => {
    const gsd = new GsdProject(project, { mode: "current" });
    const api = startMessagesApi(inOrder(...turns(project.root)));
    Object.assign(project.env, claudeEnvironment(project, api));
    try {
      await body(gsd, api);
    } finally {
      await project.stopServers();
      await api.close();
    }
  }, { ignore: !AGENT });
}

const write = (root: string) => ({ tool: "Write", input: { file_path: join(root, "hello.txt"), content: "Hello\n" } });
const run = (gsd: GsdProject, ...args: string[]) =>
  gsd.project.run(NAME, ["run", "Finish T01", "--expect", TASK, ...args, "--", ...AGENT!]);

agentTest(
  "the agent gets the mount, and a completion arrives intact",
  (root) => [write(root), COMPLETE],
  async (gsd, api) => {
    const { code, stdout, stderr } = await run(gsd, "--jsonl", "--permissions", "mount", "--model", "haiku");
    assert.equal(code, 0, stderr);
    assert.deepEqual(gsd.tasks(), { [TASK]: { status: "verify", arguments: COMPLETION } });
    const lines = jsonLines(stdout);
    assert.equal(lines.at(-1).verdict, "staged");
    const { name, input, status } = lines.findLast(({ type }) => type === "tool");
    assert.deepEqual([name, input, status], ["gsd_task_complete", COMPLETION, "completed"]);
    assert.ok(!gsd.project.exists("hello.txt"), "only the mount's tools were to be allowed");
    assert.match(api.requests.at(-1)!.body.model, /haiku/);
    await allGone(...gsd.serverStarts().map(({ pid }) => pid));
  },
);

agentTest("the agent edits a file and says done, and the turn is missing", (root) => [write(root)], async (gsd) => {
  const { code, stdout, stderr } = await run(gsd);
  assert.deepEqual([code, stdout, gsd.project.read("hello.txt")], [4, "Done.\n", "Hello\n"], stderr);
  assert.match(stderr, /missing: M001\/S01\/T01/);
});

agentTest(
  "by default the agent can neither read nor write outside the project",
  (root) => [
    write(join(root, "..")),
    { tool: "Read", input: { file_path: join(root, "..", "private.txt") } },
    write(root),
    COMPLETE,
  ],
  async (gsd, api) => {
    gsd.project.write("../private.txt", "not for the model");
    const { code, stderr } = await run(gsd);
    assert.deepEqual(
      [code, gsd.project.exists("../hello.txt"), gsd.project.exists("hello.txt")],
      [0, false, true],
      stderr,
    );
    assert.equal(stderr.match(/is outside the project/g)?.length, 2);
    assert.doesNotMatch(JSON.stringify(api.requests), /not for the model/);
  },
);

agentTest("an editor's session through the ACP relay has GSD's tools", () => [COMPLETE], async (gsd) => {
  const editor = gsd.project.spawn(NAME, { args: ["acp", "--", ...AGENT!] });
  await editor.request("initialize", { protocolVersion: 1, clientCapabilities: {} });
  const { result } = await editor.request("session/new", { cwd: gsd.project.root, mcpServers: [] });
  await eventually("the mount", () => gsd.events("ready").length);
  const turn = editor.request("session/prompt", {
    sessionId: result!.sessionId,
    prompt: [{ type: "text", text: "Finish T01" }],
  });
  const { id } = await eventually(
    "a question",
    () => editor.unsolicited.find(({ method }) => method === "session/request_permission"),
  );
  editor.sendLine(
    JSON.stringify({ jsonrpc: "2.0", id, result: { outcome: { outcome: "selected", optionId: "allow" } } }),
  );
  assert.equal((await turn).result?.stopReason, "end_turn");
  assert.deepEqual(gsd.tasks()[TASK].arguments, COMPLETION);
  assert.equal(gsd.events("call")[0].key, "client");
});
