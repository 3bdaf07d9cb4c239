// deno-lint-ignore-file no-explicit-any
import { COMPLETION, TASK } from "../../support/gsd/stand_ins.ts";
import { assert } from "../../support/assert.ts";
import { eventually } from "../../support/project.ts";
import { gsdTest, NAME, statusCall } from "./setup.ts";

const KEY = "io.opengsd/idempotency-key";
const COMPLETE = { name: "gsd_task_complete", arguments: COMPLETION };
const print = (line: string) => JSON.stringify({ jsonrpc: "2.0", method: "stand-in/print", params: { line } });

gsdTest("every message passes both ways byte for byte, and noise goes to stderr", async (gsd, project) => {
  const up = [
    '{"id":"a", "jsonrpc":"2.0","method":"unheard/of","params":{"n":12345678901234567890,"f":1.0,"2":0,"1":"\\u00e9é"},"x":1}',
    '{"jsonrpc":"2.0","id":0,"result":{"action":"accept","content":{"answer":"sí"}}}',
    '{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":"z"}}',
    '{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"gsd_status","_meta":{"claudecode/toolUseId":"t"}}}',
    `{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"gsd_status","_meta":{"${KEY}":""}}}`,
  ];
  const down = [
    '{"jsonrpc":"2.0","id":0,"method":"elicitation/create","params":{"message":"¿Sí?","n":1e400}}',
    '{ "method":"notifications/progress","jsonrpc":"2.0","params":{"progressToken":7,"progress":1.50}}',
    JSON.stringify({
      jsonrpc: "2.0",
      id: "big",
      result: { content: [{ type: "text", text: "é🌍\n".repeat(655_360) }] },
    }),
  ];
  const noise = ["Warning: SQLite is experimental", '{"level":"info"}', "42"];
  const sent = [...up, ...[...noise, ...down].map(print)];
  const { code, stdout, stderr } = await project.run(NAME, [], { input: `${sent.join("\n")}\n`, answers: 6 });
  assert.equal(code, 0);
  assert.ok(JSON.stringify(gsd.recorded("server", "line")) === JSON.stringify(sent));
  const received = stdout.trimEnd().split("\n");
  assert.deepEqual(received.slice(0, 3).map((line) => JSON.parse(line).id), ["a", 2, 3]);
  assert.ok(received.slice(3).join("\n") === down.join("\n"));
  assert.deepEqual(stderr.trimEnd().split("\n"), noise);
});

gsdTest("a call without an identity gains a random key and nothing else", async (gsd, project) => {
  const call = (id: number, meta: string) =>
    `{"jsonrpc":"2.0","id":${id},"method":"tools/call","params":{"name":"gsd_status","arguments":{"n":9007199254740993}${meta}}}`;
  const input = [call(1, ""), call(2, ',"_meta":{"progressToken":1}'), call(3, ',"_meta":null'), ""].join("\n");
  await Promise.all([1, 2].map(() => project.run(NAME, ["serve"], { input, answers: 3 })));
  const lines = gsd.recorded("server", "line") as string[];
  const key = /"gsdw-[0-9a-f-]{36}"/;
  assert.equal(new Set(lines.map((line) => line.match(key)?.[0])).size, 6);
  assert.deepEqual(
    new Set(lines.map((line) => line.replace(key, "K"))),
    new Set([
      call(1, "").replace('"params":{', `$&"_meta":{"${KEY}":K},`),
      call(2, `,"_meta":{"${KEY}":K,"progressToken":1}`),
      call(3, `,"_meta":{"${KEY}":K}`),
    ]),
  );
});

gsdTest("under current GSD a task can be completed, reopened and completed identically", async (gsd, project) => {
  const client = await project.connect(NAME, { env: { INHERITED: "yes", GSD_WORKFLOW_WRITE_GATE_MODULE: "/gone.js" } });
  for (const name of ["gsd_task_complete", "gsd_task_reopen", "gsd_task_complete"]) {
    await client.request("tools/call", { name, arguments: COMPLETION });
  }
  assert.deepEqual(gsd.tasks(), { [TASK]: { status: "verify", arguments: COMPLETION } });
  const [{ cwd, env }] = gsd.serverStarts();
  assert.deepEqual(
    [cwd, env.GSD_MCP_CLIENT_MANAGED, env.INHERITED, env.GSD_WORKFLOW_WRITE_GATE_MODULE],
    [project.root, "1", "yes", undefined],
  );
}, { mode: "current" });

