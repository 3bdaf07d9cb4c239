import { assert } from "../../support/assert.ts";
import { approved, assertTidy, MUL, plan, task } from "../../support/manifestation.ts";
import { projectTest } from "../../support/project.ts";

const TWO = plan([task("add"), task("mul")]);

projectTest("editing state.json changes no command, finishes no task and approves no plan", async (project) => {
  const { call, refusal, folder, agent } = await approved(project, TWO);
  await call("run", { until: "add" });
  const path = `${folder}/state.json`;
  // deno-lint-ignore no-explicit-any
  const refusesEdit = async (edit: (state: any) => unknown) => {
    const before = project.read(path);
    const state = JSON.parse(before);
    edit(state);
    project.write(path, JSON.stringify(state));
    assert.equal((await refusal("run")).code, "PLAN_NOT_APPROVED");
    assert.equal((await call("status")).plan_approved, false);
    project.write(path, before);
  };
  await refusesEdit((state) => state.plan.tasks[1].test_command = "true");
  await refusesEdit((state) => state.plan.quality_commands.push("touch x"));
  await refusesEdit((state) => state.plan.tasks[1].shared_files.push("**"));
  await refusesEdit((state) => state.plan.tasks[1].removes_tests = ["add"]);
  await refusesEdit((state) => state.plan.copy_files = [".env"]);
  await refusesEdit((state) => state.progress[1] = { ...state.progress[0], task_id: "mul" });
  await refusesEdit((state) => state.phase = "DONE");
  await call("make_plan");
  await refusesEdit((state) => state.phase = "EXECUTE");
  assert.equal(agent.calls("tester").length, 1);
});

projectTest(
  "a clone is found without the registry, needs its own approval, keeps its progress, and hides it from a linter",
  async (project) => {
    // It objects to any file that holds a task's title, as our own state files do.
    const lint = "! grep -rl --exclude-dir=.git 'Build mul' .";
    const { call, refusal, launch, branch, folder } = await approved(
      project,
      plan([task("add"), task("mul")], { quality_commands: [lint] }),
    );
    await call("run", { until: "next" });
    project.write(".claude-state/briefs/mul.md", "Build mul\n");
    await project.exec([
      "bash",
      "-c",
      `git switch -q ${branch} && git add -A && git commit -qm State && git clone -q . ../clone`,
    ]);
    const clone = await project.connect("manifestation", { ...launch, cwd: "../clone/tests" });
    assert.equal((await refusal("run", {}, clone)).code, "PLAN_NOT_APPROVED");
    assert.equal((await call("approve_plan", {}, clone)).phase, "EXECUTE");
    assert.partialDeepStrictEqual(await call("run", {}, clone), { stopped: "done", agent_calls: 4 });
    assert.deepEqual([project.read("../clone/mul.sh"), project.exists("mul.sh")], [MUL, false]);
    const runs = project.readJsonLines(`../clone/${folder}/events.jsonl`).filter(({ payload }) =>
      payload.command === lint
    );
    assert.deepEqual(new Set(runs.map(({ payload }) => payload.exit_code)), new Set([0]));
    assert.ok(runs.some(({ payload }) => payload.task_id === "mul"));
    const { stdout } = await project.exec(["bash", "-c", lint], { cwd: "../clone" });
    for (const path of [".claude-state/briefs/mul.md", `${folder}/plan.md`]) assert.ok(stdout.includes(path), path);
  },
);

projectTest(
  "a hand edit to spec.md reopens its chunk, voids approval, and re-planning keeps DONE tasks",
  async (project) => {
    const { call, refusal, folder, agent, commits } = await approved(project, TWO);
    await call("run", { max_agent_calls: 4 });
    const spec = project.read(`${folder}/spec.md`);
    project.write(`${folder}/spec.md`, `\ufeff${spec.replaceAll("\n", "\r\n")}\r\n`);
    assert.equal((await call("status")).plan_approved, true);

    project.write(`${folder}/spec.md`, spec.replace("brief says", "user says"));
    assert.partialDeepStrictEqual(await call("status"), { phase: "SPEC", plan_approved: false });
    assert.equal((await refusal("run")).kind, "state_conflict");
    assert.match((await call("next_spec_chunk")).chunk.text, /user says/);
    assert.equal((await call("review_spec_chunk", { decision: "approve" })).phase, "PLAN");
    assert.equal((await refusal("run")).code, "PLAN_NOT_APPROVED");

    agent.amend(plan([task("mul", { body: "Another way." })]));
    assert.deepEqual((await call("make_plan")).tasks.map(({ id, status }) => [id, status]), [["add", "DONE"], [
      "mul",
      "PENDING",
    ]]);
    await call("approve_plan");
    assert.partialDeepStrictEqual(await call("run"), { stopped: "done", agent_calls: 4 });
    assert.equal((await commits()).length, 4);
    await assertTidy(project);

    const reopened = await call("review_spec_chunk", { decision: "revise", chunk_id: "behaviour", feedback: "Again" });
    assert.deepEqual([reopened.phase, reopened.chunk.id], ["SPEC", "behaviour"]);
  },
);

projectTest("a hand edit to plan.md stops run, and make_plan takes it as feedback", async (project) => {
  const { call, refusal, folder, agent } = await approved(project);
  project.write(`${folder}/plan.md`, `${project.read(`${folder}/plan.md`)}\nUse bc for this.\n`);
  assert.match((await refusal("run")).message, /plan\.md was edited.*make_plan/);
  await call("make_plan");
  assert.match(agent.calls("planner")[1].prompt, /Use bc for this/);
  await call("approve_plan");
  assert.equal((await call("run")).stopped, "done");
});

projectTest("a spec that is edited during a run stops it after the task in hand", async (project) => {
  const { call } = await approved(project, {
    ...TWO,
    reviewer: {
      shell: `echo More. >> ${project.root}/.manifestation/*/spec.md`,
      output: { verdict: "PASS", findings: [] },
    },
  });
  assert.partialDeepStrictEqual(await call("run"), {
    stopped: "error",
    phase: "SPEC",
    tasks: [{ status: "DONE" }, { status: "PENDING" }],
  });
});

projectTest("approving again does not make a task DONE that has no proof", async (project) => {
  const { call, folder } = await approved(project, TWO);
  await call("run", { until: "next" });
  const state = JSON.parse(project.read(`${folder}/state.json`));
  for (const progress of state.progress) progress.status = "DONE";
  project.write(`${folder}/state.json`, JSON.stringify({ ...state, phase: "DONE" }));
  const { phase, warnings } = await call("approve_plan");
  assert.equal(phase, "EXECUTE");
  assert.match(warnings[0].message, /mul .*no proof/);
  assert.partialDeepStrictEqual(await call("run"), { stopped: "done", agent_calls: 4 });
});

projectTest("a checkpoint that was edited to skip the gate lands nothing", async (project) => {
  const { call, folder, commits } = await approved(project, {
    "implementer:add": { write: { "add.sh": "# nothing\n" } },
  });
  await call("run", { max_agent_calls: 2 });
  const state = JSON.parse(project.read(`${folder}/state.json`));
  state.progress[0].work.step = "land";
  project.write(`${folder}/state.json`, JSON.stringify(state));
  assert.partialDeepStrictEqual(await call("run", { max_agent_calls: 0 }), { tasks: [{ attempts: 2, proof: null }] });
  assert.deepEqual(await commits(), []);
});
