// Calls in order and in bursts, and the events that they leave.
import * as fc from "fast-check";
import { commandLine } from "../../support/build.ts";
import type { McpClient } from "../../support/mcp_client.ts";
import { assert } from "../../support/assert.ts";
import { eventually } from "../../support/project.ts";
import { type GsdProject, gsdTest, NAME } from "./setup.ts";

const STATUS = { name: "gsd_status" };
const KEY = /"_meta":\{"io.opengsd\/idempotency-key":"gsdw-[0-9a-f-]{36}"\},/;
const UNANSWERED = { ...STATUS, arguments: { unanswered: true } };

const rawCall = (id: string, args = "{}") =>
  `{"jsonrpc":"2.0","id":${id},"method":"tools/call","params":{"name":"gsd_status","arguments":${args}}}`;
const callsAndResults = (gsd: GsdProject) => gsd.events().filter(({ call }) => call).map((e) => `${e.type} ${e.call}`);

async function answerTo(client: McpClient, line: string) {
  const count = client.unsolicited.length;
  client.sendLine(line);
  return await eventually("an answer", () => client.unsolicited[count]);
}

gsdTest("calls in any rhythm arrive in order, and each is logged once and before its result", async (gsd, project) => {
  const progress = { line: '{"jsonrpc":"2.0","method":"notifications/progress"}' };
  const step = fc.constantFrom("call", "call", "call", "call", "burst", "long", "ping", "notice", "progress");
  const client = await project.connect(NAME);
  const sent: number[] = [];
  const call = async (text = "") => {
    const { result } = await client.request("tools/call", { ...STATUS, arguments: { at: sent.push(0), text } });
    assert.deepEqual(result, { content: [{ type: "text", text: "ok" }] });
  };
  for (const kind of await fc.sample(step, { seed: 1, numRuns: 1500 })) {
    if (kind === "burst") await Promise.all([call(), call(), call()]);
    else if (kind === "ping") await client.request("ping");
    else if (kind === "notice") client.notify("unheard/of");
    else if (kind === "progress") client.notify("stand-in/print", progress);
    else await call(kind === "long" ? "é".repeat(3000) : "");
  }
  assert.equal((await client.close()).code, 0);

  const received = (gsd.recorded("server", "line") as string[]).filter((line) => line.includes("tools/call"));
  assert.deepEqual(received.map((line) => JSON.parse(line).params.arguments.at), sent.map((_, at) => at + 1));
  assert.equal(new Set(received.map((line) => line.match(KEY)![0])).size, sent.length);
  const events = callsAndResults(gsd);
  assert.equal(events.length, sent.length * 2);
  for (let number = 1; number <= sent.length; number++) {
    const at = events.indexOf(`call c${number}`);
    assert.ok(at !== -1 && at < events.indexOf(`result c${number}`), `c${number}`);
  }
});

gsdTest("a call keeps its bytes, whatever its id and its line ending", async (gsd, project) => {
  const client = await project.connect(NAME);
  const ids = ["101", '"é\\u00e9"', "1.5", "-7", "12345678901234567890", '""', '"102"', '"\\ud800"', "102"];
  const lines = ids.map((id) => rawCall(id, '{"n":9007199254740993, "text":"你好 🌍"}'));
  for (const [at, line] of lines.entries()) await answerTo(client, at % 2 ? `${line}\r` : line);
  assert.deepEqual((gsd.recorded("server", "line") as string[]).slice(2).map((line) => line.replace(KEY, "")), lines);
  assert.deepEqual(callsAndResults(gsd), ids.flatMap((_, at) => [`call c${at + 1}`, `result c${at + 1}`]));
});

gsdTest("a call is logged while it runs, and fails when the server dies", async (gsd, project) => {
  const client = await project.connect(NAME);
  await client.request("tools/call", STATUS);
  const reply = client.request("tools/call", UNANSWERED);
  await eventually("the call's event", () => callsAndResults(gsd).includes("call c2"));
  Deno.kill(gsd.serverStarts()[0].pid, "SIGKILL");
  assert.match((await reply).error!.message, /outcome of this request is unknown/);
  assert.equal((await client.exited).code, 1);
});

gsdTest("a call can be cancelled, and is then owed no answer", async (gsd, project) => {
  const client = await project.connect(NAME);
  await client.request("tools/call", STATUS);
  client.sendLine(rawCall('"slow"', '{"unanswered":true}'));
  await eventually("the call's event", () => callsAndResults(gsd).includes("call c2"));
  client.notify("notifications/cancelled", { requestId: "slow" });
  assert.equal((await client.close()).code, 0);
  assert.deepEqual([client.unsolicited, gsd.recorded("server", "endOfInput")], [[], [true]]);
});

gsdTest("the end of a line is not taken for a call", async (gsd, project) => {
  // The answer to the first call shows that the start of the second line has been read without its end.
  const inTwoParts = `(printf '%s\\nnoise ' '${rawCall("1")}'; until [ -s answers ]; do sleep 0.02; done
    echo '${rawCall("2")}') | "$@" >answers`;
  await project.exec(["sh", "-c", inTwoParts, "sh", ...commandLine(NAME, project.flavour)]);
  assert.deepEqual(project.readJsonLines("answers").map(({ id }) => id), [1, null]);
  assert.equal(gsd.recorded("server", "line").length, 1);
});
