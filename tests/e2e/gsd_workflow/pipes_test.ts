// What the relay does with odd answers, and with a client or a log that stalls or fails.
import { join } from "node:path";
import { commandLine } from "../../support/build.ts";
import { sleep } from "../../../src/shared/time.ts";
import { assert } from "../../support/assert.ts";
import { makeNonBlocking } from "../../support/non_blocking.ts";
import { eventually } from "../../support/project.ts";
import { allGone, type GsdProject, gsdTest, NAME, statusCall } from "./setup.ts";

const STATUS = { name: "gsd_status" };
const answer = (id: number | string, text = "") =>
  `{"jsonrpc":"2.0","id":${id},"result":{"content":[],"text":"${text}"}}`;
const LONG_ANSWERS = `id=0; while read -r _; do
  printf '${answer("%s", "%3000s")}\\n' $id; touch answered$id; id=$((id + 1))
done`;
const results = (gsd: GsdProject) => gsd.events("result").map(({ call, ok }) => `${call} ${ok}`);

/** A server that runs one shell command for each line that it reads, after it has answered `initialize`. */
function connectToScript(gsd: GsdProject, ...replies: string[]) {
  const script = [`echo '${answer(1)}'`, ":", ...replies, ":"].map((reply) => `read -r _; ${reply}`).join("\n");
  gsd.override("sh", "-c", script);
  return gsd.project.connect(NAME);
}

function startUnder({ project }: GsdProject, script: string) {
  return project.start(["/bin/bash", "-c", script, Deno.execPath(), ...commandLine(NAME, project.flavour)]);
}

