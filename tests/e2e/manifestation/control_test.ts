import type { Scratch } from "../../support/scratch.ts";
import { assert } from "../../support/assert.ts";
import {
  ADD,
  ADD_TEST,
  approved,
  assertUntouched,
  hangOnce,
  isRunning,
  plan,
  task,
} from "../../support/manifestation.ts";
import { eventually, projectTest } from "../../support/project.ts";

/** A project whose implementer hangs until it is stopped or released. */
async function hanging(project: Scratch) {
  const hang = hangOnce(project);
  const setup = await approved(project, {
    "implementer:add": { write: { "add.sh": ADD }, shell: hang.command("implementer") },
  });
  return { ...setup, reached: () => hang.reached("implementer") };
}

projectTest(
  "max_agent_calls is never exceeded, a second asking included, and until stops between tasks",
  async (project) => {
    const { call, refusal, agent } = await approved(project, {
      ...plan([task("add"), task("mul")]),
      "tester:add": [{ write: { "tests/add_test.sh": "half" }, stdout: "Hello" }, {
        write: { "tests/add_test.sh": ADD_TEST },
      }],
    });
    const capped = await call("run", { max_agent_calls: 1 });
    assert.partialDeepStrictEqual(capped, {
      stopped: "max_agent_calls",
      agent_calls: 1,
      tasks: [{ status: "PENDING", attempts: 0 }],
    });
    assert.match(capped.reason, /max_agent_calls \(1\)/);
    assert.equal(agent.calls().length, 2);
    await assertUntouched(project);
    assert.match((await refusal("run", { until: "div" })).message, /next, done, add, mul/);
    assert.partialDeepStrictEqual(await call("run", { until: "next" }), { stopped: "until", agent_calls: 3 });
    assert.partialDeepStrictEqual(await call("run", { until: "add" }), { stopped: "until", agent_calls: 0 });
    assert.partialDeepStrictEqual(await call("run", { until: "mul" }), { stopped: "done", agent_calls: 4 });
  },
);

projectTest("max_budget_usd is passed down, stops the run, and is counted for each run", async (project) => {
  const { call } = await approved(project, {
    reviewer: { output: { verdict: "PASS", findings: [] }, cost_usd: 0 },
    "tester:add": { write: { "tests/add_test.sh": ADD_TEST }, cost_usd: 0.3 },
    "implementer:add": {
      write: { "add.sh": ADD },
      shell: `echo $MANIFESTATION_BUDGET_USD > ${project.outer}/budget`,
      cost_usd: 0.3,
    },
  });
  assert.partialDeepStrictEqual(await call("run", { max_budget_usd: 0.5 }), {
    stopped: "max_budget_usd",
    cost_usd: 0.6,
    agent_calls: 2,
  });
  assert.equal(project.read("../budget"), "0.2\n");
  assert.partialDeepStrictEqual(await call("run", { max_budget_usd: 0.5 }), {
    stopped: "done",
    cost_usd: 0,
    agent_calls: 1,
  });
  assert.equal((await call("status", { task_id: "add" })).task.cost_usd, 0.6);
});

projectTest(
  "an unknown cost reads as unknown, stops a run with a budget, and the subcommand exits with 1",
  async (project) => {
    const { id, launch, agent } = await approved(project);
    const run = (...args: string[]) => project.run("manifestation", ["run", "--project-id", id, ...args], launch);
    const { code, stdout } = await run("--max-budget-usd", "5");
    assert.deepEqual([code, agent.calls().length], [1, 2]);
    assert.match(stdout, /cannot be enforced[^]*1 agent call, cost unknown/);
    assert.deepEqual([(await run("--max-agent-calls", "1")).code, (await run("--until", "add")).code], [1, 0]);
    assert.doesNotMatch(project.read(`.manifestation/${id}/report.md`), /\$0/);
  },
);

projectTest(
  "during a run, status answers, changes are refused, and another process can only stop it",
  async (project) => {
    const { call, refusal, connect, client, reached } = await hanging(project);
    const running = call("run");
    const [child, other] = await Promise.all([reached(), connect()]);
    for (const server of [client, other]) {
      assert.partialDeepStrictEqual(await call("status", {}, server), {
        running: true,
        tasks: [{ status: "IN_PROGRESS" }],
      });
      for (
        const [tool, args] of [["make_plan", {}], ["approve_plan", {}], ["reset_task", { task_id: "add" }], [
          "review_spec_chunk",
          { decision: "approve" },
        ]] as const
      ) {
        assert.equal((await refusal(tool, args, server)).code, "RUN_IN_PROGRESS");
      }
    }
    assert.partialDeepStrictEqual(await refusal("run", {}, other), { code: "RUN_IN_PROGRESS", kind: "state_conflict" });
    assert.equal((await call("stop_run", {}, other)).was_running, true);
    assert.partialDeepStrictEqual(await running, { stopped: "cancelled", tasks: [{ attempts: 0 }] });
    await eventually("the agent's child to go", () => !isRunning(child));
    assert.equal((await call("run", {}, other)).stopped, "done");
  },
);

