// What setup does to files. That the clients accept them is tested with the real ones, under tests/clients.
import type { Scratch } from "../../support/scratch.ts";
import { dirname } from "node:path";
import { parse } from "smol-toml";
import { sha256 } from "../../../src/shared/storage/hash.ts";
import { assert } from "../../support/assert.ts";
import { installAt, pathWith, reported, snapshot, systemPrograms } from "../../support/installation.ts";
import { FIXTURES, projectTest } from "../../support/project.ts";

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
    ["../home/.codex/config.toml", 'mcp_servers = { mine = { command = "secret" } }'],
    ["../home/.gemini/settings.json", '{ "key": "secret" "tools": {} }', "--client=gemini"],
    ["../home/.copilot/mcp-config.json", "[]", "--client=copilot"],
    ["opencode.jsonc", '{ "mcp": [] }', "--client=opencode", "--scope=project"],
    [".cursor/mcp.json", "{", "--client=cursor", "--scope=project"],
    [".vscode/mcp.json", "{} /* open", "--client=vscode", "--scope=project"],
    ["../home/.kiro/settings/mcp.json", "{}{}", "--client=kiro"],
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
  // Another tool's hook, from a machine where that tool is installed.
  const UserPromptSubmit = [{ hooks: [{ type: "command", command: "/gone/history hook" }] }];
  project.write(SETTINGS, JSON.stringify({ hooks: { SessionStart: [{ hooks }], UserPromptSubmit } }));
  const before = project.read(SETTINGS);
  await setup("--only=gdd-state");
  assert.deepEqual(JSON.parse(project.read(SETTINGS)).hooks, JSON.parse(before).hooks);
  await setup("--remove");
  assert.equal(project.read(SETTINGS), before);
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

const EVERY_CLIENT = "--client=claude,codex,gemini,copilot,opencode,cursor,vscode,kiro";

function filesIn(folder: string) {
  return Object.fromEntries(Object.entries(snapshot(folder)).filter(([, content]) => content !== "folder"));
}

projectTest(
  "in every client and scope, a second setup changes nothing and --remove gives each byte back",
  async (project) => {
    const setup = setupIn(project, {});
    const strict = ["{}", "", '\ufeff{\r\n\t"mcpServers": { "mine": { "command": "x" } },\r\n\t"z": 1.0\r\n}'];
    const commented = [
      '{\n  // Mine\n  "mcp": {}, "servers": { /* none */ },\n  "mcpServers": {},\n}\n',
      "// Empty\n",
      strict[2],
    ];
    const toml = [
      'model = "x"',
      "",
      '\ufeffa = """\r\n[mcp_servers.manifestation]\r\n"""\r\n[mcp_servers.mine]\r\ncommand = "x" # Mine\r\n\r\n',
    ];
    for (const scope of ["--scope=user", "--scope=project"]) {
      let written = [];
      for (const round of [-1, 0, 1, 2]) {
        for (const file of written) {
          const texts = file.endsWith(".toml") ? toml : /\.claude|\.codex|\/\.mcp/.test(file) ? strict : commented;
          Deno.mkdirSync(dirname(file), { recursive: true });
          Deno.writeTextFileSync(file, texts[round]);
        }
        const before = [filesIn(project.root), filesIn(project.home)];
        const first = await setup(EVERY_CLIENT, scope, "--json");
        assert.equal(first.code, 0, first.stdout);
        const { steps } = reported(first);
        assert.equal(steps.filter(({ subject }) => subject.startsWith("server ")).length, 32);
        written = [...new Set(steps.map(({ file }) => file))].filter((file) => /\.(json|toml)$/.test(file));
        assert.equal(reported(await setup(EVERY_CLIENT, scope, "--json")).changes, 0);
        assert.equal((await setup(EVERY_CLIENT, scope, "--remove")).code, 0);
        assert.deepEqual([filesIn(project.root), filesIn(project.home)], before);
      }
    }
  },
);

