import { join } from "node:path";
import { claudeCli, codexCli } from "../../support/outside_tools.ts";
import { assert } from "../../support/assert.ts";
import { STATE, stateAt } from "../../support/gdd_state.ts";
import { installAt, pathWith, snapshot, systemPrograms } from "../../support/installation.ts";
import { FLAVOUR, outsideTool, projectTest } from "../../support/project.ts";
import { codexEnvironment, relyOnServer, startResponsesApi } from "../../support/responses_api.ts";
import { claudeEnvironment, startMessagesApi } from "../../support/messages_api.ts";
import { inOrder } from "../../support/scripted_api.ts";

const codex = await outsideTool("Codex", codexCli);
const claude = await outsideTool("Claude Code", claudeCli);

projectTest("setup gives Codex the servers and the skill, once, and --remove restores its file", async (project) => {
  await project.git("init", "--quiet");
  project.write(STATE, stateAt("plan"));
  const api = startResponsesApi(inOrder({ namespace: "mcp__gdd_state", tool: "get", input: {} }));
  try {
    const env = { ...codexEnvironment(project, api), PATH: pathWith(project, { codex, ...systemPrograms("git") }) };
    const installed = await installAt(project, "my tools/throughline");
    const run = async (...line) => {
      const ran = await project.exec(line, { env });
      assert.equal(ran.code, 0, ran.stdout + ran.stderr);
      return ran.stdout;
    };
    const configuration = join(project.home, ".codex", "config.toml");
    Deno.writeTextFileSync(configuration, '\n# Mine\n[mcp_servers.mine]\ncommand   = "x"\nenabled = false\n', {
      append: true,
    });
    const before = Deno.readTextFileSync(configuration);

    await run(...installed, "setup");
    const listed = await run(codex, "mcp", "list");
    for (const name of ["gdd_state", "decision-state", "manifestation", "gsd-workflow"]) {
      assert.match(listed, new RegExp(`^${name} `, "m"));
    }
    const afterFirst = snapshot(project.home);
    assert.match(await run(...installed, "setup"), /Nothing to change/);
    assert.deepEqual(snapshot(project.home), afterFirst);

    await run(codex, "exec", "--ephemeral", ...relyOnServer("gdd_state"), "Where were we?");
    assert.match(api.requests[0].raw, /- manifestation: /);
    assert.match(api.requests.at(-1).results[0].text, /"stage":"plan"/);

    await run(...installed, "setup", "--remove", "--client", "codex", "--only", "manifestation");
    assert.match(await run(...installed, "doctor"), /gdd_state \(Codex, user scope\) answers/);
    await run(...installed, "setup", "--remove", "--client", "codex");
    assert.equal(Deno.readTextFileSync(configuration), before);
    assert.ok(!project.exists("../home/.codex/skills/manifestation"));
  } finally {
    await api.close();
  }
}, { ignore: !codex });

projectTest("doctor asks the real Codex whether it is logged in", async (project) => {
  const { code, stdout } = await project.run("throughline", ["doctor"], {
    env: { PATH: pathWith(project, { codex }) },
  });
  assert.equal(code, 1);
  assert.match(stdout, /PROBLEM +agent +Codex is not logged in\.\n +Remedy: Run codex login/);
}, { ignore: !codex });

projectTest(
  "under Codex, manifestation's agent gets its login, and doctor names one that is withheld",
  async (project) => {
    await project.git("init", "--quiet");
    await project.git("commit", "--quiet", "--allow-empty", "--message", "Start");
    const input = { brief: "Add sums", repo_path: project.root };
    const api = startResponsesApi(inOrder({ namespace: "mcp__manifestation", tool: "start_project", input }));
    const agent = startMessagesApi(inOrder({ tool: "StructuredOutput", input: { questions: ["Which numbers?"] } }));
    try {
      const programs = { codex, ...systemPrograms("git", "sh", "bash", "ps", "setsid") };
      const alone = { ...codexEnvironment(project, api), PATH: pathWith(project, programs) };
      const env = { ...alone, ...claudeEnvironment(project, agent), PATH: pathWith(project, { ...programs, claude }) };
      const doctor = async (env) => (await project.run("throughline", ["doctor"], { env })).stdout;
      await project.run("throughline", ["setup", "--client", "codex", "--only", "manifestation"], { env });
      assert.match(await doctor(alone), /can run its agent under Codex: Codex/);
      await project.exec([codex, "exec", "--ephemeral", ...relyOnServer("manifestation"), "Go"], { env });
      assert.match(api.requests.at(-1).results[0].text, /Which numbers\?/);

      const file = "../home/.codex/config.toml";
      project.write(file, project.read(file).replace(/^env_vars = .*$/m, ""));
      assert.match(await doctor(env), /PROBLEM +agent .*needs ANTHROPIC_API_KEY, which Codex hides/);
      assert.match(await doctor(alone), /PROBLEM +agent .*needs SCRIPTED_API_KEY, which Codex hides/);
    } finally {
      await Promise.all([api.close(), agent.close()]);
    }
  },
  { ignore: !codex || !claude },
);

projectTest("Codex takes the servers, the brief and the skill from a trusted project's own files", async (project) => {
  await project.git("init", "--quiet");
  project.write(STATE, stateAt("plan", { blockers: "[plan] [2026-01-14]: The tide tables are missing" }));
  const api = startResponsesApi(inOrder({ namespace: "mcp__gdd_state", tool: "get", input: {} }));
  try {
    const [throughline] = await installAt(project, "my tools/throughline");
    const PATH = pathWith(project, { codex, throughline, ...systemPrograms("git", "sh", "bash") });
    const env = { ...codexEnvironment(project, api), PATH };
    const file = "../home/.codex/config.toml";
    project.write(file, `${project.read(file)}\n[projects."${project.root}"]\ntrust_level = "trusted"\n`);
    await project.exec([throughline, "setup", "--scope", "project"], { env });
    // Nobody is there to trust the hooks that this test has just installed. No option approves the tool.
    const options = ["--dangerously-bypass-hook-trust", "-c", "mcp_servers.gdd_state.required=true"];
    const ran = await project.exec([codex, "exec", "--ephemeral", ...options, "Go"], { env });
    assert.equal(ran.code, 0, ran.stderr);
    assert.match(api.requests[0].raw, /- manifestation: /);
    assert.match(api.requests[0].raw, /The tide tables are missing/);
    assert.match(api.requests.at(-1).results[0].text, /"stage":"plan"/);
  } finally {
    await api.close();
  }
}, { ignore: !codex || FLAVOUR === "bundle" });
