// deno-lint-ignore-file no-explicit-any
import { discover } from "../../src/gsd_workflow/discovery/discover.ts";
import { assert } from "../support/assert.ts";
import { ENV, EXECUTORS, INSTALL, type Layout, pin, PROJECT, SERVER, withTree, WRITE_GATE } from "./tree.ts";

interface Case {
  files: Layout;
  /** The default is the project. */
  from?: string;
  env?: Record<string, string>;
  root?: string | null;
  source?: string;
  reason?: string;
  /** Fields of the entry, and variables of its `env`. `null` is one that must be absent. */
  entry?: Record<string, unknown>;
  variables?: Record<string, string | null>;
  says?: RegExp;
}

const READY = { ...PROJECT, ...INSTALL };
const STATE = "home/.gsd/projects/0123456789ab";
const EXTERNAL: Layout = {
  ...INSTALL,
  "project/.git/worktrees/M001/commondir": "../..\n",
  [`${STATE}/worktrees/M001/.gsd/`]: "",
  [`${STATE}/worktrees/M001/src/`]: "",
  [`${STATE}/worktrees/M001/.git`]: "gitdir: @/project/.git/worktrees/M001\n",
};
const LINKED = { ...EXTERNAL, "project/.gsd": { link: `@/${STATE}` } };
const OTHER = { [`other/${SERVER}`]: "", "other/dist/loader.js": "" };
const modulesIn = (folder: string) => ({ [`${folder}/${EXECUTORS}`]: "", [`${folder}/${WRITE_GATE}`]: "" });
const modulesFrom = (folder: string) => ({
  GSD_WORKFLOW_EXECUTORS_MODULE: `@/${folder}/${EXECUTORS}`,
  GSD_WORKFLOW_WRITE_GATE_MODULE: `@/${folder}/${WRITE_GATE}`,
});
const ALL_MODULES = { ...READY, ...modulesIn("home/.gsd/agent"), ...modulesIn("gsd-pi/dist/resources") };
const pinned = (entry: unknown) => ({ ...READY, "project/.mcp.json": pin(entry) });
const PINNED = pinned({ command: "pinned" });

