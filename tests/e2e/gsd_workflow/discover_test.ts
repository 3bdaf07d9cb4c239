// deno-lint-ignore-file no-explicit-any
import { join } from "node:path";
import { COMPLETION, TASK } from "../../support/gsd/stand_ins.ts";
import { McpClient } from "../../support/mcp_client.ts";
import type { Scratch } from "../../support/scratch.ts";
import { assert } from "../../support/assert.ts";
import { projectTest } from "../../support/project.ts";
import { GsdProject, gsdTest, NAME } from "./setup.ts";

const AWKWARD = `it's a "dir" $HOME \`id\` $(touch x); ünï 日本\\`;

async function printed(project: Scratch, args: string[], options = {}): Promise<any> {
  return JSON.parse((await project.run(NAME, ["discover", ...args], options)).stdout);
}

async function completeThrough(project: Scratch, { command, args }: any, env: Record<string, string>) {
  const client = new McpClient([command, ...args], { cwd: "/", env: { ...project.env, ...env } });
  await client.initialize();
  const { result } = await client.request("tools/call", { name: "gsd_task_complete", arguments: COMPLETION });
  await client.close();
  return result as any;
}

gsdTest("discover explains each rule, runs nothing, writes nothing and hides values", async (gsd, project) => {
  const { code, stdout } = await project.run(NAME, ["discover"]);
  assert.equal(code, 0);
  assert.match(stdout, /^pin +skipped +no \.mcp\.json$[^]*^install +matched /m);
  gsd.pin({ env: { TOKEN: "hunter2" } });
  const { trace: _trace, ...status } = await printed(project, ["--json", "--trust", "audit"]);
  assert.deepEqual(status, {
    mounted: true,
    source: "pin",
    reason: null,
    remedy: null,
    root: project.root,
    projectSupplied: true,
    entry: { command: gsd.node, args: [gsd.serverFile], cwd: project.root, env: ["TOKEN"] },
  });
  assert.deepEqual([gsd.serverStarts(), [...Deno.readDirSync(project.home)].map(({ name }) => name)], [[], [
    ".gitconfig",
  ]]);
});

gsdTest("a relative entry of PATH supplies no gsd, and nothing found prints an empty mount", async (gsd, project) => {
  Deno.symlinkSync(gsd.bin, project.path("bin"));
  for (const [format, empty] of [["acp", "[]"], ["kiro", '{"mcpServers":{}}'], ["mcp-json", '{"mcpServers":{}}']]) {
    const { code, stdout } = await project.run(NAME, ["discover", "--format", format], { env: { PATH: "bin:./bin" } });
    assert.deepEqual([code, stdout], [3, `${empty}\n`]);
  }
  assert.equal((await project.run(NAME, ["discover", "--format", "yaml"])).code, 2);
});

gsdTest("--probe reports the server's version and tools, or why it cannot", async (gsd, project) => {
  const { probe } = await printed(project, ["--probe", "--json"]);
  assert.deepEqual(probe, { name: "gsd", version: "2.79.0", tools: 7, hasCompletion: true });
  gsd.setServer({ fault: "crash" });
  const { code, stdout } = await project.run(NAME, ["discover", "--probe"]);
  assert.equal(code, 3);
  assert.match(stdout, /probe +failed .*code 7[^]*start-failed/);
});

gsdTest("each format prints a mount of this program that works from anywhere", async (gsd, project) => {
  const [acp] = await printed(project, ["--format", "acp"]);
  const { command, args } = acp;
  assert.deepEqual([acp.name, args.slice(-3), acp.env], ["gsdworkflow", ["serve", "--project", project.root], []]);
  assert.deepEqual(await printed(project, ["--format", "kiro"]), {
    mcpServers: { gsdworkflow: { command, args, timeout: 900000 } },
  });
  assert.deepEqual(await printed(project, ["--format", "mcp-json"]), {
    mcpServers: { [NAME]: { command, args: args.slice(0, -2) } },
  });
  await completeThrough(project, acp, {});
  assert.equal(gsd.tasks()[TASK].status, "verify");

  gsd.pin();
  project.write("a/b/file", "");
  Deno.renameSync(project.path(".mcp.json"), project.path("a/.mcp.json"));
  assert.equal((await printed(project, ["--format", "acp"], { cwd: "a/b" }))[0].args.at(-1), project.path("a/b"));
}, { mode: "current" });

projectTest("awkward paths survive the shell wrapper of a direct mount", async (project) => {
  const gsd = new GsdProject(project, {}, AWKWARD.replace("\\", ""));
  const root = join(project.root, AWKWARD);
  Deno.mkdirSync(join(root, ".gsd"), { recursive: true });
  const { stdout, stderr } = await project.run(NAME, ["discover", "--format", "acp", "--direct", "--project", root]);
  assert.match(stderr, /warning: .*idempotency key/);
  const [acp] = JSON.parse(stdout);
  assert.deepEqual([acp.command, acp.args[0]], ["/bin/sh", "-c"]);
  const env = Object.fromEntries(acp.env.map(({ name, value }) => [name, value]));
  assert.equal((await completeThrough(project, acp, env)).structuredContent.taskId, "T01");
  assert.equal(gsd.serverStarts()[0].cwd, root);
  const { gsdworkflow } = (await printed(project, ["--format", "kiro", "--direct", "--project", root])).mcpServers;
  assert.deepEqual(gsdworkflow, { command: "/bin/sh", args: acp.args, env, timeout: 900000 });
});

gsdTest("--direct beside --json gives the explanation and the warning", async (gsd, project) => {
  const { code, stdout, stderr } = await project.run(NAME, ["discover", "--json", "--direct"]);
  assert.deepEqual([code, JSON.parse(stdout).entry.args], [0, [gsd.serverFile]]);
  assert.match(stderr, /idempotency key/);
});