gsdTest("a malformed or oversized line gets an error, and the relay carries on", async (_gsd, project) => {
  const client = await project.connect(NAME);
  client.sendLine("{oops");
  const oversized = await client.request("tools/call", {
    name: "gsd_status",
    arguments: { text: "x".repeat(11 << 20) },
  });
  assert.deepEqual([client.unsolicited[0].error?.code, oversized.error?.code], [-32700, -32600]);
  assert.ok((await client.request("tools/list")).result);
});

gsdTest("events hold ids only, in a private file, before the client has its answer", async (gsd, project) => {
  const client = await project.connect(NAME, { env: { SECRET: "hunter2" } });
  await client.request("tools/list");
  await client.request("tools/list");
  await client.request("tools/call", COMPLETE);
  const [{ ts, ms, ...result }] = gsd.events("result");
  assert.deepEqual(result, {
    type: "result",
    pid: client.process.pid,
    call: "c1",
    tool: "gsd_task_complete",
    task: TASK,
    ok: true,
    nextStage: "verify",
    root: project.root,
  });
  assert.ok(Date.parse(ts) && ms >= 0);
  await client.request("tools/call", { name: `glpat-${"k8Qw2mZx7L".repeat(2)} ${"b ".repeat(300)}` });
  await client.close();

  assert.deepEqual(gsd.events().map(({ type }) => type), [
    "mount",
    "ready",
    "call",
    "result",
    "call",
    "result",
    "exit",
  ]);
  assert.ok(gsd.events().every(({ root }) => root === project.root));
  assert.partialDeepStrictEqual(gsd.events("ready"), [{ tools: 7, hasCompletion: true }]);
  assert.equal(gsd.events("call")[0].key, "injected");
  assert.equal(gsd.events("result")[1].error.length, 300);
  assert.doesNotMatch(Deno.readTextFileSync(gsd.logPath), /greeting|hunter2|Completed task|k8Qw/);
  assert.equal(Deno.statSync(gsd.logPath).mode! & 0o777, 0o600);
}, { mode: "current" });

gsdTest(
  "the server's own request is not taken for the answer to a cancelled call, which still counts",
  async (gsd, project) => {
    const client = await project.connect(NAME);
    const answer = client.request("tools/call", { ...COMPLETE, arguments: { ...COMPLETION, unanswered: true } });
    const id = client.lastId;
    client.sendLine(print(JSON.stringify({ jsonrpc: "2.0", id, method: "elicitation/create" })));
    await eventually("the server's request", () => client.unsolicited.length);
    assert.deepEqual(gsd.events("result"), []);
    client.notify("notifications/cancelled", { requestId: id });
    client.sendLine(print(JSON.stringify({ jsonrpc: "2.0", id, result: { content: [] } })));
    await answer;
    assert.partialDeepStrictEqual(gsd.events("result"), [{ task: TASK, ok: true }]);
  },
);

gsdTest("a log that is off, unwritable or inside .gsd fails no call", async (gsd, project) => {
  project.write("file", "");
  for (
    const [events, warning] of [["off", /^$/], ["file/log", /^[^\n]*Could not log[^\n]*\n$/], [
      ".gsd/log",
      /GSD's alone/,
    ]] as const
  ) {
    assert.deepEqual(gsd.events(), []);
    const client = await project.connect(NAME, { args: ["--events", events] });
    const { result }: any = await client.request("tools/call", { name: "gsd_status" });
    await client.close();
    assert.equal(result.content[0].text, "ok");
    assert.match(client.stderr, warning);
  }
  assert.ok(!project.exists("off") && !project.exists(".gsd/log"));
});

gsdTest("thousands of calls sent without waiting are all answered, in order", async (_gsd, project) => {
  const ids = Array.from({ length: 3000 }, (_, id) => id);
  const input = ids.map(statusCall);
  const client = await project.connect(NAME);
  client.sendLine(input.join("\n"));
  await eventually("every answer", () => client.unsolicited.length === ids.length);
  assert.deepEqual(client.unsolicited.map(({ id }) => id), ids);
}, { record: undefined });

gsdTest(
  "lines too long for the pipe reach the server whole, in order, and before its end of input",
  async (gsd, project) => {
    const sent = ["a", "b", "c", "d"].map((letter, at) =>
      JSON.stringify({ jsonrpc: "2.0", method: "unheard/of", params: { text: letter.repeat(at % 2 ? 1 : 1 << 20) } })
    );
    const client = await project.connect(NAME);
    client.sendLine(sent.join("\n"));
    assert.equal((await client.close()).code, 0);
    assert.ok(gsd.recorded("server", "line").slice(-4).join("\n") === sent.join("\n"));
  },
);
