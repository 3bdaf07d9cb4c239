import { assert } from "../../support/assert.ts";
import { EVENTS, SAMPLE, STATE } from "../../support/gdd_state.ts";
import { projectTest } from "../../support/project.ts";

projectTest("init creates a file at brief, and never overwrites one", async (project) => {
  assert.equal((await project.run("gdd-state", ["init", "--cycle", "spring: one\nstage: verify"])).code, 0);
  const created = project.read(STATE);
  const { state, warnings } = JSON.parse((await project.run("gdd-state", ["get", "--json"])).stdout).data;
  assert.deepEqual([state.frontmatter.stage, state.frontmatter.cycle], ["brief", "spring: one stage: verify"]);
  assert.equal(warnings, undefined);
  const again = await project.run("gdd-state", ["init"]);
  assert.deepEqual([again.code, project.read(STATE)], [1, created]);
  assert.match(again.stderr, /already exists/);
});

projectTest(
  "init will not start a state folder in the home directory or from an unexpanded variable",
  async (project) => {
    for (const env of [{ HOME: project.root, USERPROFILE: project.root }, { GDD_STATE_PATH: "${PROJECT}/STATE.md" }]) {
      assert.match((await project.run("gdd-state", ["init"], { env })).stderr, /Will not create/);
    }
    assert.deepEqual([...Deno.readDirSync(project.root)], []);
  },
);

projectTest("tools run as subcommands, with options, --args or stdin, and log events", async (project) => {
  project.write(STATE, SAMPLE);
  const added = await project.run("gdd-state", ["add-decision", "--text", "- a \x1b[2J list", "--status=LOCKED"]);
  assert.equal(added.stdout, "decision:\n  id: D-8\n  text: - a  [2J list\n  status: locked\ncount: 3\n");
  const piped = await project.run("gdd-state", ["update_progress", "--args", "-", "--json"], {
    input: '\ufeff{"task_progress": "3/4"}\r\n',
  });
  assert.equal(JSON.parse(piped.stdout).data.position.task_progress, "3/4");
  await project.run("gdd-state", ["probe-connections", "--probe-results", '{"name":"a","status":"available"}']);
  const read = await project.run("gdd-state", ["get", "--fields", "connections", "--fields", "todos"]);
  assert.match(read.stdout, /^state:\n {2}connections:\n[^]* a: available\n {2}todos:/);
  assert.equal(project.readJsonLines(EVENTS).length, 3);
});

projectTest("stdin is read only up to its limit", async (project) => {
  const input = " ".repeat((32 << 20) + 1);
  const { code, stderr } = await project.run("gdd-state", ["get", "--args", "-"], { input });
  assert.ok(code === 2 && stderr.includes("32 MiB"), stderr);
});

projectTest("a failure exits with 1 and a mistake in the command line with 2", async (project) => {
  project.write(STATE, SAMPLE);
  const veto = await project.run("gdd-state", ["transition-stage", "--to", "verify"]);
  assert.deepEqual([veto.code, veto.stdout], [1, ""]);
  assert.match(veto.stderr, /the only step is to design/);
  for (
    const args of [["nope"], ["get", "--nope"], ["add-blocker", "words"], ["add-blocker", "--text"], [
      "get",
      "--args",
      "[",
    ]]
  ) {
    const { code, stderr } = await project.run("gdd-state", args);
    assert.deepEqual([code, /--help/.test(stderr)], [2, true], args.join(" "));
  }
  assert.match((await project.run("gdd-state", ["--help"])).stdout, /claude mcp add hone_state -e GDD_TOOL_PREFIX= --/);
  assert.match((await project.run("gdd-state", ["get", "--version"])).stdout, /^gdd-state \S+ \(Deno /);
});