projectTest("after wait_seconds the run goes on, and its end is told once before a new run starts", async (project) => {
  const { call, reached, agent, folder } = await hanging(project);
  assert.partialDeepStrictEqual(await call("run", { wait_seconds: 0, max_agent_calls: 2 }), { stopped: null });
  const child = await reached();
  assert.match((await call("run", { wait_seconds: 0 })).reason, /the implementer is working/);
  Deno.kill(child, "SIGTERM");
  await eventually("the run's end", () => project.read(`${folder}/events.jsonl`).includes("run.stopped"));
  assert.partialDeepStrictEqual(await call("run"), { stopped: "max_agent_calls", agent_calls: 2 });
  assert.equal((await call("run")).stopped, "done");
  assert.equal(agent.calls().length, 4);
});

for (const how of ["cancelling the call", "the end of input", "SIGTERM"]) {
  projectTest(`${how} stops the run and its children, and run resumes it`, async (project) => {
    const { call, client, connect, reached, id } = await hanging(project);
    client.request("tools/call", { name: "run", arguments: { project_id: id }, _meta: { progressToken: 1 } }).catch(
      () => {},
    );
    const requestId = client.lastId;
    const child = await reached();
    if (how === "cancelling the call") client.notify("notifications/cancelled", { requestId });
    else await (how === "SIGTERM" ? client.kill("SIGTERM") : client.close());
    await eventually("the agent's child to go", () => !isRunning(child));
    assert.match(client.unsolicited.map(({ params }) => params?.message).join("\n"), /RED[^]*implementer is working/);

    const next = how === "cancelling the call" ? client : await connect();
    assert.partialDeepStrictEqual(await call("run", {}, next), {
      stopped: "done",
      agent_calls: 2,
      tasks: [{ attempts: 1 }],
    });
    await assertUntouched(project);
  });
}

projectTest("a missing identity is refused before any agent is called", async (project) => {
  const { refusal, agent } = await approved(project);
  project.write("../home/.gitconfig", "[user]\nuseConfigOnly = true\n");
  assert.match((await refusal("run")).message, /git config user\.name/);
  assert.equal(agent.calls().length, 1);
});

projectTest(
  "an agent that babbles, is logged out, or writes as a reviewer stops the run and uses no attempt",
  async (project) => {
    const { call, agent, built } = await approved(project);
    const stops = async (script: object, code: string, remedy: RegExp) => {
      agent.amend({ reviewer: script });
      const run = await call("run");
      assert.partialDeepStrictEqual(run, { stopped: "error", code, tasks: [{ status: "IN_PROGRESS", attempts: 0 }] });
      assert.match(run.reason, remedy);
      await assertUntouched(project);
    };
    const pass = { verdict: "PASS", findings: [] };
    await stops({ stdout: "LGTM!" }, "AGENT_OUTPUT_INVALID", /LGTM.*Try again/);
    await stops({ stdout: "Not logged in", exit: 1 }, "AGENT_NOT_LOGGED_IN", /Log the agent in/);
    await stops({ write: { "add.sh": "# fixed\n" }, output: pass }, "AGENT_WROTE", /read-only.*add\.sh/);
    agent.amend({ reviewer: { output: pass } });
    assert.partialDeepStrictEqual(await call("run"), { stopped: "done", agent_calls: 1 });
    assert.equal(await built("add.sh"), ADD);
  },
);

projectTest("an agent that hangs is killed with its children at the time limit", async (project) => {
  const { call, launch } = await approved(project, { "tester:add": { shell: "sleep 600" } });
  const impatient = await project.connect("manifestation", {
    env: { ...launch.env, MANIFESTATION_AGENT_TIMEOUT_S: "0.3" },
  });
  const run = await call("run", {}, impatient);
  assert.partialDeepStrictEqual(run, { stopped: "error", code: "AGENT_TIMED_OUT", tasks: [{ attempts: 0 }] });
  assert.match(run.reason, /raise MANIFESTATION_AGENT_TIMEOUT_S/);
});