projectTest(
  "a client is found by its program or its folder, and a plain --remove leaves the user scope",
  async (project) => {
    project.write("../home/.kiro/argv.json", "{}");
    const setup = setupIn(project, { claude: ACCEPTING, codex: ACCEPTING, "cursor-agent": ACCEPTING });
    const { steps } = reported(await setup("--json"));
    assert.deepEqual([...new Set(steps.map(({ client }) => client))], ["claude", "codex", "cursor", "kiro"]);
    const userWide = () => [".codex", ".cursor", ".kiro"].map((name) => snapshot(`${project.home}/${name}`));
    const before = userWide();
    const { stderr } = await setup("--remove");
    assert.deepEqual([userWide(), project.exists(".claude")], [before, false]);
    const [, advice] = stderr.match(/Codex still has servers for all your projects.* run: throughline setup (.*)/);
    await setup(...advice.split(" "));
    assert.deepEqual(snapshot(`${project.home}/.codex`), {});
  },
);

projectTest(
  "exactly the tools that only read are allowed, and a rule of the user's outlasts --remove",
  async (project) => {
    const setup = setupIn(project, {});
    const mine = '{ "permissions": { "allow": ["mcp__gdd_state__get", "mcp__manifestation__status"] } }';
    project.write(SETTINGS, mine);
    for (let run = 0; run < 2; run++) await setup("--client=claude,gemini,kiro");
    const tools = {
      gdd_state: ["get"],
      "decision-state": ["get_state", "get_task_context", "search_state", "get_session"],
      manifestation: ["next_spec_chunk", "status", "list_projects"],
      "gsd-workflow": ["workflow_mount_status"],
    };
    const rules = (format) =>
      Object.entries(tools).flatMap(([name, list]) => list.map((tool) => format(name, tool))).sort();
    const read = (file) => JSON.parse(project.read(file));
    assert.deepEqual(read(SETTINGS).permissions.allow.sort(), rules((name, tool) => `mcp__${name}__${tool}`));
    assert.deepEqual(
      read("../home/.gemini/settings.json").tools.allowed.sort(),
      rules((name, tool) => `mcp_${name.replace("_", "-")}_${tool}`),
    );
    const kiro = read("../home/.kiro/settings/mcp.json").mcpServers;
    for (const name in tools) assert.deepEqual(kiro[name].autoApprove, tools[name]);
    await setup("--remove");
    assert.equal(project.read(SETTINGS), mine);

    project.write(".mcp.json", JSON.stringify({ mcpServers: { manifestation: { command: "another" } } }));
    await setup("--client=claude", "--scope=project", "--only=manifestation");
    assert.doesNotMatch(project.read(".claude/settings.json"), /mcp__/);
  },
);

projectTest(
  "the project scope is the same for everyone, and doctor tells a teammate what they lack",
  async (project) => {
    await project.git("init", "--quiet");
    project.write(".git/info/exclude", ".vscode/\n.claude\n");
    const { notes } = reported(
      await setupIn(project, systemPrograms("git"))(EVERY_CLIENT, "--scope=project", "--json"),
    );
    assert.equal((await project.exec(["/bin/sh", "-c", notes.at(-1).split("run: ")[1]])).code, 0);
    await project.git("add", ".");
    await project.git("commit", "--quiet", "--message", "Set up");
    assert.equal((await project.exec(["git", "grep", "-E", `${project.outer}|dist/|/bin/`])).stdout, "");
    await project.git("clone", "--quiet", "--config", "core.autocrlf=true", ".", "../clone");
    const installed = await installAt(project, "elsewhere/throughline");
    const programs = { ...systemPrograms("git"), claude: ACCEPTING };
    const asTeammate = (more, ...args) =>
      project.exec([...installed, ...args, "--json"], {
        cwd: "../clone",
        env: { HOME: `${project.outer}/other`, PATH: pathWith(project, { ...programs, ...more }) },
      });
    assert.equal(reported(await asTeammate({}, "setup", EVERY_CLIENT, "--scope=project")).changes, 0);

    const faults = (ran) => reported(ran).findings.filter(({ status }) => status !== "ok");
    const lacking = faults(await asTeammate({}, "doctor"));
    assert.notEqual(lacking.length, 0);
    for (const { message, remedy } of lacking) {
      assert.match(
        `${message} ${remedy}`,
        /is not on PATH\. Install throughline /,
      );
    }
    if (project.flavour !== "bundle") {
      assert.deepEqual(
        faults(await asTeammate({ throughline: installed[0] }, "doctor")),
        [],
      );
    }

    const shared = project.read("../clone/.mcp.json");
    await asTeammate({}, "setup", "--remove", "--scope=project", "--client=copilot");
    assert.equal(project.read("../clone/.mcp.json"), shared);
    await asTeammate({}, "setup", "--remove", "--scope=project");
    assert.deepEqual([...Deno.readDirSync(project.path("../clone"))].map(({ name }) => name), [".git"]);
  },
);

