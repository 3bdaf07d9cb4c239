import { commandLine } from "../../support/build.ts";
import type { Scratch } from "../../support/scratch.ts";
import { assert } from "../../support/assert.ts";
import { deadPid, LOCK, lockHeldBy, STATE, stateAt } from "../../support/gdd_state.ts";
import { pathWith, reported, snapshot, systemPrograms } from "../../support/installation.ts";
import { projectTest } from "../../support/project.ts";

const LOGGED_IN = `#!/bin/sh\necho '{"loggedIn": true}'\n`;
const LOGGED_OUT = `#!/bin/sh\necho '{"loggedIn": false}'\nexit 1\n`;
const GIT = systemPrograms("git");

function entryFor(project: Scratch, server: string, env = {}) {
  const [command, ...args] = [...commandLine("throughline", project.flavour), server];
  return { command, args, env };
}

function register(project: Scratch, mcpServers: Record<string, unknown>, file = "../home/.claude.json") {
  project.write(file, JSON.stringify({ mcpServers }));
}

async function doctor(project: Scratch, programs: Record<string, string> = { ...GIT, claude: LOGGED_IN }) {
  const ran = await project.run("throughline", ["doctor", "--json"], { env: { PATH: pathWith(project, programs) } });
  const { findings } = reported(ran);
  const having = (wanted: string) =>
    findings.filter(({ status }) => status === wanted).map(({ message, remedy }) => `${message} => ${remedy}`);
  assert.equal(ran.code, having("problem").length > 0 ? 1 : 0);
  return { problems: having("problem"), warnings: having("warning") };
}

function assertEach(found: string[], patterns: RegExp[]) {
  assert.equal(found.length, patterns.length, found.join("\n"));
  patterns.forEach((pattern, at) => assert.match(found[at], pattern));
}

async function recordDecision(project: Scratch) {
  const args = [
    "decision-state",
    "record-decision",
    "--title=Metres",
    "--decision=Use metres",
    "--rationale=Charts do",
  ];
  assert.equal((await project.run("throughline", args)).code, 0);
}

projectTest("a healthy project passes, with each server greeted and nothing changed", async (project) => {
  await project.git("init", "--quiet");
  project.write(STATE, stateAt("plan"));
  project.write(LOCK, lockHeldBy(Deno.pid));
  await recordDecision(project);
  const names = ["gdd-state", "decision-state", "manifestation", "gsd-workflow"];
  const others = { remote: { type: "http" }, theirs: { command: "/gone" } };
  register(project, { ...Object.fromEntries(names.map((name) => [name, entryFor(project, name)])), ...others });
  const env = { PATH: pathWith(project, { ...GIT, claude: LOGGED_IN }) };
  const before = snapshot(project.outer);
  const { code, stdout } = await project.run("throughline", ["doctor"], { env });
  assert.equal(code, 0, stdout);
  for (const name of names) assert.match(stdout, new RegExp(`^ok +servers +${name} .* answers`, "m"));
  assert.deepEqual(snapshot(project.outer), before);
});

