import { join } from "node:path";
import { pluginFiles } from "../../../scripts/package/plugin.ts";
import { claudeCli } from "../../support/outside_tools.ts";
import type { Scratch } from "../../support/scratch.ts";
import { assert } from "../../support/assert.ts";
import { STATE, stateAt } from "../../support/gdd_state.ts";
import { installAt, pathWith, reported, snapshot, systemPrograms } from "../../support/installation.ts";
import { claudeEnvironment, startMessagesApi } from "../../support/messages_api.ts";
import { FLAVOUR, outsideTool, projectTest } from "../../support/project.ts";
import { inOrder } from "../../support/scripted_api.ts";

const claude = await outsideTool("Claude Code", claudeCli);
const NAMES = ["gdd_state", "decision-state", "manifestation", "gsd-workflow"];
const MY_SETTINGS =
  '{\r\n\t"hooks": { "SessionStart": [{ "hooks": [{ "type": "command", "command": "true" }] }] }\r\n}';

async function withClaude(project: Scratch, script, body) {
  await project.git("init", "--quiet");
  const api = startMessagesApi(script);
  const PATH = pathWith(project, { claude, ...systemPrograms("git", "sh", "bash") });
  const env = { ...claudeEnvironment(project, api), PATH };
  const run = async (line, options = {}) => {
    const ran = await project.exec(line, { env, ...options });
    assert.equal(ran.code, 0, ran.stdout + ran.stderr);
    return ran;
  };
  try {
    await body({ api, env, run, installed: await installAt(project, "my tools/it's $here/throughline") });
  } finally {
    await api.close();
  }
}

function userSettings(project: Scratch) {
  return JSON.parse(Deno.readTextFileSync(join(project.home, ".claude", ".claude.json")));
}

projectTest("after setup, Claude Code has the servers, the skill and the brief, and git sees nothing", (project) => {
  const script = inOrder({ tool: "mcp__gdd_state__get", input: {} });
  return withClaude(project, script, async ({ api, run, installed }) => {
    project.write("src/main.txt", "");
    await run([...installed, "setup"], { cwd: "src" });
    assert.equal(await project.git("status", "--porcelain"), "?? src/");

    const listed = (await run([claude, "mcp", "list"])).stdout;
    for (const name of NAMES) assert.match(listed, new RegExp(`^${name}: .* Connected$`, "m"));
    project.write(STATE, stateAt("plan", { blockers: "[plan] [2026-01-14]: The tide tables are missing" }));
    const { stdout } = await run([claude, "-p", "--output-format=json"], {
      input: "Where were we?",
    });
    const [opening, afterCall] = api.requests;
    assert.match(opening.raw, /The tide tables are missing/);
    assert.match(opening.raw, /- manifestation: /);
    assert.match(afterCall.results[0].text, /"stage":"plan"/);

    for (const [input, blocker] of [["Go on.", "The buoy is adrift"], ["/compact", "The chart is wet"]]) {
      project.write(STATE, stateAt("plan", { blockers: `[plan] [2026-01-14]: ${blocker}` }));
      const resume = [
        claude,
        "-p",
        "--resume",
        JSON.parse(stdout).session_id,
        "--output-format=stream-json",
        "--verbose",
      ];
      const source = input === "/compact" ? "compact" : "resume";
      const lines = (await run(resume, { input })).stdout.split("\n");
      assert.ok(lines.some((line) => line.includes(`SessionStart:${source}`) && line.includes(blocker)), source);
    }
    assert.match((await run([...installed, "doctor"])).stdout, /No problems/);
  });
}, { ignore: !claude });

projectTest(
  "a second setup changes nothing, and --remove leaves the user's own as it was",
  (project) =>
    withClaude(project, inOrder(), async ({ run, installed }) => {
      project.write(".claude/settings.local.json", MY_SETTINGS);
      await run([claude, "mcp", "add", "mine", "--", "/bin/mine"]);
      await run([claude, "mcp", "add", "decision-state", "--", ...installed, "decision-state"]);
      const [files, settings] = [snapshot(project.root), userSettings(project)];

      const first = reported(await run([...installed, "setup", "--json"]));
      assert.equal(first.steps.find(({ subject }) => subject === "server decision-state").action, "keep");
      const afterFirst = [snapshot(project.root), snapshot(project.home)];
      assert.match((await run([...installed, "setup"])).stdout, /Nothing to change/);
      assert.deepEqual([snapshot(project.root), snapshot(project.home)], afterFirst);

      await run([...installed, "setup", "--remove", "--only", "gdd-state,manifestation"]);
      assert.match(project.read(".claude/settings.local.json"), /brief/);
      await run([...installed, "setup", "--remove"]);
      assert.deepEqual(snapshot(project.root), files);
      assert.deepEqual(userSettings(project), settings);
    }),
  { ignore: !claude },
);