projectTest("what release 0.1.0 set up is upgraded, and removed with or without that", async (project) => {
  await project.git("init", "--quiet");
  const setup = setupIn(project, { claude: ACCEPTING, codex: ACCEPTING });
  const sample = JSON.parse(Deno.readTextFileSync(`${FIXTURES}/throughline/setup_0.1.0.json`));
  const scopes = [["--scope=project", "--client=claude"], ["--scope=local"], ["--scope=user"]];
  const mentions = async (word) =>
    (await project.exec(["grep", "-rIlE", word, project.root, project.home, "--exclude-dir=hooks"])).stdout;
  for (const upgrade of [true, false]) {
    for (const file in sample) project.write(`../${file}`, sample[file].replace("PROJECT", project.root));
    if (upgrade) {
      for (const scope of scopes) assert.doesNotMatch((await setup(...scope)).stdout, /kept|FAILED|added server/);
      assert.equal(await mentions("throughline-0.1.0"), "");
      assert.ok(
        parse(project.read("../home/.codex/config.toml")).mcp_servers.manifestation.env_vars.includes("HTTPS_PROXY"),
      );
      assert.equal(JSON.parse(project.read(".mcp.json")).mcpServers.gdd_state.command, "throughline");
    }
    for (const scope of scopes) await setup("--remove", ...scope);
    assert.equal(await mentions("manifestation|throughline setup|mcp__|brief"), "");
    assert.deepEqual([...Deno.readDirSync(project.root)].map(({ name }) => name), [".git"]);
    const [own] = sample["home/.codex/config.toml"].split("\n[mcp_servers.");
    assert.equal(project.read("../home/.codex/config.toml"), own);
  }
});

projectTest("an entry of setup's follows the binary, and keeps what the user added to it", async (project) => {
  project.write(
    "../home/.cursor/mcp.json",
    `{ "mcpServers": { "decision-state": { "timeout": 5000, // Slow disk
    "command": "/gone/throughline", "args": ["decision-state", "--state-dir", "notes"], "env": { "THROUGHLINE_SETUP": "1" } } } }`,
  );
  project.write(
    "../home/.codex/config.toml",
    `[mcp_servers."decision-state"]\ncommand = "/gone/throughline"\nargs = ["decision-state"]\nrequired = true
env_vars = [\n  "MINE",\n]\nenv.THROUGHLINE_SETUP = "1"\n\n# About the next\n[other]\na = 1\n`,
  );
  assert.equal((await setupIn(project, {})("--only=decision-state")).stdout.match(/updated server/g).length, 2);
  const [cursor, codex] = [project.read("../home/.cursor/mcp.json"), project.read("../home/.codex/config.toml")];
  assert.doesNotMatch(cursor + codex, /gone/);
  assert.match(cursor, /5000, \/\/ Slow disk[^]*"--state-dir",\s*"notes"/);
  assert.ok(codex.endsWith("\n# About the next\n[other]\na = 1\n"));
  const { required, env_vars } = parse(codex).mcp_servers["decision-state"];
  assert.deepEqual([required, env_vars.slice(0, 2)], [true, ["MINE", "DECISION_STATE_DIR"]]);
});

projectTest("no hook blocks a teammate whose throughline is missing or too old for it", async (project) => {
  await project.git("init", "--quiet");
  await setupIn(project, {})(EVERY_CLIENT, "--scope=project", "--prove");
  const commands = new Set<string>();
  for (
    const file of [
      ".claude/settings.json",
      ".codex/hooks.json",
      ".gemini/settings.json",
      ".github/hooks/throughline.json",
    ]
  ) {
    const { SessionStart: _, ...blocking } = JSON.parse(project.read(file)).hooks;
    for (const { hooks } of Object.values(blocking).flat()) commands.add(hooks[0].command);
  }
  assert.equal(commands.size, 2);
  for (const programs of [{}, { throughline: "#!/bin/sh\nexit 2\n" }]) {
    const env = { PATH: pathWith(project, programs) };
    for (const command of commands) assert.equal((await project.exec(["/bin/sh", "-c", command], { env })).code, 0);
  }
});