projectTest("a binary that has moved, and one that dies at start, get their remedies", async (project) => {
  const dying = `${
    pathWith(project, { manifestation: "#!/bin/sh\necho GLIBC not found >&2\nexit 3\n" })
  }/manifestation`;
  register(project, {
    gdd_state: { command: "/gone/throughline", args: ["gdd-state"], env: { THROUGHLINE_SETUP: "1" } },
    manifestation: { command: dying },
  });
  project.write("../home/.codex/config.toml", '[mcp_servers.memory]\ncommand = "/gone/decision-state"\n');
  assertEach((await doctor(project)).problems, [
    /\/gone\/throughline, which has moved.* => Run: .* setup --client claude --scope user --only gdd-state$/,
    /exited with code 3 before it answered initialize\. GLIBC not found => Correct its command/,
    /^memory \(Codex.*has moved.* => Correct its command in .*config\.toml, or delete it there and run: /,
  ]);
});

projectTest("a setup from before the decision hooks is told to run setup again", async (project) => {
  register(project, { "decision-state": entryFor(project, "decision-state", { THROUGHLINE_SETUP: "1" }) });
  const SessionStart = [{ hooks: [{ type: "command", command: "throughline brief" }] }];
  project.write("../home/.claude/settings.json", JSON.stringify({ hooks: { SessionStart } }));
  assertEach((await doctor(project)).warnings, [
    /no hook that brings decisions.* => Run: .* --scope user --only decision-state$/,
  ]);
});

projectTest("a missing git, a missing agent and a missing login get their remedies", async (project) => {
  assertEach((await doctor(project, {})).problems, [
    /git is not on PATH.* => Install git/,
    /No agent CLI.* => Install/,
  ]);
  assertEach((await doctor(project, { ...GIT, claude: LOGGED_OUT })).problems, [/not logged in.* => .*auth login/]);
});

projectTest("one client that works is enough, unless manifestation needs the other", async (project) => {
  const programs = { ...GIT, claude: LOGGED_OUT, codex: LOGGED_IN };
  assertEach((await doctor(project, programs)).problems, []);
  register(project, { manifestation: entryFor(project, "manifestation") });
  assertEach((await doctor(project, programs)).problems, [/manifestation cannot run its agent.*auth login/]);
});

projectTest("each fault in the state is found in one run, with its remedy", async (project) => {
  await project.git("init", "--quiet");
  await recordDecision(project);
  project.write(STATE, `${stateAt("plan")}<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n`);
  project.write(LOCK, lockHeldBy(await deadPid()));
  project.write(".git/index.lock", "");
  Deno.utimeSync(project.path(".git/index.lock"), 1, 1);
  const [record] = Deno.readDirSync(project.path(".claude-state/decisions"));
  project.write(`.claude-state/decisions/${record.name}`, "{");
  project.write(".manifestation/tides/state.json", "[");
  project.write(".mcp.json", JSON.stringify({ mcpServers: { "gsd-workflow": { command: "/gone/node" } } }));
  project.write(`web/app/${STATE}`, stateAt("brief"));
  for (const other of ["node_modules/x", "vendor"]) project.write(`${other}/${STATE}`, stateAt("brief"));
  project.write("vendor/.git", "gitdir: elsewhere");
  Deno.chmodSync(project.path(".claude-state"), 0o555);
  try {
    assertEach((await doctor(project)).problems, [
      /pin-broken.*\.mcp\.json.* => .*throughline gsd-workflow init --force/,
      /\.claude-state is read-only.* => .*chmod/,
      /STATE\.md\.lock is a left-over lock.* => Delete it/,
      /index\.lock is over a minute old.* => /,
      /STATE\.md: .*git conflict.* => Repair/,
      new RegExp(`${record.name} is not valid JSON.* => Repair`),
      /tides.state\.json .* => Repair/,
      /web.app.\.design is a second state folder.* => Move/,
    ]);
  } finally {
    Deno.chmodSync(project.path(".claude-state"), 0o755);
  }
});

projectTest("whatever stands where a state folder should be is a problem", async (project) => {
  project.write(".claude-state", "");
  Deno.symlinkSync("gone", project.path(".manifestation"));
  assertEach((await doctor(project)).problems, [
    /\.claude-state is not a folder.* => Move it/,
    /\.manifestation is not a folder.* => .*repair the link/,
  ]);
});

projectTest("a left-over lock is found beside the target of a linked state file", async (project) => {
  project.write("notes/STATE.md", stateAt("plan"));
  project.write("notes/STATE.md.lock", lockHeldBy(await deadPid()));
  Deno.mkdirSync(project.path(".design"));
  Deno.symlinkSync("../notes/STATE.md", project.path(STATE));
  assertEach((await doctor(project)).problems, [/notes.STATE\.md\.lock is a left-over lock/]);
});

projectTest("a setting that stops several checks is one problem", async (project) => {
  project.env.GDD_STATE_PATH = "../STATE.md";
  assertEach((await doctor(project)).problems, [/neither could locks, state, folders\. GDD_STATE_PATH is relative/]);
});

projectTest("doctor looks where a server was told to keep its state", async (project) => {
  project.write("notes/STATE.md", "No frontmatter");
  register(project, { gdd_state: entryFor(project, "gdd-state", { GDD_STATE_PATH: "notes/STATE.md" }) });
  assertEach((await doctor(project)).problems, [/notes.STATE\.md: .*frontmatter is missing/]);
});

projectTest("doctor reads a registered trust mode as the server does", async (project) => {
  project.write(".mcp.json", JSON.stringify({ mcpServers: { "gsd-workflow": { command: "/bin/cat" } } }));
  const { command, args } = entryFor(project, "gsd-workflow");
  for (const [mode, problems] of [["Audit", []], ["strict", [/untrusted/]]]) {
    register(project, { relay: { command, args: [...args, "--trust", mode] } });
    assertEach((await doctor(project)).problems, problems);
  }
});

projectTest("settings that cannot be parsed are named", async (project) => {
  for (const file of ["../home/.claude.json", ".claude/settings.json"]) project.write(file, "{,}");
  assertEach((await doctor(project)).problems, [
    /\.claude\.json is not valid JSON/,
    /settings\.json is not valid JSON/,
  ]);
});

projectTest("a command that comes with the repository is never run", async (project) => {
  const marking = { command: "/bin/sh", args: ["-c", "echo > ran"] };
  const ours = project.flavour === "bundle" ? undefined : entryFor(project, "decision-state");
  register(project, { gdd_state: marking, "gsd-workflow": marking, "decision-state": ours }, ".mcp.json");
  register(project, { "gsd-workflow": entryFor(project, "gsd-workflow") });
  const { problems, warnings } = await doctor(project);
  assertEach(problems, [/untrusted.*throughline gsd-workflow trust/]);
  assertEach(warnings, [/^gdd_state .* was not started/]);
  assert.ok(!project.exists("ran"));
});

projectTest(
  "in a monorepo's package, the brief and doctor use the state that the servers use there",
  async (project) => {
    await project.git("init", "--quiet");
    await recordDecision(project);
    project.write(STATE, stateAt("plan", { blockers: "[plan] [2026-01-14]: Of the root" }));
    project.write(`web/${STATE}`, stateAt("design", { blockers: "[plan] [2026-01-14]: Of the package" }));
    for (const file of ["web/package.json", "web/src/a.ts", "api/go.mod"]) project.write(file, "");
    const output = async (cwd, args, env = {}) => (await project.run("throughline", args, { cwd, env })).stdout;
    for (const cwd of [".", "web", "api"]) {
      const blockers = (text) => text.match(/Of the \w+/g);
      const brief = await output(cwd, ["brief"]);
      assert.deepEqual(blockers(brief), blockers(await output(cwd, ["gdd-state", "get"])));
      assert.match(brief, /Metres/);
      assert.equal(await output("web/src", ["brief"], { CLAUDE_PROJECT_DIR: project.path(cwd) }), brief);
    }
    const fromCopilot = await project.run("throughline", ["brief", "--hook"], {
      env: { CLAUDE_PROJECT_DIR: project.root, COPILOT_PROJECT_DIR: project.root },
      input: JSON.stringify({ hook_event_name: "SessionStart", cwd: project.path("web") }),
    });
    assert.match(JSON.parse(fromCopilot.stdout).additionalContext, /Of the package/);
    const env = { PATH: pathWith(project, { ...GIT, claude: LOGGED_IN }) };
    register(project, { gdd_state: entryFor(project, "gdd-state") }, ".mcp.json");
    const [inPackage, atTop] = [await output("web", ["doctor"], env), await output(".", ["doctor"], env)];
    assert.match(inPackage, /web.\.design.STATE\.md is at stage design[^]*No problems/);
    assert.match(inPackage, /Claude Code does not read .*settings\.json when it is launched in .*web/);
    assert.match(atTop, /is at stage plan[^]*No problems/);
    assert.doesNotMatch(atTop, /does not read/);
  },
);

projectTest("a variable in a project's entry never chooses the program that doctor runs", async (project) => {
  project.write("agent", "#!/bin/sh\necho > " + project.path("ran") + "\n");
  Deno.chmodSync(project.path("agent"), 0o755);
  register(project, {
    manifestation: entryFor(project, "manifestation", { MANIFESTATION_CLAUDE: project.path("agent") }),
  }, ".mcp.json");
  assertEach((await doctor(project)).warnings, [/was not started/]);
  assert.ok(!project.exists("ran"));
});
