// In this process, with the scripted agent, since the test needs decision-state's own reading of what was written.
import { Decisions } from "../../src/decision_state/mod.ts";
import { assert } from "../support/assert.ts";
import { ADD, plan, task } from "../support/manifestation.ts";
import { inProcess } from "../support/manifestation_in_process.ts";
import { projectTest } from "../support/project.ts";

const CONSTRAINT = "Amounts are integer cents, never floats";
const STORE = { ".claude-state/state.json": JSON.stringify({ format: 1, constraints: [CONSTRAINT] }) };
const PLAN = plan([
  task("add", { title: "Total the invoice lines", body: "Sum invoice line amounts in billing/total.sh." }),
]);

projectTest(
  "constraints and decisions reach the prompts, and the plan and its outcomes are written back",
  async (project) => {
    const script = { ...PLAN, "implementer:add": {} };
    const { approve, call, agent } = await inProcess(project, script, { files: STORE });
    const decisions = new Decisions(project.root);
    await decisions.recordDecision({
      title: "Banker's rounding",
      decision: "Round half to even",
      files: ["billing/**"],
    });
    const id = await approve();
    const { results: [decision] } = await decisions.search({ types: ["decision"], tags: ["manifestation"] });
    const { record } = await decisions.record((await decisions.record(decision.id)).links.evidence[0].id);
    assert.partialDeepStrictEqual(record.sources, [{ path: `.manifestation/${id}/spec.md` }]);
    assert.match(JSON.stringify(record.findings), /It does what the brief says/);

    assert.equal((await call("run")).stopped, "blocked");
    const { matches } = await decisions.taskContext({ task: "Total the invoice lines" });
    assert.partialDeepStrictEqual(matches, [{ id: decision.id, outcome: "failure" }]);
    assert.match(JSON.stringify(matches), /BLOCKED[^]*made no change/);

    agent.amend({ "implementer:add": { write: { "add.sh": ADD } } });
    await call("reset_task", { task_id: "add" });
    const { stopped, tasks: [{ proof }] } = await call("run");
    await call("run");
    assert.equal(stopped, "done");
    for (const role of ["spec_writer", "planner", "implementer", "reviewer"]) {
      assert.ok(
        agent.prompts(role).every((prompt) => prompt.includes(CONSTRAINT)) && agent.prompts(role).length > 0,
        role,
      );
    }
    assert.match(agent.prompts("implementer")[0], /Round half to even/);
    const { reflections } = (await decisions.record(decision.id)).links;
    assert.deepEqual(reflections.map(({ outcome }) => outcome), ["success", "failure"]);
    assert.ok(String((await decisions.record(reflections[0].id)).record.summary).includes(proof.green.slice(0, 12)));
    assert.equal(await project.git("diff", "--name-only", "main", proof.green), "add.sh\ntests/add_test.sh");
    assert.equal((await decisions.overview()).counts.decisions, 2);
  },
);

projectTest("a changed plan's decision supersedes the earlier one", async (project) => {
  const { approve, call, agent } = await inProcess(project, PLAN, { files: STORE });
  await approve();
  agent.amend(plan([task("mul")]));
  await call("make_plan");
  await call("approve_plan");
  const { results } = await new Decisions(project.root).search({ types: ["decision"] });
  assert.deepEqual(results.map(({ status }) => status).sort(), ["accepted", "superseded"]);
});

projectTest("MANIFESTATION_MEMORY=off turns both directions off", async (project) => {
  const { approve, call, agent } = await inProcess(project, PLAN, {
    files: STORE,
    env: { MANIFESTATION_MEMORY: "off" },
  });
  await approve();
  assert.equal((await call("run")).stopped, "done");
  assert.ok(!agent.prompts().join().includes(CONSTRAINT));
  assert.deepEqual([...Deno.readDirSync(project.path(".claude-state"))].map(({ name }) => name), ["state.json"]);
});

projectTest("no store is created, and one that cannot be written costs only a warning", async (project) => {
  const { approve, call } = await inProcess(project, PLAN);
  await approve();
  assert.ok(!project.exists(".claude-state"));
  project.write(".claude-state/.local", "a file where a folder belongs");
  const { stopped, warnings } = await call("run");
  assert.equal(stopped, "done");
  assert.match(warnings.at(-1).message, /Could not write the project's decisions/);
});
