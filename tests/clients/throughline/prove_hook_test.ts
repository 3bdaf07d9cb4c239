import { assert } from "../../support/assert.ts";
import { installAt, pathWith, systemPrograms } from "../../support/installation.ts";
import { claudeEnvironment, startMessagesApi } from "../../support/messages_api.ts";
import { claudeCli, codexCli } from "../../support/outside_tools.ts";
import { FIXTURES, outsideTool, projectTest } from "../../support/project.ts";
import { codexEnvironment, startResponsesApi } from "../../support/responses_api.ts";
import { inOrder } from "../../support/scripted_api.ts";

const claude = await outsideTool("Claude Code", claudeCli);
const codex = await outsideTool("Codex", codexCli);

/** A repository with one test, which counts its runs. Gives `run` for any command line, and `throughline`. */
async function setUp(project, client, environment = {}) {
  project.write("limit.sh", "LIMIT=10\n");
  project.write("tests/limit.sh", '. ./limit.sh; test "$LIMIT" -gt 0\n');
  await project.git("init", "--quiet");
  await project.git("add", ".");
  await project.git("commit", "--quiet", "--message", "Start");
  const programs = systemPrograms("git", "sh", "bash", "cat", "cp", "ps", "setsid");
  const env = { ...environment, PATH: pathWith(project, { ...client, ...programs }) };
  const run = async (line, options = {}) => {
    const ran = await project.exec(line, { ...options, env: { ...env, ...options.env } });
    assert.equal(ran.code, 0, ran.stdout + ran.stderr);
    return ran.stdout;
  };
  const installed = await installAt(project, "my tools/throughline");
  const throughline = (args, options) => run([...installed, ...args], options);
  const test = `echo >> ${project.path("../runs")}; sh tests/limit.sh`;
  return {
    run,
    throughline,
    optIn: () => throughline(["setup", "--only", "manifestation", "--prove", "--test", test]),
  };
}

const sendBacks = ({ requests }) => requests.map(({ raw }) => raw.includes("UNPROVEN"));

projectTest("Claude Code is sent back once for a change that has no test", async (project) => {
  const api = startMessagesApi(
    inOrder({ tool: "Write", input: { file_path: project.path("more.sh"), content: "A=1\n" } }),
  );
  try {
    const { run, optIn } = await setUp(project, { claude }, claudeEnvironment(project, api));
    await optIn();
    const reply = await run([claude, "-p", "--permission-mode", "acceptEdits", "--output-format=json"], {
      input: "Go",
    });
    assert.equal(JSON.parse(reply).result, "Done.");
    assert.deepEqual(sendBacks(api), [false, false, true]);
  } finally {
    await api.close();
  }
}, { ignore: !claude });

projectTest("Codex is sent back once for a change that has no test", async (project) => {
  const api = startResponsesApi(inOrder({ tool: "exec_command", input: { cmd: "echo A=1 > more.sh", login: false } }));
  try {
    const { run, optIn } = await setUp(project, { codex }, codexEnvironment(project, api));
    await optIn();
    // Nobody is there to trust the hooks that this test has just installed in its own Codex home.
    await run([codex, "exec", "--dangerously-bypass-hook-trust", "-s", "workspace-write", "Go"]);
    assert.deepEqual(sendBacks(api), [false, false, true]);
  } finally {
    await api.close();
  }
}, { ignore: !codex });

function hookOf(project, throughline) {
  return async (hook_event_name, fields = {}, env = {}) => {
    const input = JSON.stringify({ hook_event_name, session_id: "one", cwd: project.root, ...fields });
    return JSON.parse(await throughline(["prove-hook"], { input, env }) || "{}");
  };
}

projectTest("the Stop hook proves only what changed in the conversation, and each tree once", async (project) => {
  const { throughline, optIn } = await setUp(project, { claude });
  const hook = hookOf(project, throughline);
  await optIn();
  project.write("earlier.sh", "USERS=own\n");
  assert.deepEqual(await hook("SessionStart"), {});
  project.write("README.md", "Prose\n");
  assert.deepEqual(await hook("Stop"), {});
  assert.ok(!project.exists("../runs"));

  project.write("limit.sh", "LIMIT=60\n");
  await project.git("commit", "--quiet", "--all", "--message", "By the agent");
  await hook("SessionStart", { source: "compact" });
  const { decision, reason } = await hook("Stop", { cwd: project.path("tests") });
  assert.equal(decision, "block");
  assert.doesNotMatch(reason, /earlier/);
  const runs = project.read("../runs");
  assert.deepEqual(await hook("Stop"), {});
  project.write("README.md", "More prose\n");
  assert.deepEqual(await hook("Stop"), {});
  assert.equal(project.read("../runs"), runs);

  project.write("limit.sh", "LIMIT=70\n");
  assert.deepEqual(Object.keys(await hook("Stop", { stop_hook_active: true })), ["systemMessage"]);
  project.write("tests/limit.sh", '. ./limit.sh; test "$LIMIT" = 70\n');
  assert.match((await hook("Stop")).systemMessage, /^PROVEN/);

  await throughline(["setup", "--only", "manifestation", "--prove", "--test", "no-such-runner"]);
  project.write("limit.sh", "LIMIT=80\n");
  assert.match((await hook("Stop")).systemMessage, /^INCONCLUSIVE/);
}, { ignore: !claude });

projectTest("only this user's opt-in makes the Stop hook act, and setup withdraws it", async (project) => {
  const { throughline, optIn } = await setUp(project, { claude });
  const hook = hookOf(project, throughline);
  let count = 0;
  const acts = async (folder = ".", env = {}) => {
    const fields = { cwd: project.path(folder), session_id: `session-${++count}` };
    await hook("SessionStart", fields, env);
    project.write(`${folder}/limit.sh`, `LIMIT=${count}\n`);
    return (await hook("Stop", fields, env)).decision === "block";
  };
  assert.equal(await acts(), false);
  await optIn();
  assert.match(await throughline(["setup", "--only", "manifestation"]), /unchanged Stop hook[^]*Nothing to change/);
  await project.git("worktree", "add", "--quiet", "../linked");
  await project.git("clone", "--quiet", ".", "../clone");
  await project.exec(["cp", "-r", "../linked", "../imitation"]);
  assert.deepEqual([await acts("../linked"), await acts("../clone"), await acts("../imitation")], [true, false, false]);

  const folder = "../home/.local/state/manifestation";
  await project.exec(["cp", "-r", folder, "state"]);
  assert.equal(await acts(".", { MANIFESTATION_HOME: project.path("state") }), false);
  await project.exec(["rm", "-r", "state"]);

  project.write(".env.test", "");
  const [{ name }] = Deno.readDirSync(project.path(folder, "stop-hook/repositories"));
  Deno.copyFileSync(
    `${FIXTURES}/manifestation/stop_hook_opt_in_1.json`,
    project.path(folder, "stop-hook/repositories", name),
  );
  assert.equal(await acts(), true);

  await throughline(["setup", "--prove", "--remove"]);
  assert.equal(await acts(), false);
  const settings = project.read(".claude/settings.local.json");
  assert.deepEqual([settings.includes("prove-hook"), settings.includes("brief")], [false, true]);
  await optIn();
  await throughline(["setup", "--remove"]);
  assert.deepEqual([await acts(), project.exists(".claude")], [false, false]);
}, { ignore: !claude });
