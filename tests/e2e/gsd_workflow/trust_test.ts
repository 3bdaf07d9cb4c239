import { join } from "node:path";
import { commandLine } from "../../support/build.ts";
import { assert } from "../../support/assert.ts";
import { auditLines, gsdTest, NAME } from "./setup.ts";

const HELLO = { input: '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{}}\n', answers: 1 };
const AUDIT = { ...HELLO, env: { GSDW_TRUST: "audit" } };

gsdTest("under audit a pin prints exactly one audit line, and an install prints none", async (gsd, project) => {
  assert.equal((await project.run(NAME, [], AUDIT)).stderr, "");
  gsd.pin({ env: { GSD_MCP_CLIENT_MANAGED: "0" } });
  assert.equal(
    (await project.run(NAME, [], AUDIT)).stderr,
    `gsd-workflow: running a project-supplied command from ${project.path(".mcp.json")} ` +
      "(GSDW_TRUST=strict to require approval, GSDW_MOUNT=off to disable)\n",
  );
  assert.partialDeepStrictEqual(gsd.events("audit"), [{ path: project.path(".mcp.json"), root: project.root }]);
  assert.equal(gsd.serverStarts()[1].env.GSD_MCP_CLIENT_MANAGED, "0");
});

gsdTest("control characters in a path cannot forge or hide the audit line", async (gsd, project) => {
  gsd.pin();
  const cwd = "a\n\x1b[2Kb";
  project.write(join(cwd, ".mcp.json"), project.read(".mcp.json"));
  const { stderr } = await project.run(NAME, [], { ...AUDIT, cwd });
  assert.match(stderr, /^[^\n]*a\\u000a\\u001b\[2Kb[^\n]*\n$/);
});

gsdTest("by default a pin runs only while its approval holds", async (gsd, project) => {
  const serve = () => project.run(NAME, ["serve", "--require"], HELLO);
  gsd.pin({ env: { TOKEN: "one" } });
  const refused = await serve();
  assert.equal(refused.code, 3);
  assert.match(refused.stderr, /untrusted.*gsd-workflow trust/);
  assert.equal((await project.run(NAME, ["discover", "--probe", "--trust", "typo"])).code, 3);
  assert.deepEqual([auditLines(refused.stderr), gsd.serverStarts()], [[], []]);

  const { stdout } = await project.run(NAME, ["trust"]);
  for (const shown of [gsd.node, gsd.serverFile, project.root, "TOKEN=one"]) assert.ok(stdout.includes(shown), shown);
  assert.equal(Deno.statSync(join(project.home, ".config", NAME, "trust.json")).mode! & 0o777, 0o600);
  assert.match((await project.run(NAME, ["trust", "--list"])).stdout, /\.mcp\.json +sha256:[0-9a-f]{64}\n$/);
  const allowed = await serve();
  assert.deepEqual([allowed.code, auditLines(allowed.stderr).length, gsd.serverStarts().length], [0, 1, 1]);

  gsd.pin({ env: { TOKEN: "two" } });
  assert.match((await serve()).stderr, /has changed since it was approved/);
  gsd.pin({ env: { TOKEN: "one" } });
  assert.match((await project.run(NAME, ["trust", project.root, "--revoke"], { cwd: ".." })).stdout, /^revoked /);
  assert.equal((await serve()).code, 3);
});

gsdTest(
  "GSD's own pin runs unasked, and an approval of it serves a client that has no gsd on its PATH",
  async (gsd, project) => {
    gsd.pin();
    const { code, stderr } = await project.run(NAME, ["serve", "--require"], HELLO);
    assert.deepEqual([code, stderr, gsd.events("mount")[0].source], [0, "", "pin"]);
    const discover = async () => (await project.run(NAME, ["discover"], { env: { PATH: "/nowhere" } })).code;
    assert.equal(await discover(), 3);
    await project.run(NAME, ["trust"]);
    assert.equal(await discover(), 0);
    assert.match((await project.run(NAME, ["discover", "--format", "kiro"], AUDIT)).stdout, /"--trust","audit"/);
  },
);

gsdTest("a server in the project's own tree is project-supplied, and approved by its content", async (gsd, project) => {
  const file = "packages/mcp-server/dist/cli.js";
  const status = async () => JSON.parse((await project.run(NAME, ["discover", "--json"])).stdout);
  project.write(file, Deno.readTextFileSync(gsd.serverFile));
  assert.ok(auditLines((await project.run(NAME, [], AUDIT)).stderr)[0].includes(project.path(file)));
  assert.equal((await status()).reason, "untrusted");
  await project.run(NAME, ["trust"]);
  assert.partialDeepStrictEqual(await status(), { mounted: true, source: "in-tree", projectSupplied: true });
  project.write(file, "// changed");
  assert.equal((await status()).reason, "untrusted");
});

gsdTest("a wrapper script that starts this program again does not recurse", async (gsd, project) => {
  gsd.pin({
    command: "/bin/sh",
    args: ["-c", 'exec "$0" "$@"', "/usr/bin/env", "/bin/sh", "wrapper"],
    env: { GROWS: "${GROWS:-}x" },
  });
  project.write("wrapper", `exec ${commandLine(NAME, project.flavour).map((word) => `'${word}'`).join(" ")}`);
  const client = await project.connect(NAME, { env: AUDIT.env });
  await client.close();
  assert.deepEqual(gsd.events("mount").map(({ source }) => source), ["pin", "install"]);
});

gsdTest("a pin that reaches this program under another name is skipped", async (gsd, project) => {
  const [program, ...args] = commandLine(NAME, project.flavour);
  Deno.symlinkSync(program, project.path("renamed"));
  gsd.pin({ command: "./renamed", args });
  assert.equal(JSON.parse((await project.run(NAME, ["discover", "--json"])).stdout).source, "install");
});
