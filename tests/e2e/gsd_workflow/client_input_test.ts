// The kinds of input that a parent may give the relay.
import { commandLine } from "../../support/build.ts";
import type { Scratch } from "../../support/scratch.ts";
import { sleep } from "../../../src/shared/time.ts";
import { assert } from "../../support/assert.ts";
import { makeNonBlocking } from "../../support/non_blocking.ts";
import { eventually } from "../../support/project.ts";
import { allGone, gsdTest, jsonLines, NAME, statusCall } from "./setup.ts";

function relayWith(project: Scratch, redirections: string) {
  return project.exec(["bash", "-c", `exec "$@" ${redirections}`, "bash", ...commandLine(NAME, project.flavour)]);
}

/** Starts the relay with descriptor 3 connected to us, for `redirections` to use. */
async function relayOnSocket(project: Scratch, redirections: string) {
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const ran = relayWith(project, `3<>/dev/tcp/127.0.0.1/${listener.addr.port} ${redirections} 3>&-`);
  const connection = await listener.accept();
  const send = (text: string) => new Blob([text]).stream().pipeTo(connection.writable, { preventClose: true });
  return { ran, connection, send };
}

gsdTest("calls may come from a file", async (gsd, project) => {
  // A file ends at once, and the server then has two seconds. The usual stand-in may need those to start.
  gsd.override("sed", 's/"method".*/"result":{}}/');
  project.write("calls.jsonl", `${statusCall(1)}\r\n${statusCall(2)}`);
  const { code, stdout, stderr } = await relayWith(project, "<calls.jsonl");
  assert.deepEqual([code, jsonLines(stdout).map(({ id }) => id), stderr], [0, [1, 2], ""]);
});

gsdTest("calls may come from a socket, whose closing ends the relay and its server", async (gsd, project) => {
  const { ran, connection, send } = await relayOnSocket(project, "<&3");
  await send(`${statusCall(1)}\n${statusCall(2)}\n`);
  await eventually("both answers", () => gsd.events("result").length === 2);
  connection.close();
  const { code, stdout, stderr } = await ran;
  assert.deepEqual([code, jsonLines(stdout).map(({ id }) => id), stderr], [0, [1, 2], ""]);
  await allGone(gsd.serverStarts()[0].pid);
});

for (const output of ["1", "2"]) {
  gsdTest(`one socket as both input and descriptor ${output} gives a late reader every byte`, async (gsd, project) => {
    // Four of these are twice what Linux lets a socket hold.
    const text = "x".repeat(2 << 20);
    const line = output === "1" ? JSON.stringify({ jsonrpc: "2.0", method: "unheard/of", params: { text } }) : text;
    const { ran, connection, send } = await relayOnSocket(project, `<&3 ${output}>&3`);
    const print = JSON.stringify({ jsonrpc: "2.0", method: "stand-in/print", params: { line } });
    const expected = `${line}\n`.repeat(4);
    const sent = send(`${statusCall(1)}\n${`${print}\n`.repeat(4)}`);
    await eventually("the first answer", () => gsd.events("result").length);
    // Long enough, on most runs, for the socket to fill. A run on which it does not fill passes too.
    await sleep(1000);
    const giveUp = setTimeout(() => connection.closeWrite(), 60_000);
    let received = "";
    for await (const piece of connection.readable.pipeThrough(new TextDecoderStream())) {
      received += piece;
      if (received.length >= expected.length && piece.endsWith("\n")) await connection.closeWrite();
    }
    clearTimeout(giveUp);
    assert.ok(received.endsWith(expected), `${received.length} characters of ${expected.length} arrived.`);
    await sent;
    assert.equal((await ran).code, 0);
  });
}

gsdTest("an input that our parent made non-blocking is waited for", async (_gsd, project) => {
  const script = `${makeNonBlocking(0)}; exec "$@"`;
  const client = project.start(["sh", "-c", script, Deno.execPath(), ...commandLine(NAME, project.flavour)]);
  // Each answer takes a round trip to the server, during which the relay finds its input empty.
  for (const _ of [1, 2]) assert.ok((await client.request("tools/call", { name: "gsd_status" })).result);
  assert.equal((await client.close()).code, 0);
});

gsdTest("the next reader of our input finds it as it was", async (_gsd, project) => {
  const exit = JSON.stringify({ jsonrpc: "2.0", method: "stand-in/exit" });
  const script = `(echo '${
    statusCall(1)
  }'; echo '${exit}'; until [ -e gone ]; do sleep 0.05; done; sleep 0.3; echo later) |
    ("$@" >/dev/null; touch gone; cat)`;
  const { code, stdout } = await project.exec(["sh", "-c", script, "sh", ...commandLine(NAME, project.flavour)]);
  assert.deepEqual([code, stdout], [0, "later\n"]);
});

gsdTest("a connection that is reset is an end of input", async (gsd, project) => {
  const { ran, connection, send } = await relayOnSocket(project, "<&3 >&3");
  await send(`${statusCall(1)}\n${statusCall(2)}\n`);
  await eventually("both answers", () => gsd.events("result").length === 2);
  // Closing with answers unread resets the connection.
  connection.close();
  const { code, stderr } = await ran;
  assert.deepEqual([code, stderr], [0, ""]);
  await allGone(gsd.serverStarts()[0].pid);
});