projectTest(
  "the project scope keeps GSD's pin and the layout of .mcp.json",
  (project) =>
    withClaude(project, inOrder(), async ({ run, installed }) => {
      const pinned = '{\n\t"mcpServers": {\n\t\t"gsd-workflow": { "command": "node", "args": ["cli.js"] }\n\t}\n}\n';
      project.write(".mcp.json", pinned);
      const before = snapshot(project.root);
      const setup = [...installed, "setup", "--scope", "project", "--only", "gdd_state,gsd-workflow"];
      await run(setup);
      assert.ok(project.read(".mcp.json").startsWith(pinned.slice(0, pinned.indexOf("] }") + 3)));
      assert.equal(JSON.parse(project.read(".mcp.json")).mcpServers.gdd_state.env.GDD_TOOL_PREFIX, "");
      assert.match(project.read(".claude/settings.json"), /brief/);
      await run([...setup, "--remove"]);
      assert.deepEqual(snapshot(project.root), before);
    }),
  { ignore: !claude },
);

projectTest(
  "the skill stays until the last scope in the project goes, and git sees it while the project scope has it",
  (project) =>
    withClaude(project, inOrder(), async ({ run, installed }) => {
      const skill = ".claude/skills/manifestation/SKILL.md";
      async function skillAfter(scope: string, ...flags: string[]) {
        await run([...installed, "setup", "--only", "manifestation", "--scope", scope, ...flags]);
        if (!project.exists(skill)) return "gone";
        return await project.git("status", "--porcelain", "--untracked-files=all", skill) ? "seen" : "hidden";
      }
      assert.equal(await skillAfter("local"), "hidden");
      assert.equal(await skillAfter("project"), "seen");
      assert.equal(await skillAfter("local", "--remove"), "seen");
      assert.equal(await skillAfter("local"), "seen");
      assert.equal(await skillAfter("project", "--remove"), "hidden");
      assert.equal(await skillAfter("local", "--remove"), "gone");
    }),
  { ignore: !claude },
);

projectTest(
  "at user scope, setup follows a binary that has moved",
  (project) =>
    withClaude(project, inOrder(), async ({ env, run, installed }) => {
      const setup = ["setup", "--scope", "user", "--only", "gsd-workflow"];
      await run([...installed, ...setup]);
      assert.equal(userSettings(project).mcpServers["gsd-workflow"].args.at(-1), "gsd-workflow");
      assert.ok(!project.exists(".claude"));
      if (project.flavour === "bundle") return;

      const moved = join(project.outer, "renamed");
      Deno.renameSync(installed[0], moved);
      const { findings } = reported(await project.exec([moved, "doctor", "--json"], { env }));
      const problems = findings.filter(({ status }) => status === "problem");
      assert.deepEqual(problems.map(({ check }) => check), ["servers", "hook"]);
      await run(["/bin/sh", "-c", problems[0].remedy.replace("Run: ", "")]);
      assert.match((await run([moved, "doctor"])).stdout, /gsd-workflow \(Claude Code, user scope\) answers/);
    }),
  { ignore: !claude },
);

projectTest(
  "in a worktree, setup finds its work under the repository's one local scope",
  (project) =>
    withClaude(project, inOrder(), async ({ run, installed }) => {
      await project.git("commit", "--quiet", "--allow-empty", "--message", "Start");
      await project.git("worktree", "add", "--quiet", "../side");
      const setup = [...installed, "setup", "--only", "gdd-state", "--json"];
      assert.notEqual(reported(await run(setup, { cwd: "../side" })).changes, 0);
      for (const cwd of ["../side", "."]) assert.equal(reported(await run(setup, { cwd })).changes, 0);
    }),
  { ignore: !claude },
);

projectTest(
  "doctor asks the real Claude Code whether it is logged in",
  (project) =>
    withClaude(project, inOrder(), async ({ env: { ANTHROPIC_API_KEY: _key, ...env }, installed }) => {
      const { code, stdout } = await project.exec([...installed, "doctor"], { env });
      assert.equal(code, 1);
      assert.match(stdout, /PROBLEM +agent +Claude Code is not logged in\.\n +Remedy: Run claude auth login/);
    }),
  { ignore: !claude },
);