gsdTest("an answer in pieces, or with company, arrives whole and is logged once", async (gsd) => {
  const progress = '{"jsonrpc":"2.0","method":"notifications/progress"}';
  const client = await connectToScript(
    gsd,
    `echo '${answer(2)}'`,
    `printf '%s' '${answer(3).slice(0, 20)}'; sleep 0.2; echo '${answer(3).slice(20)}'`,
    `printf '%s\\n' '${progress}' '${answer(4)}'`,
    `printf 'noise '; sleep 0.2; echo '${answer(5, "noise")}'; sleep 0.2; printf '%s\\r\\n' '${answer(5, "real")}'`,
    `echo '${answer(99)}'; sleep 0.2; echo '{"jsonrpc":"2.0","id":6,"error":{"code":1,"message":"No"}}'`,
    `echo '${answer(7)}'; sleep 0.2; echo '${answer(7, "again")}'`,
  );
  const replies = [];
  for (let count = 0; count < 6; count++) replies.push(await client.request("tools/call", STATUS));
  await client.close();
  assert.deepEqual(replies.map(({ result, error }) => result?.text ?? error?.message), ["", "", "", "real", "No", ""]);
  assert.deepEqual(client.unsolicited.map(({ id, method }) => id ?? method), ["notifications/progress", 99, 7]);
  assert.deepEqual(results(gsd), ["c1 true", "c2 true", "c3 true", "c4 true", "c5 false", "c6 true"]);
  assert.match(client.stderr, /^noise \{/m);
});

gsdTest("a server that swaps its output and its errors is heard on the right one", async (gsd, project) => {
  const script = `exec 3>&1 1>&2 2>&3; echo '${answer(2, "on stderr")}'; exec "$0" "$1" >&3`;
  gsd.override("sh", "-c", script, gsd.node, gsd.serverFile);
  const client = await project.connect(NAME);
  for (let count = 0; count < 3; count++) assert.ok((await client.request("tools/call", STATUS)).result!.content);
  await client.close();
  assert.deepEqual([client.unsolicited, results(gsd).length], [[], 3]);
  assert.match(client.stderr, /on stderr/);
});

gsdTest("names that JSON must escape are logged as they were, at the time of the call", async (gsd, project) => {
  const client = await project.connect(NAME);
  const [tool, odd] = ['a","ok":false,"b\\', "\ufeffé\n\ud800🌍"];
  const start = Date.now();
  await client.request("tools/call", STATUS);
  await client.request("tools/call", { name: tool, arguments: { milestoneId: odd, sliceId: '"', taskId: "T1" } });
  const events = gsd.events().filter(({ call }) => call === "c2");
  assert.deepEqual(events.map(({ tool, task }) => [tool, task]), Array(2).fill([tool, `${odd}/"/T1`]));
  for (const { ts } of events) assert.ok(Date.parse(ts) >= start && Date.parse(ts) <= Date.now(), ts);
});

gsdTest("a log that fails midway is reported at once and once, and fails no call", async (_gsd, project) => {
  const client = await project.connect(NAME, { args: ["--events", join("logs", "events")] });
  await client.request("tools/call", STATUS);
  Deno.removeSync(project.path("logs"), { recursive: true });
  project.write("logs", "");
  assert.ok((await client.request("tools/call", STATUS)).result);
  await eventually("a warning", () => client.stderr);
  for (let count = 0; count < 5; count++) assert.ok((await client.request("tools/call", STATUS)).result);
  await client.close();
  assert.match(client.stderr, /^[^\n]*Could not log[^\n]*\n$/);
});

gsdTest("a client that closes our output between calls ends the relay and its server", async (gsd) => {
  const client = startUnder(gsd, `"$@" | { head -n 2; exec <&-; touch closed; }; exit \${PIPESTATUS[0]}`);
  client.sendLine(statusCall(1));
  await eventually("an answer", () => results(gsd).length);
  client.sendLine(statusCall(2));
  await eventually("the closing", () => gsd.project.exists("closed"));
  client.sendLine(statusCall(3));
  await allGone(gsd.events("mount")[0].serverPid);
  assert.deepEqual([(await client.exited).code, client.stderr], [0, ""]);
});

gsdTest("a non-blocking output that fills between calls is reported", async (gsd) => {
  gsd.override("sh", "-c", LONG_ANSWERS);
  const relay = `${makeNonBlocking(1)}; "$@"; echo $? >gone`;
  const client = startUnder(gsd, `(${relay}) | until [ -e gone ]; do sleep 0.05; done`);
  for (let id = 0; id < 100; id++) {
    client.sendLine(statusCall(id));
    await eventually("a result", () => results(gsd).length > id || gsd.project.exists("gone"));
  }
  await client.exited;
  assert.equal(gsd.project.read("gone"), "1\n");
  assert.match(client.stderr, /full and non-blocking/);
});

for (const method of ["tools/call", "ping"]) {
  gsdTest(`a signal ends a relay whose client has stopped reading the answers to ${method}`, async (gsd) => {
    gsd.override("sh", "-c", LONG_ANSWERS);
    const client = startUnder(gsd, `exec "$@" > >(until [ -e gone ]; do sleep 0.05; done)`);
    try {
      // A pipe holds 16 of these answers.
      for (let id = 0; id < 30; id++) {
        client.sendLine(statusCall(id).replace("tools/call", method));
        await eventually("an answer", () => gsd.project.exists(`answered${id}`));
        await sleep(5);
      }
      client.process.kill("SIGTERM");
      await allGone(client.process.pid, gsd.events("mount")[0].serverPid);
    } finally {
      gsd.project.write("gone", "");
    }
  });
}

gsdTest("a signal ends a relay whose stderr nobody reads", async (gsd) => {
  gsd.override("sh", "-c", "head -c 100000 /dev/zero >&2; touch full; exec head -c 10000000 /dev/zero >&2");
  const client = startUnder(gsd, `exec "$@" 2> >(until [ -e gone ]; do sleep 0.05; done)`);
  try {
    await eventually("a full pipe", () => gsd.project.exists("full"));
    await sleep(100);
    client.process.kill("SIGTERM");
    await allGone(client.process.pid, gsd.events("mount")[0].serverPid);
  } finally {
    gsd.project.write("gone", "");
  }
});

gsdTest("a client that reads late gets every answer that was logged, though the server has gone", async (gsd) => {
  gsd.override("sh", "-c", LONG_ANSWERS);
  const client = startUnder(gsd, `"$@" | { until [ -e read ]; do sleep 0.05; done; cat; }`);
  try {
    // Each answer takes a page of the pipe's 16, so the last is held up.
    const ids = Array.from({ length: 17 }, (_, id) => id);
    for (const id of ids) {
      client.sendLine(statusCall(id));
      await eventually("a result", () => results(gsd).length > id);
    }
    const closed = client.close();
    await eventually("the server's end", () => gsd.events("exit").length);
    await sleep(300);
    gsd.project.write("read", "");
    await closed;
    assert.deepEqual(client.unsolicited.map(({ id, result }) => result && id), ids);
  } finally {
    gsd.project.write("read", "");
  }
});

gsdTest("a call that comes after the server's end is refused, and not logged", async (gsd) => {
  gsd.override("sh", "-c", `read -r _; printf '${answer(0, "%200000s")}\\n'; exit 3`);
  const client = startUnder(gsd, `"$@" | { until [ -e read ]; do sleep 0.05; done; cat; }`);
  try {
    client.sendLine(statusCall(0));
    await eventually("a notice", () => client.stderr.includes("Reconnect"));
    client.sendLine(statusCall(1));
    // This is more than the pipe and one read hold, so once it is written the call has been dealt with.
    await client.sendLine(
      JSON.stringify({ jsonrpc: "2.0", method: "unheard/of", params: { text: "x".repeat(2 << 20) } }),
    );
    gsd.project.write("read", "");
    await client.exited;
    assert.deepEqual(gsd.events().map(({ type }) => type).slice(-3), ["call", "result", "exit"]);
    assert.match(client.unsolicited[1].error!.message, /not sent.*code 3/);
  } finally {
    gsd.project.write("read", "");
  }
});