const CASES: Record<string, Case> = {
  "a .gsd in the working folder gives the entry that GSD would write": {
    files: ALL_MODULES,
    source: "install",
    entry: {
      command: "@/bin/node",
      args: [`@/gsd-pi/${SERVER}`],
      cwd: "@/project",
      env: {
        GSD_CLI_PATH: "@/bin/gsd",
        GSD_BIN_PATH: "@/bin/gsd",
        ...modulesFrom("home/.gsd/agent"),
        GSD_PERSIST_WRITE_GATE_STATE: "1",
        GSD_WORKFLOW_PROJECT_ROOT: "@/project",
      },
    },
  },
  "a .gsd above the working folder is found": {
    files: { ...READY, "project/a/b/": "" },
    from: "project/a/b",
    root: "@/project",
  },
  "the nearest .gsd wins": { files: { ...READY, "project/a/.gsd/": "" }, from: "project/a", root: "@/project/a" },
  "a start reached through a link is its real path": {
    files: { ...READY, link: { link: "@/project" } },
    from: "link",
    root: "@/project",
  },
  "the walk stops at a .git folder": {
    files: { ...READY, "project/a/.git/": "" },
    from: "project/a",
    reason: "not-a-project",
  },
  "the walk stops at a .git file": {
    files: { ...READY, "project/a/.git": "gitdir: ../.git/modules/a" },
    from: "project/a",
    reason: "not-a-project",
  },
  "a file named .gsd is no marker": { files: { ...INSTALL, "project/.gsd": "" }, reason: "not-a-project" },
  "a dangling .gsd link is missing state": {
    files: { ...INSTALL, "project/.gsd": { link: "@/gone" } },
    reason: "state-missing",
  },
  "the home directory is no project": {
    files: { ...INSTALL, "home/.gsd/": "" },
    from: "home",
    reason: "not-a-project",
  },
  "a folder under home does not adopt it, even as a repository": {
    files: {
      ...INSTALL,
      "home/.gsd/": "",
      "home/.git/": "",
      "home/notes/": "",
      "home/.mcp.json": pin({ command: "pinned" }),
    },
    from: "home/notes",
    env: { GSD_HOME: "@/elsewhere" },
    reason: "not-a-project",
  },
  "a .gsd that is GSD's home is no marker": {
    files: READY,
    env: { GSD_HOME: "@/project/.gsd" },
    reason: "not-a-project",
  },
  "outside a repository an ancestor is adopted, with a note": {
    files: { ...INSTALL, "project/.gsd/": "", "project/a/": "" },
    from: "project/a",
    root: "@/project",
    says: /ancestor was adopted/,
  },
  "outside a repository the walk stops below a world-writable folder": {
    files: { ...INSTALL, "project/.gsd/": "", "project/a/": "", "project/": { mode: 0o777 } },
    from: "project/a",
    reason: "not-a-project",
  },
  "an empty .git does not make a world-writable folder a repository": {
    files: { ...READY, "project/a/": "", "project/": { mode: 0o777 } },
    from: "project/a",
    reason: "not-a-project",
  },
  "a folder that does not exist is no project": { files: READY, from: "project/gone", reason: "not-a-project" },

  "a worktree in .gsd-worktrees belongs to the project": {
    files: { ...READY, "project/.gsd-worktrees/M001/.git": "gitdir: x", "project/.gsd-worktrees/M001/.gsd/": "" },
    from: "project/.gsd-worktrees/M001",
    root: "@/project",
  },
  "a worktree in .gsd/worktrees belongs to the project": {
    files: { ...READY, "project/.gsd/worktrees/M001/.git": "gitdir: x", "project/.gsd/worktrees/M001/a/.gsd/": "" },
    from: "project/.gsd/worktrees/M001/a",
    root: "@/project",
  },
  "a worktree in external state belongs to its repository": {
    files: LINKED,
    from: "project/.gsd/worktrees/M001/src",
    root: "@/project",
  },
  "external state is recognised under a base that we were not told": {
    files: LINKED,
    from: `${STATE}/worktrees/M001`,
    env: { GSD_STATE_DIR: "@/elsewhere" },
    root: "@/project",
  },
  "repo-meta.json names the owner where git cannot": {
    files: { ...LINKED, [`${STATE}/worktrees/M001/.git`]: "", [`${STATE}/repo-meta.json`]: '{"gitRoot":"@/project"}' },
    from: `${STATE}/worktrees/M001`,
    root: "@/project",
  },
  "an owner whose .gsd leads elsewhere is refused, and so is the worktree's own": {
    files: { ...EXTERNAL, "project/.gsd/": "" },
    from: `${STATE}/worktrees/M001`,
    root: null,
    reason: "not-a-project",
  },
  "from a worktree the pin is the project's": {
    files: { ...PINNED, "project/.gsd-worktrees/M001/.mcp.json": pin({ command: "node" }) },
    from: "project/.gsd-worktrees/M001",
    entry: { command: "pinned" },
  },

  "GSDW_MOUNT=off beats a pin": { files: PINNED, env: { GSDW_MOUNT: " OFF " }, reason: "disabled" },
  "PI_KIRO_WORKFLOW_MCP=off is enough alone": {
    files: PINNED,
    env: { GSDW_MOUNT: "on", PI_KIRO_WORKFLOW_MCP: "off" },
    reason: "disabled",
  },

  "a pin beats the override, a checkout and the install": {
    files: { ...PINNED, [`project/${SERVER}`]: "" },
    env: { GSD_WORKFLOW_MCP_COMMAND: "node" },
    source: "pin",
    entry: { command: "pinned", args: [], cwd: "@/project", env: {} },
  },
  "a pin needs no .gsd": {
    files: { ...INSTALL, "project/.mcp.json": pin({ command: "pinned" }) },
    root: null,
    source: "pin",
    entry: { cwd: "@/project" },
  },
  "a nearer file without the key does not hide a pin": {
    files: { ...PINNED, "project/a/.mcp.json": '{"mcpServers":{"gsd":{"command":"node"}}}' },
    from: "project/a",
    entry: { command: "pinned" },
  },
  "a pin beyond .git is not taken": { files: { ...READY, ".mcp.json": pin({ command: "pinned" }) }, source: "install" },
  "a pin's variables are expanded and its paths start at its folder": {
    files: {
      ...READY,
      "project/a/run.sh": "",
      "project/a/lib/server.js": "",
      "project/a/.mcp.json": pin({
        command: "./run.sh",
        args: ["lib/server.js", "./new.log", "lib", "${ONE}-${BLANK:-two}", "$ONE"],
        env: { A: "${ONE:-x}${UNSET:-}" },
      }),
    },
    from: "project/a",
    env: { ONE: "1", BLANK: " " },
    entry: {
      command: "@/project/a/run.sh",
      args: ["@/project/a/lib/server.js", "@/project/a/new.log", "lib", "1-two", "$ONE"],
      cwd: "@/project",
      env: { A: "1" },
    },
  },
  "a pin saved with a BOM and CRLF reads the same": {
    files: { ...READY, "project/.mcp.json": `\ufeff${pin({ command: "pinned" }).replaceAll(",", ",\r\n")}\r\n` },
    source: "pin",
  },
  ...Object.fromEntries(
    Object.entries({
      "null": null,
      "a url": { url: "http://127.0.0.1:1" },
      "a blank command": { command: " " },
      "a number among its args": { command: "pinned", args: [1] },
      "a number in its env": { command: "pinned", env: { A: 1 } },
      "a missing command": { command: "/no/such/node" },
      "a missing cwd": { command: "pinned", cwd: "gone" },
      "an unset variable": { command: "pinned", args: ["${UNSET}"] },
    }).map((
      [what, entry],
    ) => [`a pin with ${what} stops discovery`, {
      files: pinned(entry),
      reason: "pin-broken",
      says: /\.mcp\.json.*init --force/,
    }]),
  ),
  "bad JSON that names the key stops discovery": {
    files: { ...READY, "project/.mcp.json": '{"gsd-workflow":' },
    reason: "pin-broken",
    says: /\.mcp\.json is not valid JSON/,
  },
  "other bad JSON is reported and passed over": {
    files: { ...READY, "project/.mcp.json": "{" },
    source: "install",
    says: /was passed over/,
  },
  "a pin that names gsd-workflow is skipped": {
    files: pinned({ command: "/other/machine/gsd-workflow" }),
    source: "install",
  },
  "a pin that names throughline is skipped": {
    files: pinned({ command: "throughline", args: ["gsd-workflow"] }),
    source: "install",
  },

  "the override beats a checkout, and gets the same defaults": {
    files: { ...READY, [`project/${SERVER}`]: "" },
    env: {
      GSD_WORKFLOW_MCP_COMMAND: "pinned",
      GSD_WORKFLOW_MCP_ARGS: '["a b"]',
      GSD_WORKFLOW_MCP_ENV: '{"GSD_CLI_PATH":"mine"}',
    },
    source: "override",
    entry: { command: "pinned", args: ["a b"], cwd: "@/project" },
    variables: { GSD_CLI_PATH: "mine", GSD_WORKFLOW_PROJECT_ROOT: "@/project" },
  },
  "the override needs a project": {
    files: INSTALL,
    env: { GSD_WORKFLOW_MCP_COMMAND: "pinned" },
    reason: "not-a-project",
  },
  "an override that names this program is skipped": {
    files: READY,
    env: { GSD_WORKFLOW_MCP_COMMAND: "gsd-workflow" },
    source: "install",
  },
  ...Object.fromEntries(
    Object.entries({ ARGS: "a b", ENV: "[]", CWD: "gone", COMMAND: "gone" }).map(([name, value]) => [
      `a bad GSD_WORKFLOW_MCP_${name} stops discovery`,
      {
        files: READY,
        env: { GSD_WORKFLOW_MCP_COMMAND: "pinned", [`GSD_WORKFLOW_MCP_${name}`]: value },
        reason: "override-invalid",
      },
    ]),
  ),

  "GSD_CLI_PATH beats GSD_BIN_PATH and PATH": {
    files: { ...READY, ...OTHER },
    env: { GSD_CLI_PATH: "@/other/dist/loader.js", GSD_BIN_PATH: "@/bin/gsd" },
    entry: { args: [`@/other/${SERVER}`] },
  },
  "a bad GSD_CLI_PATH does not mask GSD_BIN_PATH": {
    files: { ...READY, ...OTHER },
    env: { GSD_CLI_PATH: "@/gone", GSD_BIN_PATH: "@/other/dist/loader.js" },
    entry: { args: [`@/other/${SERVER}`] },
  },
  "on PATH, folders and files that cannot be run are passed over": {
    files: { ...READY, "a/gsd/": "", "b/gsd": { mode: 0o644 } },
    env: { PATH: ":@/a:@/b:@/bin", GSD_CLI_PATH: " " },
    variables: { GSD_CLI_PATH: "@/bin/gsd" },
  },
  "a shim's package is found beside it": {
    files: { ...PROJECT, "bin/gsd": "", "bin/node": "", [`bin/node_modules/@opengsd/gsd-pi/${SERVER}`]: "" },
    entry: { args: [`@/bin/node_modules/@opengsd/gsd-pi/${SERVER}`] },
  },
  "a checkout of GSD beats the install": {
    files: { ...READY, [`project/${SERVER}`]: "" },
    source: "in-tree",
    entry: { args: [`@/project/${SERVER}`] },
  },
  "a checkout needs no CLI": {
    files: { ...PROJECT, "bin/node": "", [`project/${SERVER}`]: "" },
    source: "in-tree",
    variables: { GSD_CLI_PATH: null },
  },
  "GSDW_NODE beats the node beside gsd": {
    files: { ...READY, mine: "" },
    env: { GSDW_NODE: "@/mine" },
    entry: { command: "@/mine" },
  },
  "the node beside gsd beats PATH": {
    files: { ...READY, "first/node": "" },
    env: { PATH: "@/first:@/bin" },
    entry: { command: "@/bin/node" },
  },
  "a GSDW_NODE that is missing is not replaced by a guess": {
    files: READY,
    env: { GSDW_NODE: "@/gone" },
    reason: "no-node",
  },
  "without Node there is no server": { files: { ...READY, "bin/node": { mode: 0o644 } }, reason: "no-node" },
  "this program is never taken for Node": {
    files: { ...READY, "gsd-workflow": "", "bin/node": { link: "@/gsd-workflow" } },
    reason: "no-node",
  },

  "a module's variable beats both folders": {
    files: { ...ALL_MODULES, "mine.js": "" },
    env: { GSD_WORKFLOW_EXECUTORS_MODULE: "@/mine.js", GSD_WORKFLOW_WRITE_GATE_MODULE: "@/gone.js" },
    variables: { ...modulesFrom("home/.gsd/agent"), GSD_WORKFLOW_EXECUTORS_MODULE: "@/mine.js" },
  },
  "GSD_CODING_AGENT_DIR names the live modules": {
    files: { ...ALL_MODULES, ...modulesIn("agent") },
    env: { GSD_CODING_AGENT_DIR: "@/agent" },
    variables: modulesFrom("agent"),
  },
  "GSD_HOME moves the live modules": {
    files: { ...ALL_MODULES, ...modulesIn("moved/agent") },
    env: { GSD_HOME: "@/moved" },
    variables: modulesFrom("moved/agent"),
  },
  "with one live module missing, both come from the install": {
    files: { ...READY, [`home/.gsd/agent/${EXECUTORS}`]: "", ...modulesIn("gsd-pi/dist/resources") },
    variables: modulesFrom("gsd-pi/dist/resources"),
  },
  "with no modules the variables are left out": {
    files: READY,
    variables: { GSD_WORKFLOW_EXECUTORS_MODULE: null, GSD_WORKFLOW_WRITE_GATE_MODULE: null },
  },

  "gsd-mcp-server is the last resort": {
    files: { ...PROJECT, "bin/gsd": "", "bin/gsd-mcp-server": "" },
    source: "path",
    entry: { command: "@/bin/gsd-mcp-server", args: [], cwd: "@/project" },
    variables: { GSD_WORKFLOW_PROJECT_ROOT: "@/project" },
  },
  "a project without an install says so": {
    files: PROJECT,
    root: "@/project",
    reason: "no-install",
    says: /Put gsd on PATH or set GSD_CLI_PATH\./,
  },
};

for (const [name, { files, from = "project", env, says, ...expected }] of Object.entries(CASES)) {
  Deno.test(name, () =>
    withTree(files, async (at) => {
      const found = await discover(at(`@/${from}`), at({ ...ENV, ...env }));
      const { root, source, reason, entry = {}, variables = {} } = at(expected);
      assert.equal(found.refusal?.reason, reason, JSON.stringify(found.trace.steps, null, 1));
      assert.equal(found.server === undefined, reason !== undefined);
      if (reason) assert.ok(found.refusal?.remedy && found.trace.steps.some(({ outcome }) => outcome === "failed"));
      if (root !== undefined) assert.equal(found.root ?? null, root);
      if (source) assert.equal(found.server?.source, source);
      if (source) assert.equal(found.server?.supplied !== undefined, source === "pin" || source === "in-tree");
      for (const [key, value] of Object.entries(entry)) assert.deepEqual((found.server?.entry as any)[key], value);
      for (const [key, value] of Object.entries(variables)) assert.equal(found.server?.entry.env[key] ?? null, value);
      if (says) assert.match(JSON.stringify([found.trace, found.refusal]), says);
    }));
}
