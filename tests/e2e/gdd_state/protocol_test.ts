import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import { binaryPath, commandLine, executableNamed, ROOT } from "../../support/build.ts";
import { McpClient } from "../../support/mcp_client.ts";
import { assert } from "../../support/assert.ts";
import { SAMPLE, serveState, STATE } from "../../support/gdd_state.ts";
import { copyProgram } from "../../support/installation.ts";
import { FLAVOUR, projectTest } from "../../support/project.ts";

const CALLS = {
  get: {},
  add_blocker: { text: "x" },
  add_decision: { text: "x" },
  add_must_have: { id: "M-2", status: "pass" },
  checkpoint: {},
  frontmatter_update: { patch: { a: true } },
  probe_connections: { probe_results: [{ name: "a", status: "not_loaded" }] },
  resolve_blocker: { id: "0" },
  set_status: { status: "plan_complete" },
  transition_stage: { to: "design" },
  update_progress: { task_progress: "1/2" },
};

projectTest(
  "the official SDK client lists and calls every tool, and replies fit the published schemas",
  async (project) => {
    project.write(STATE, SAMPLE);
    const [command, ...args] = commandLine("gdd-state", FLAVOUR);
    const client = new Client({ name: "test", version: "1" });
    await client.connect(new StdioClientTransport({ command, args, cwd: project.root, env: project.env }));
    try {
      assert.equal(client.getServerVersion().name, "gdd-state");
      const { tools } = await client.listTools();
      assert.deepEqual(tools.map(({ name }) => name), Object.keys(CALLS).map((name) => `gdd_state__${name}`));
      assert.deepEqual(tools.filter((tool) => tool.annotations.readOnlyHint).map(({ name }) => name), [
        "gdd_state__get",
      ]);
      for (const [name, input] of Object.entries(CALLS)) {
        const { content, structuredContent: output } = await client.callTool({ name, arguments: input });
        assert.equal(output.success, true, name);
        assert.deepEqual(content, [{ type: "text", text: JSON.stringify(output) }]);
        const schema = JSON.parse(Deno.readTextFileSync(join(ROOT, "schemas", "gdd-state", `${name}.schema.json`)));
        const validate = new AjvJsonSchemaValidator().getValidator(schema);
        assert.equal(validate({ input, output }).errorMessage, undefined);
        assert.equal(validate({ input, output: { success: true, data: {} } }).valid, false);
      }
    } finally {
      await client.close();
    }
  },
);

projectTest("tools/list is at most 6,400 bytes, under the configured prefix", async (project) => {
  const listed = await (await serveState(project)).request("tools/list");
  assert.ok(new TextEncoder().encode(JSON.stringify(listed)).length <= 6400);
  const plain = await project.connect("gdd-state", { env: { GDD_TOOL_PREFIX: "" } });
  assert.deepEqual((await plain.request("tools/list")).result.tools.map(({ name }) => name), Object.keys(CALLS));
  for (const name of ["get", "gdd_state__get", "hone_state__get"]) await plain.data(name);
});

projectTest("bad lines and unknown methods get errors, and the server carries on", async (project) => {
  const server = await serveState(project);
  server.sendLine("{oops");
  server.sendLine("[]");
  server.sendLine(JSON.stringify({ jsonrpc: "2.0", id: "big", method: "ping", params: { a: "x".repeat(11 << 20) } }));
  assert.equal((await server.request("server/discover")).error.code, -32601);
  assert.deepEqual(server.unsolicited.map(({ id, error }) => [id, error.code]), [
    [null, -32700],
    [null, -32600],
    ["big", -32600],
  ]);
  assert.equal((await server.request("tools/call", { name: "get", _meta: 4 })).error.code, -32600);
  assert.deepEqual(Object.keys(await server.error("no_such_tool")), ["code", "message", "kind"]);
  assert.equal((await server.error("get", [1])).kind, "validation");
  assert.equal(
    (await server.request("tools/call", { name: "checkpoint", arguments: { label: 1 } })).result.isError,
    true,
  );
  assert.equal((await server.request("tools/call", { name: "get" })).result.structuredContent.success, true);
  assert.equal(project.read(STATE), SAMPLE);
});

projectTest("the end of input answers the calls received, and it and each signal exit with 0", async (project) => {
  const server = await serveState(project);
  const calls = Array.from({ length: 20 }, (_, n) => server.data("add_blocker", { text: `${n}` }));
  assert.equal((await server.close()).code, 0);
  assert.equal((await Promise.all(calls)).at(-1).count, 21);
  for (const signal of Deno.build.os === "windows" ? [] : ["SIGINT", "SIGTERM"]) {
    assert.equal((await (await project.connect("gdd-state")).kill(signal)).code, 0);
  }
});

projectTest("a client that reads nothing until it has sent everything is not kept waiting", async (project) => {
  project.write(STATE, SAMPLE);
  const [program, ...args] = commandLine("gdd-state", FLAVOUR);
  const pipes = { stdin: "piped", stdout: "piped" };
  const server = new Deno.Command(program, { args, cwd: project.root, env: project.env, ...pipes }).spawn();
  // Both the requests and the replies are several times what a pipe holds.
  const call = (id) => JSON.stringify({ jsonrpc: "2.0", id, method: "tools/call", params: { name: "no_such_tool" } });
  await new Blob([Array.from({ length: 3000 }, (_, id) => `${call(id)}\n`).join("")]).stream().pipeTo(server.stdin);
  const replies = new TextDecoder().decode((await server.output()).stdout).trimEnd().split("\n");
  assert.equal(replies.length, 3000);
});

if (FLAVOUR === "binary") {
  projectTest(
    "the binary, copied alone, serves with an empty environment and has no network permission",
    async (project) => {
      project.write(STATE, SAMPLE);
      const copy = join(project.outer, "copy.exe");
      await copyProgram(binaryPath("gdd-state"), copy);
      const server = new McpClient([copy], { cwd: project.root });
      await server.initialize();
      assert.equal((await server.data("add_decision", { text: "x" })).count, 3);
      await server.close();
      assert.ok(
        executableNamed("gdd-state").permissions.every((flag) => /^--allow-(read|write|env|sys|run)\b/.test(flag)),
      );
    },
  );

  projectTest("a read-only folder gives a clear error, and the file stays whole and readable", async (project) => {
    project.write(STATE, SAMPLE);
    const copy = join(project.outer, "copy");
    await copyProgram(binaryPath("gdd-state"), copy);
    Deno.chmodSync(project.outer, 0o755);
    Deno.chmodSync(project.path(".design"), 0o555);
    // Permission bits do not bind root.
    const server = new McpClient([copy], {
      cwd: project.root,
      env: project.env,
      uid: Deno.uid() === 0 ? 65534 : undefined,
    });
    try {
      assert.match((await server.error("checkpoint")).message, /permission was denied.*writable/);
      await server.data("get");
      assert.equal(project.read(STATE), SAMPLE);
    } finally {
      await server.close();
      Deno.chmodSync(project.path(".design"), 0o755);
    }
  }, { ignore: Deno.build.os === "windows" });
}
