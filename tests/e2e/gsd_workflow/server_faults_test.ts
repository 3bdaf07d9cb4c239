// deno-lint-ignore-file no-explicit-any
import { COMPLETION } from "../../support/gsd/stand_ins.ts";
import type { McpClient } from "../../support/mcp_client.ts";
import { assert } from "../../support/assert.ts";
import { allGone, gsdTest, NAME } from "./setup.ts";

/** Checks that the client is talking to our own server, and gives its status. */
async function unmountedStatus(client: McpClient, instructions: RegExp) {
  assert.match(String((await client.initialize()).result?.instructions), instructions);
  const { result }: any = await client.request("tools/list");
  assert.deepEqual(result.tools.map(({ name }) => name), ["workflow_mount_status"]);
  assert.equal((await client.request("tools/call", { name: "gsd_task_complete" })).result?.isError, true);
  assert.equal((await client.request("server/discover")).error?.code, -32601);
  const status: any = (await client.request("tools/call", { name: "workflow_mount_status" })).result;
  assert.deepEqual(JSON.parse(status.content[0].text), status.structuredContent);
  assert.equal((await client.close()).code, 0);
  return status.structuredContent;
}

gsdTest("a GSD project without an install gets a status server, and is told once", async (gsd, project) => {
  const env = { PATH: "/nowhere" };
  const client = project.spawn(NAME, { env });
  const status = await unmountedStatus(client, /no-install.*Put gsd on PATH/);
  assert.deepEqual(status, JSON.parse((await project.run(NAME, ["discover", "--json"], { env })).stdout));
  assert.match(client.stderr, /^gsd-workflow: [^\n]*no-install[^\n]*\n$/);
  assert.partialDeepStrictEqual(gsd.events(), [{ type: "unmounted", reason: "no-install", root: project.root }]);
  assert.equal((await project.run(NAME, ["serve", "--require"], { env })).code, 3);
});

gsdTest("stderr is silent when the mount is off, or outside GSD for someone who has no gsd", async (_gsd, project) => {
  assert.equal((await project.run(NAME, [], { env: { PI_KIRO_WORKFLOW_MCP: "off" } })).stderr, "");
  Deno.removeSync(project.path(".gsd"));
  assert.equal((await project.run(NAME, [], { env: { PATH: "/nowhere" } })).stderr, "");
  assert.match((await project.run(NAME, [])).stderr, /not-a-project.*Run gsd interactively/);
  assert.ok(!project.exists(".gsd"));
});

gsdTest("a server that dies at start is explained to the client", async (_gsd, project) => {
  const status = await unmountedStatus(project.spawn(NAME), /start-failed.*code 7.*Cannot load the write gate/);
  assert.partialDeepStrictEqual(status, { mounted: false, reason: "start-failed", entry: null });
  const required = project.spawn(NAME, { args: ["--require"] });
  assert.equal((await required.exited).code, 3);
}, { fault: "crash" });

gsdTest("a server that stays silent is stopped, and its requests are answered", async (gsd, project) => {
  const client = project.spawn(NAME, { env: { GSDW_STARTUP_TIMEOUT_MS: "5200" } });
  await unmountedStatus(client, /start-failed.*did not answer within 200 ms/);
  await allGone(gsd.events("mount")[0].serverPid);
}, { fault: "hang" });

gsdTest("a server that dies later fails each open request as unknown, and is not restarted", async (gsd, project) => {
  const client = await project.connect(NAME);
  const params = { name: "gsd_task_complete", arguments: { ...COMPLETION, unanswered: true } };
  const open = [client.request("tools/call", params), client.request("tools/call", params)];
  client.notify("stand-in/exit");
  for (const { error } of await Promise.all(open)) assert.match(error!.message, /outcome.*unknown.*code 9/);
  assert.equal((await client.exited).code, 1);
  assert.equal(gsd.serverStarts().length, 1);
  assert.deepEqual(gsd.events().map(({ type }) => type), ["mount", "call", "call", "exit"]);
});

gsdTest(
  "at the end of input a stubborn server gets its own end of input, SIGTERM, then SIGKILL",
  async (gsd, project) => {
    const client = await project.connect(NAME);
    assert.equal((await client.close()).code, 0);
    assert.deepEqual([gsd.recorded("server", "endOfInput"), gsd.recorded("server", "signal")], [[true], ["SIGTERM"]]);
    assert.equal(gsd.events("exit")[0].signal, "SIGKILL");
    await allGone(gsd.serverStarts()[0].pid);
  },
  { fault: "stubborn" },
);

for (const signal of ["SIGINT", "SIGTERM"] as const) {
  gsdTest(`on ${signal} the server gets SIGTERM`, async (gsd, project) => {
    const client = await project.connect(NAME);
    client.process.kill(signal);
    assert.equal((await client.exited).code, 0);
    await allGone(gsd.serverStarts()[0].pid);
    // On a busy machine the relay may have to leave before it has logged how the server ended.
    assert.deepEqual(gsd.events("exit").filter((event) => event.signal !== "SIGTERM"), []);
  });
}

gsdTest("on a signal a server that ignores SIGTERM is killed", async (gsd, project) => {
  await (await project.connect(NAME)).kill("SIGINT");
  await allGone(gsd.serverStarts()[0].pid);
}, { fault: "stubborn" });
