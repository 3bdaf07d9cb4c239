import { assert } from "../../support/assert.ts";
import { putRecord, STATE } from "../../support/decision_state.ts";
import { installAt, pathWith, systemPrograms } from "../../support/installation.ts";
import { claudeEnvironment, startMessagesApi } from "../../support/messages_api.ts";
import { claudeCli, codexCli } from "../../support/outside_tools.ts";
import { outsideTool, projectTest } from "../../support/project.ts";
import { codexEnvironment, startResponsesApi } from "../../support/responses_api.ts";
import { inOrder } from "../../support/scripted_api.ts";

const claude = await outsideTool("Claude Code", claudeCli);
const codex = await outsideTool("Codex", codexCli);

const [GAUGE, CHART, PENCE] = ["The gauge answers slowly", "Boats lack a signal", "Floats lose a penny"];
const CONSTRAINT = "Runs on the harbour office computer";

/** A project with three decisions, after `setup`. Gives the function that runs a command line in it. */
async function setUp(project, client, environment) {
  await project.git("init", "--quiet");
  for (const file of ["src/gauge.py", "src/chart.py"]) project.write(file, "timeout = 10\n");
  project.write(STATE, JSON.stringify({ constraints: [CONSTRAINT] }));
  putRecord(project, "decisions/gauge", { title: "Wait ten seconds", decision: GAUGE, files: "src/gauge.py" });
  putRecord(project, "decisions/chart", { title: "Draw on the device", decision: CHART, files: "src/chart.py" });
  putRecord(project, "decisions/pence", { title: "Count mooring fees in pence", decision: PENCE });
  await project.git("add", ".");
  await project.git("commit", "--quiet", "--message", "Start");
  const env = { ...environment, PATH: pathWith(project, { ...client, ...systemPrograms("git", "sh", "bash", "cat") }) };
  const run = async (line, options = {}) => {
    const ran = await project.exec(line, { env, ...options });
    assert.equal(ran.code, 0, ran.stdout + ran.stderr);
    return ran.stdout;
  };
  await run([...await installAt(project, "my tools/throughline"), "setup", "--only", "decision-state"]);
  return run;
}

const timesIn = ({ raw }, ...texts) => texts.map((text) => raw.split(text).length - 1);

projectTest("Claude Code and its subagent each get a decision once, and again after compaction", async (project) => {
  const file_path = project.path("src/gauge.py");
  const read = { tool: "Read", input: { file_path } };
  const delegate = {
    description: "Look",
    prompt: "DELEGATED",
    subagent_type: "general-purpose",
    run_in_background: false,
  };
  const isSubagent = ({ body }) => JSON.stringify(body.messages[0]).includes("DELEGATED");
  let main = inOrder(read, { tool: "Edit", input: { file_path, old_string: "10", new_string: "60" } }, {
    tool: "Agent",
    input: delegate,
  });
  const api = startMessagesApi((request) => (isSubagent(request) ? inOrder(read, read) : main)(request));
  try {
    const run = await setUp(project, { claude }, claudeEnvironment(project, api));
    const line = [claude, "-p", "--permission-mode", "acceptEdits", "--output-format=json"];
    const { session_id } = JSON.parse(await run(line, { input: "Round the mooring fees" }));
    const { true: inner, false: outer } = Object.groupBy(api.requests, isSubagent);
    assert.deepEqual([outer[0], outer[1], outer.at(-1)].map((one) => timesIn(one, PENCE, GAUGE, CHART)), [
      [1, 0, 0],
      [1, 1, 0],
      [1, 1, 0],
    ]);
    assert.deepEqual([inner[0], inner.at(-1)].map((one) => timesIn(one, CONSTRAINT, GAUGE)), [[1, 0], [1, 1]]);
    assert.equal(project.read("src/gauge.py"), "timeout = 60\n");

    main = inOrder();
    await run([...line, "--resume", session_id], { input: "/compact" });
    const turns = [read];
    main = () => turns.shift() ?? { text: "Done." };
    await run([...line, "--resume", session_id], { input: "Go on." });
    assert.deepEqual(api.requests.slice(-2).map((one) => timesIn(one, GAUGE)), [[0], [1]]);
  } finally {
    await api.close();
  }
}, { ignore: !claude });

projectTest(
  "started in a package, Claude Code gets that package's decisions, also in a new worktree",
  async (project) => {
    const [inPackage, inWorktree] = ["src/chart.py", ".claude/worktrees/job/src/gauge.py"].map((path) =>
      project.path(path)
    );
    for (const [id, decision] of Object.entries({ gauge: "Gauge of the package", chart: "Chart of the package" })) {
      project.write(
        `src/.claude-state/decisions/own-${id}.json`,
        JSON.stringify({ decision, title: id, files: `src/${id}.py` }),
      );
    }
    const api = startMessagesApi(inOrder(
      { tool: "Read", input: { file_path: inPackage } },
      { tool: "EnterWorktree", input: { name: "job" } },
      { tool: "Read", input: { file_path: inWorktree } },
    ));
    try {
      const run = await setUp(project, { claude }, claudeEnvironment(project, api));
      await run([claude, "-p", "--allowedTools", "EnterWorktree"], { input: "Go.", cwd: "src" });
      const texts = ["Chart of the package", "Gauge of the package", CHART, GAUGE];
      assert.deepEqual(timesIn(api.requests.at(-1), ...texts), [1, 1, 0, 0]);
    } finally {
      await api.close();
    }
  },
  { ignore: !claude },
);

projectTest("Codex gets the brief, and a decision once for a prompt, a read and a patch", async (project) => {
  const shell = (cmd) => ({ tool: "exec_command", input: { cmd, login: false } });
  const patch = "*** Begin Patch\n*** Update File: src/chart.py\n@@\n-timeout = 10\n+timeout = 60\n*** End Patch";
  const api = startResponsesApi(
    inOrder(shell("cat src/gauge.py"), shell("cat src/gauge.py"), shell(`apply_patch <<'END'\n${patch}\nEND`)),
  );
  try {
    const run = await setUp(project, { codex }, codexEnvironment(project, api));
    // Nobody is there to trust the hooks that this test has just installed in its own Codex home.
    await run([codex, "exec", "--dangerously-bypass-hook-trust", "-s", "workspace-write", "Round the mooring fees"]);
    assert.deepEqual(api.requests.map((one) => timesIn(one, CONSTRAINT, PENCE, GAUGE, CHART)), [
      [1, 1, 0, 0],
      [1, 1, 1, 0],
      [1, 1, 1, 0],
      [1, 1, 1, 1],
    ]);
    assert.equal(project.read("src/chart.py"), "timeout = 60\n");
  } finally {
    await api.close();
  }
}, { ignore: !codex });