projectTest("launched in a package, Claude Code runs a read-only tool unasked, and no other", (project) => {
  const script = inOrder({ tool: "mcp__gdd_state__get", input: {} }, {
    tool: "mcp__decision-state__forget",
    input: { id: "a" },
  });
  return withClaude(project, script, async ({ api, run, installed }) => {
    for (const [folder, blocker] of [[".", "Of the root"], ["web", "Of the package"]]) {
      project.write(`${folder}/${STATE}`, stateAt("plan", { blockers: `[plan] [2026-01-14]: ${blocker}` }));
    }
    await run([...installed, "setup"], { cwd: "web" });
    await run([claude, "-p", "--permission-mode", "acceptEdits"], { input: "Go on", cwd: "web" });
    assert.deepEqual(api.requests[0].raw.match(/Of the (root|package)/g), ["Of the package"]);
    const [read, forgotten] = api.requests.at(-1).results;
    assert.match(read.text, /Of the package/);
    assert.match(forgotten.text, /granted it yet/);
  });
}, { ignore: !claude });

projectTest(
  "a clone works from the committed project scope, with another home and no edit",
  (project) =>
    withClaude(project, inOrder({ tool: "mcp__gdd_state__get", input: {} }), async ({ api, env, run, installed }) => {
      project.write(STATE, stateAt("plan", { blockers: "[plan] [2026-01-14]: The tide tables are missing" }));
      await run([...installed, "setup", "--scope", "project"]);
      await project.git("add", ".");
      await project.git("commit", "--quiet", "--message", "Set up");
      await project.git("clone", "--quiet", ".", "../clone");
      // The teammate has accepted Claude Code's question about the folder.
      project.write(
        "../other/.claude.json",
        JSON.stringify({ projects: { [project.path("../clone")]: { hasTrustDialogAccepted: true } } }),
      );
      const HOME = project.path("../other");
      const PATH = `${env.PATH}:${pathWith(project, { throughline: installed[0] })}`;
      const teammate = { cwd: "../clone", env: { ...env, HOME, CLAUDE_CONFIG_DIR: HOME, PATH } };
      await run([claude, "-p"], { ...teammate, input: "Go on" });
      assert.match(api.requests[0].raw, /The tide tables are missing/);
      assert.match(api.requests.at(-1).results[0].text, /"stage":"plan"/);
      assert.doesNotMatch((await run(["throughline", "doctor"], teammate)).stdout, /Remedy/);
      assert.equal(await project.git("-C", "../clone", "status", "--porcelain"), "");
    }),
  { ignore: !claude || FLAVOUR === "bundle" },
);

projectTest("doctor and the server both name a login that Claude Code hides from its servers", (project) => {
  const start = { tool: "mcp__manifestation__start_project", input: { brief: "Add sums", repo_path: project.root } };
  return withClaude(
    project,
    inOrder(start),
    async ({ api, env: { ANTHROPIC_API_KEY: _key, ...rest }, run, installed }) => {
      const env = { ...rest, CLAUDE_CODE_OAUTH_TOKEN: "dummy" };
      await project.git("commit", "--quiet", "--allow-empty", "--message", "Start");
      await run([...installed, "setup", "--only", "manifestation"]);
      const { stdout } = await project.exec([...installed, "doctor"], { env });
      assert.match(
        stdout,
        /PROBLEM +agent .*needs CLAUDE_CODE_OAUTH_TOKEN, which Claude Code hides.*\n.*claude auth login/,
      );
      await run([claude, "-p", "--allowedTools", "mcp__manifestation"], { env, input: "Go" });
      assert.match(api.requests.at(-1).results[0].text, /Claude Code hides it/);
    },
  );
}, { ignore: !claude });

projectTest("the plugin is valid, installs, and gives Claude Code the brief, the skill and the tools", (project) => {
  const tool = "mcp__plugin_throughline_gdd_state__get";
  return withClaude(project, inOrder({ tool, input: {} }), async ({ api, run, installed }) => {
    const folder = project.path("../my plugins/throughline");
    for (const { name, data, attrs } of pluginFiles(Deno.readFileSync(installed[0]), Deno.build.os, "")) {
      project.write(`../my plugins/${name}`, data);
      if (attrs) Deno.chmodSync(project.path("../my plugins", name), parseInt(attrs.mode, 8));
    }
    for (const manifest of ["plugin.json", "marketplace.json"]) {
      assert.match(
        (await run([claude, "plugin", "validate", `${folder}/.claude-plugin/${manifest}`])).stdout,
        /Validation passed\s*$/,
      );
    }
    await run([claude, "plugin", "marketplace", "add", folder]);
    await run([claude, "plugin", "install", "throughline@throughline"]);
    project.write(STATE, stateAt("plan", { blockers: "[plan] [2026-01-14]: The tide tables are missing" }));
    await run([claude, "-p", "--allowedTools", tool], { input: "Where were we?" });
    assert.match(api.requests[0].raw, /The tide tables are missing/);
    assert.match(api.requests[0].raw, /throughline:manifestation/);
    assert.match(api.requests.at(-1).results[0].text, /"stage":"plan"/);
  });
}, { ignore: !claude || FLAVOUR === "bundle" });
