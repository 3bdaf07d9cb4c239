// What setup does by itself. What it does through a client is tested with the real ones, under tests/clients.
import type { Scratch } from "../../support/scratch.ts";
import { shellWords } from "../../../src/shared/process/shell_words.ts";
import { sha256 } from "../../../src/shared/storage/hash.ts";
import { assert } from "../../support/assert.ts";
import { pathWith, reported, snapshot } from "../../support/installation.ts";
import { projectTest } from "../../support/project.ts";

const ACCEPTING = "#!/bin/sh\n";
const SETTINGS = ".claude/settings.local.json";
const SKILL = ".claude/skills/manifestation/SKILL.md";

function setupIn(project: Scratch, clients: Record<string, string> = { claude: ACCEPTING }) {
  const env = { PATH: pathWith(project, clients) };
  return (...args: string[]) => project.run("throughline", ["setup", ...args], { env });
}

projectTest("a dry run names each change for each installed client, and makes none", async (project) => {
  const failing = "#!/bin/sh\nexit 1\n";
  const setup = setupIn(project, { claude: failing, codex: failing });
  const before = snapshot(project.outer);
  const { code, stdout } = await setup("--dry-run");
  assert.equal(code, 0);
  assert.equal(stdout.match(/would add server /g).length, 8);
  assert.match(stdout, /would add SessionStart hook in .*settings\.local\.json/);
  assert.deepEqual(snapshot(project.outer), before);
});

projectTest("--remove says so under a client that has nothing of setup's", async (project) => {
  const setup = setupIn(project, { claude: ACCEPTING, codex: ACCEPTING });
  await setup("--client=claude");
  const { stdout } = await setup("--remove");
  assert.match(stdout, /\(local scope\)\n {2}removed /);
  assert.match(stdout, /^Codex, .*\n {2}nothing to remove$/m);
  assert.equal(stdout.match(/nothing to remove/g).length, 1);
});

projectTest("a settings file that cannot be parsed is named and left alone", async (project) => {
  const setup = setupIn(project, { claude: ACCEPTING, codex: ACCEPTING });
  const broken = [
    [SETTINGS, '{ "hooks": '],
    [SETTINGS, '{ "hooks": { "SessionStart": {} } }'],
    [SETTINGS, new Uint8Array([0xff, 0xfe, 0x7b, 0, 0x7d, 0])],
    [".mcp.json", "<<<<<<< HEAD\n{}\n=======\n{}\n>>>>>>> other\n", "--scope=project"],
    ["../home/.claude.json", '{ "projects": [] }'],
    ["../home/.codex/config.toml", 'key = "secret'],
  ];
  for (const [file, content, ...args] of broken) {
    project.write(file, content);
    const before = Deno.readFileSync(project.path(file));
    const { code, stdout, stderr } = await setup("--only=gdd-state", ...args);
    assert.equal(code, 1);
    assert.ok(stderr.includes(project.path(file)), stderr);
    assert.doesNotMatch(stdout + stderr, /secret/);
    assert.deepEqual(Deno.readFileSync(project.path(file)), before);
    Deno.removeSync(project.path(file));
  }
});

projectTest("--remove restores the settings byte for byte, and leaves none where there were none", async (project) => {
  await project.git("init", "--quiet");
  const setup = setupIn(project);
  for (const text of [undefined, "{}", '\ufeff{\r\n    "hooks": { "SessionStart": [] }\r\n}\r\n']) {
    if (text) project.write(SETTINGS, text);
    const before = snapshot(project.root);
    assert.equal((await setup("--only=manifestation,decision-state")).code, 0);
    const [{ matcher }] = JSON.parse(project.read(SETTINGS).trim()).hooks.SessionStart;
    for (const source of ["startup", "resume", "compact"]) assert.match(source, new RegExp(matcher));
    assert.equal(await project.git("status", "--porcelain"), "");
    assert.equal((await setup("--remove")).code, 0);
    assert.deepEqual(snapshot(project.root), before);
  }
});

projectTest("a hook of the user's that runs the brief is neither doubled nor removed", async (project) => {
  const setup = setupIn(project);
  const hooks = [{ type: "command", command: "throughline brief --max-chars 900" }];
  project.write(SETTINGS, JSON.stringify({ hooks: { SessionStart: [{ hooks }] } }));
  const before = project.read(SETTINGS);
  for (const args of [[], ["--remove"]]) {
    await setup("--only=gdd-state", ...args);
    assert.equal(project.read(SETTINGS), before);
  }
});

projectTest("the skill of an older release is replaced, and an edited one is kept", async (project) => {
  const setup = setupIn(project);
  project.write(SKILL, "Older\n");
  project.write(".claude/skills/manifestation/.throughline-setup", await sha256("Older\n"));
  await setup("--only=manifestation");
  assert.equal(project.read(SKILL), (await project.run("throughline", ["manifestation", "skill"])).stdout);

  project.write(SKILL, "Mine\n");
  for (const args of [[], ["--remove"]]) {
    const { steps } = reported(await setup("--only=manifestation", "--json", ...args));
    assert.equal(steps.find(({ subject }) => subject === "manifestation skill").action, "keep");
    assert.equal(project.read(SKILL), "Mine\n");
  }
});

projectTest("an entry with settings of the user's is not replaced when the binary moves", async (project) => {
  const entry = {
    command: "/gone/throughline",
    args: ["decision-state"],
    env: { THROUGHLINE_SETUP: "1" },
    timeout: 5000,
  };
  project.write("../home/.claude.json", JSON.stringify({ mcpServers: { "decision-state": entry } }));
  const { stdout } = await setupIn(project)("--scope=user", "--only=decision-state");
  assert.match(stdout, /kept server decision-state in .*\n.*settings of your own/);
});

projectTest("an entry of setup's follows the binary, whatever the order of its variables", async (project) => {
  const env = { THROUGHLINE_SETUP: "1", GDD_TOOL_PREFIX: "" };
  const [{ detail }] =
    reported(await setupIn(project)("--scope=user", "--only=gdd-state", "--dry-run", "--json")).steps;
  const entry = { command: "/gone/throughline", args: shellWords(detail).slice(1), env };
  project.write("../home/.claude.json", JSON.stringify({ mcpServers: { gdd_state: entry } }));
  const { stdout } = await setupIn(project)("--scope=user", "--only=gdd-state", "--dry-run");
  assert.match(stdout, /would update server gdd_state/);
});

projectTest("a client's refusal is passed on, and a wrong option lists the right ones", async (project) => {
  const refused = await setupIn(project, { claude: "#!/bin/sh\necho Blocked by policy >&2\nexit 1\n" })(
    "--only=gdd-state",
  );
  assert.equal(refused.code, 1);
  assert.match(refused.stdout, /FAILED server gdd_state in .*\n.*Blocked by policy/);

  const setup = setupIn(project, {});
  for (
    const [args, code, message] of [
      [[], 1, /Cannot find claude \(Claude Code\) or codex \(Codex\) on PATH/],
      [["--only=gdd"], 2, /Choose from: gdd-state, decision-state, manifestation, gsd-workflow/],
      [["--client=vim"], 2, /Choose from: claude, codex/],
      [["--client=Codex", "--scope=project"], 2, /codex has no project scope/],
    ]
  ) {
    const ran = await setup(...args);
    assert.equal(ran.code, code);
    assert.match(ran.stderr, message);
  }
});
