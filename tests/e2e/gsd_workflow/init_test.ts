import { join } from "node:path";
import { assert } from "../../support/assert.ts";
import { gsdTest, NAME } from "./setup.ts";

gsdTest("init writes the mount at the root, and discovery does not follow it in a circle", async (_gsd, project) => {
  project.write("a/file", "");
  assert.equal((await project.run(NAME, ["init"], { cwd: "a" })).stdout, `created ${project.path(".mcp.json")}\n`);
  const mount = JSON.parse((await project.run(NAME, ["discover", "--format", "mcp-json"])).stdout);
  assert.equal(project.read(".mcp.json"), `${JSON.stringify(mount, null, 2)}\n`);
  assert.match((await project.run(NAME, ["init"])).stdout, /^unchanged /);
  assert.equal(JSON.parse((await project.run(NAME, ["discover", "--json"])).stdout).source, "install");
});

gsdTest("init keeps other keys and the file's style, and replaces an entry only by force", async (_gsd, project) => {
  const original = '\ufeff{\r\n"note":"é","mcpServers":{"other":{"url":"x"},"gsd-workflow":{"command":"/gone"}}}';
  project.write(".mcp.json", original);
  const refused = await project.run(NAME, ["init"]);
  assert.deepEqual([refused.code, project.read(".mcp.json")], [1, original]);
  assert.match(refused.stderr, /--force/);
  assert.match((await project.run(NAME, ["init", "--force"])).stdout, /^updated /);
  assert.equal(project.read(".mcp.json").replace(/\{\r\n +"command"[^}]*\}/, '{"command":"/gone"}'), original);
  assert.match(project.read(".mcp.json"), /"serve"\r\n/);
});

gsdTest("init keeps comments and trailing commas, and discovery reads the pin among them", async (_gsd, project) => {
  const original = '// Shared.\n{\n  "mcpServers": {\n    "other": { "url": "http://x/*,}" }, /* ours */\n  },\n}\n';
  project.write(".mcp.json", original);
  const { code, stderr } = await project.run(NAME, ["init", "--direct"]);
  assert.equal(code, 0, stderr);
  assert.match(stderr, /has comments/);
  assert.equal(project.read(".mcp.json").replace(/\n {4}"gsd-workflow": [^]*\n {4}\},/, ""), original);
  const { stdout } = await project.run(NAME, ["discover", "--json"]);
  assert.partialDeepStrictEqual(JSON.parse(stdout), { mounted: true, source: "pin" });
});

gsdTest("init --direct pins GSD's own entry and approves it", async (gsd, project) => {
  gsd.pin({ command: "/gone" });
  assert.equal((await project.run(NAME, ["init", "--direct", "--force"])).code, 0);
  assert.partialDeepStrictEqual(JSON.parse(project.read(".mcp.json")).mcpServers[NAME], {
    command: gsd.node,
    args: [gsd.serverFile],
    cwd: project.root,
  });
  const { stdout } = await project.run(NAME, ["discover", "--json", "--trust", "strict"]);
  assert.partialDeepStrictEqual(JSON.parse(stdout), { mounted: true, source: "pin" });
});

gsdTest("init refuses a broken file, a link out of the project, and the home directory", async (_gsd, project) => {
  for (const broken of ['{"mcpServers":', '{"mcpServers":[]}', "{,}"]) {
    project.write(".mcp.json", broken);
    assert.deepEqual([(await project.run(NAME, ["init", "--force"])).code, project.read(".mcp.json")], [1, broken]);
  }
  Deno.removeSync(project.path(".mcp.json"));
  Deno.symlinkSync(join(project.home, "settings.json"), project.path(".mcp.json"));
  assert.match((await project.run(NAME, ["init"])).stderr, /leads outside/);
  assert.match((await project.run(NAME, ["init", project.home])).stderr, /home directory/);
  assert.deepEqual([...Deno.readDirSync(project.home)].map(({ name }) => name), [".gitconfig"]);
});