projectTest("a read-only file and a broken link are left alone, and a link outlasts --remove", async (project) => {
  const setup = (...args) => setupIn(project, {})("--client=cursor,gemini", "--only=gdd-state", ...args);
  const [cursor, gemini] = [`${project.home}/.cursor/mcp.json`, `${project.home}/.gemini/settings.json`];
  await setup();
  Deno.chmodSync(cursor, 0o444);
  Deno.renameSync(gemini, project.path("dotfile.json"));
  Deno.symlinkSync(project.path("dotfile.json"), gemini);
  const locked = Deno.readTextFileSync(cursor);
  assert.match((await setup("--remove")).stdout, /FAILED.*\n.*mcp\.json is read-only\. Make it writable/);
  assert.deepEqual([Deno.readTextFileSync(cursor), project.read("dotfile.json")], [locked, "{}\n"]);

  Deno.removeSync(project.path("dotfile.json"));
  assert.match((await setup()).stdout, /FAILED.*\n.*settings\.json is a link to a missing file/);
  assert.ok(Deno.lstatSync(gemini).isSymlink);
});

projectTest(
  "what clients share through links is hidden where it lies, and stays for the one that remains",
  async (project) => {
    await project.git("init", "--quiet");
    const setup = (...args) => setupIn(project, {})("--only=manifestation", ...args);
    project.write(".mcp.json", "{}");
    for (const folder of [".agents/skills", ".claude", ".cursor"]) {
      Deno.mkdirSync(project.path(folder), {
        recursive: true,
      });
    }
    Deno.symlinkSync("../.agents/skills", project.path(".claude/skills"));
    Deno.symlinkSync("../.mcp.json", project.path(".cursor/mcp.json"));
    await setup("--client=claude");
    assert.doesNotMatch(await project.git("status", "--porcelain", "--untracked-files=all"), /SKILL/);

    await setup("--client=claude,codex,cursor", "--scope=project");
    await setup("--client=codex,cursor", "--scope=project", "--remove");
    assert.match(await project.git("status", "--porcelain", "--untracked-files=all"), /SKILL/);
    assert.match(project.read(".mcp.json"), /manifestation/);
  },
);

projectTest("a command that the user has wrapped is kept", async (project) => {
  const entry = { command: "nice", args: ["throughline", "decision-state"], env: { THROUGHLINE_SETUP: "1" } };
  project.write("../home/.cursor/mcp.json", JSON.stringify({ mcpServers: { "decision-state": entry } }));
  assert.match((await setupIn(project, {})("--only=decision-state")).stdout, /kept server[^]*Nothing to change/);
});

projectTest("OpenCode gets its plugin only once it has the package that it would wait for", async (project) => {
  const hasPluginAfter = async (...args) => {
    await setupIn(project, {})("--client=opencode", "--only=gdd-state", ...args);
    return project.exists("../home/.config/opencode/plugins");
  };
  assert.equal(await hasPluginAfter(), false);
  project.write("../home/.config/opencode/node_modules/@opencode-ai/plugin/package.json", "{}");
  assert.deepEqual([await hasPluginAfter(), await hasPluginAfter("--remove")], [true, false]);
});

projectTest("a wrong option lists the right ones", async (project) => {
  const setup = setupIn(project, {});
  for (
    const [args, code, message] of [
      [[], 1, /Cannot find a client.*--client: claude, codex, gemini/],
      [["--only=gdd"], 2, /Choose from: gdd-state, decision-state, manifestation, gsd-workflow/],
      [["--client=vim"], 2, /Choose from: claude, codex/],
      [["--client=Codex", "--scope=local"], 2, /codex has no local scope/],
      [["--scope=project", "--project", project.home], 2, /is the home directory\. Run setup in your project/],
    ]
  ) {
    const ran = await setup(...args);
    assert.equal(ran.code, code);
    assert.match(ran.stderr, message);
  }
});
