// Builds in clones of its own, since other tests are running what is in this checkout's dist.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { binaryPath, EXECUTABLES, ROOT, runOrThrow } from "../../support/build.ts";
import { COMPLETION, StandIns, TASK } from "../../support/gsd/stand_ins.ts";
import { McpClient } from "../../support/mcp_client.ts";
import type { Scratch } from "../../support/scratch.ts";
import { approveEverything, ScriptedAgent } from "../../support/scripted_agent.ts";
import { which } from "../../../src/shared/process/which.ts";
import { sha256 } from "../../../src/shared/storage/hash.ts";
import { VERSION } from "../../../src/shared/version.ts";
import { assert } from "../../support/assert.ts";
import { pathWith, systemPrograms } from "../../support/installation.ts";
import { commitFiles, HONEST } from "../../support/manifestation.ts";
import { FLAVOUR, projectTest } from "../../support/project.ts";

const NAMES = EXECUTABLES.map(({ name }) => name);

/** Commits the checkout as it stands, and clones that from a URL into each of `folders`. */
async function cloneCheckout(project: Scratch, folders: string[]) {
  const origin = join(project.outer, "origin.git");
  await project.git("init", "--quiet", "--bare", origin);
  const git = (...args: string[]) => project.git("-C", ROOT, `--git-dir=${origin}`, `--work-tree=${ROOT}`, ...args);
  await git("add", "--all");
  await git("commit", "--quiet", "--message", "Release");
  for (const folder of folders) await project.git("clone", "--quiet", pathToFileURL(origin).href, folder);
}

/** The words that run a program with no network, or none where the system allows no namespace. */
async function withoutNetwork(project: Scratch) {
  const unshare = which("unshare");
  for (const prefix of unshare ? [[unshare, "--net"], [unshare, "--map-root-user", "--net"]] : []) {
    if ((await project.exec([...prefix, "true"])).code === 0) return prefix;
  }
  console.error("This system allows no network namespace, so the release runs outside one.");
  return [];
}

projectTest(
  "a clone gives a release that works alone, with the same bytes as another clone's build",
  async (project) => {
    const isOffline = (await runOrThrow(binaryPath("throughline"), ["--version"])).includes("(Deno 1.");
    const env = { THROUGHLINE_COMPILER: isOffline ? "offline" : "release" };
    const [first, second] = [join(project.outer, "first"), join(project.outer, "further down", "second clone")];
    await cloneCheckout(project, [first, second]);
    await Promise.all([
      runOrThrow(join(first, "scripts", "run"), ["package"], { env }),
      runOrThrow(join(second, "scripts", "run"), ["build"], { env }),
    ]);
    assert.equal(await project.git("-C", first, "status", "--porcelain"), "");

    const download = join(project.outer, "download");
    Deno.renameSync(join(first, "dist", "release"), download);
    Deno.removeSync(first, { recursive: true });
    const label = `${VERSION}-${Deno.build.target}${isOffline ? "-offline" : ""}`;
    const [licenses, bill, schemas] = [`licenses-${label}.txt`, `sbom-${label}.cdx.json`, `schemas-${VERSION}.tar.gz`];
    const checked = await runOrThrow("sha256sum", ["--check", "SHA256SUMS"], { cwd: download });
    const expected = [
      ...NAMES.map((name) => `${name}-${label}.gz`),
      licenses,
      bill,
      schemas,
      `claude-plugin-${label}.tar.gz`,
    ];
    assert.equal(checked, expected.sort().map((file) => `${file}: OK\n`).join(""));
    assert.match(
      await runOrThrow("tar", ["-tzf", schemas], { cwd: download }),
      /^schemas\/gdd-state\/get\.schema\.json$/m,
    );

    const { components } = JSON.parse(Deno.readTextFileSync(join(download, bill)));
    const notices = Deno.readTextFileSync(join(download, licenses));
    const libraries = components.filter(({ type }) => type === "library");
    for (const name of ["zod", "ajv", "@modelcontextprotocol/sdk"]) {
      assert.ok(
        libraries.some((item) => item.name === name),
      );
    }
    for (const { name, version } of libraries) assert.ok(notices.includes(`\n${name} ${version} (`), name);

    await Promise.all(NAMES.map(async (name) => {
      await runOrThrow("sh", ["-c", 'gunzip <"$0" >"$1" && chmod +x "$1"', `${name}-${label}.gz`, name], {
        cwd: download,
      });
      const [unpacked, rebuilt] = await Promise.all(
        [join(download, name), join(second, "dist", "bin", name)].map(async (path) =>
          sha256(await Deno.readFile(path))
        ),
      );
      assert.equal(unpacked, rebuilt, `${name} differs between two builds`);
      assert.equal(components.find((item) => item.name === name).hashes[0].content, unpacked);
    }));
    await runOrThrow("tar", ["-xzf", join(download, `claude-plugin-${label}.tar.gz`)], { cwd: project.outer });
    await runOrThrow("cmp", [join(project.outer, "throughline", "bin", "throughline"), join(download, "throughline")]);
    Deno.removeSync(second, { recursive: true });
    await runMainJobs(project, download);
  },
  { ignore: FLAVOUR !== "binary" },
);

async function runMainJobs(project: Scratch, folder: string) {
  await commitFiles(project, { "README.md": "Sums\n", ".gitignore": ".gsd\n" });
  // The model and GSD are stand-ins, and are started by their full paths.
  const [agent, gsd] = [new ScriptedAgent(project, HONEST), new StandIns(project, { mode: "current" })];
  const standIns = { ...agent.env, GSDW_NODE: gsd.node, GSD_CLI_PATH: join(gsd.bin, "gsd") };
  const env = { ...project.env, ...standIns, PATH: pathWith(project, systemPrograms("git", "bash", "find")) };
  const isolated = await withoutNetwork(project);
  const run = async (name: string, ...args: string[]) => {
    const { code, stdout, stderr } = await project.exec([...isolated, join(folder, name), ...args], { env });
    assert.equal(code, 0, stdout + stderr);
    return stdout;
  };
  const serve = async (name: string, job: (client: McpClient) => Promise<unknown>) => {
    const client = new McpClient([...isolated, join(folder, name)], { cwd: project.root, env });
    try {
      await client.initialize();
      await job(client);
    } finally {
      await client.close();
    }
  };

  await run("gdd-state", "init");
  await serve("gdd-state", (client) => client.data("add_blocker", { text: "The tide tables are missing" }));
  await serve("decision-state", async (client) => {
    await client.data("record_decision", { title: "Depths in metres", decision: "Use metres", rationale: "Charts do" });
    assert.match(JSON.stringify(await client.data("get_task_context", { task: "Show the depth" })), /Depths in metres/);
  });
  await serve("manifestation", async (client) => {
    const project_id = await approveEverything(client, project.root, "Build sums");
    assert.equal((await client.data("run", { project_id })).stopped, "done");
    assert.equal(await project.git("ls-tree", "--name-only", `manifestation/${project_id}`, "add.sh"), "add.sh");
  });
  await serve("gsd-workflow", async (client) => {
    await client.request("tools/call", { name: "gsd_task_complete", arguments: COMPLETION });
    assert.ok(gsd.tasks()[TASK]);
  });
  assert.match(await run("throughline", "gdd-state", "get"), /The tide tables are missing/);
}
