import { which } from "../../../src/shared/process/which.ts";
import { assert } from "../../support/assert.ts";
import { ADD, ADD_TEST, approved, assertTidy, MUL, MUL_TEST, plan, task } from "../../support/manifestation.ts";
import { outsideTool, projectTest } from "../../support/project.ts";

const node = await outsideTool("Node", () => which("node"));
const WRONG = "add() { echo 0; }\n";

projectTest(
  "three failed attempts block a task, its work is saved, and reset_task gives fresh ones",
  async (project) => {
    const { call, refusal, agent } = await approved(project, { "implementer:add": { write: { "add.sh": WRONG } } });
    assert.equal((await refusal("reset_task", { task_id: "add" })).code, "TASK_NOT_BLOCKED");
    const blocked = await call("run");
    assert.partialDeepStrictEqual(blocked, { stopped: "blocked", phase: "EXECUTE", agent_calls: 4 });
    assert.partialDeepStrictEqual(blocked.tasks[0], { status: "BLOCKED", attempts: 3 });
    assert.match(blocked.next, /reset_task/);
    assert.match(agent.calls("implementer")[1].prompt, /Attempt 1:\n- Not GREEN[^]*not ok 1 - add/);
    assert.equal(await project.git("rev-parse", "HEAD"), await project.git("rev-parse", "main"));
    const { task: { history } } = await call("status", { task_id: "add" });
    assert.equal(await project.git("show", `${history[2].saved_as}:add.sh`), WRONG.trim());
    assert.partialDeepStrictEqual(await call("run"), { stopped: "blocked", agent_calls: 0 });

    agent.amend({ "implementer:add": { write: { "add.sh": ADD } } });
    await call("reset_task", { task_id: "add", guidance: "Use the arguments" });
    const { stopped, tasks: [add] } = await call("run");
    assert.deepEqual([stopped, add.attempts, add.findings.length], ["done", 4, 1]);
    assert.match(agent.calls("implementer")[3].prompt, /Use the arguments/);
    await assertTidy(project);
  },
);

projectTest("an agent that needs the user blocks the task at once", async (project) => {
  const { call } = await approved(project, {
    "implementer:add": { output: { summary: "", blocked: "Integers or floats?" } },
  });
  const { stopped, reason, agent_calls } = await call("run");
  assert.deepEqual([stopped, agent_calls], ["blocked", 2]);
  assert.match(reason, /Integers or floats/);
});

projectTest(
  "a failed review goes back to the implementer, or to the tester if the tests are unsound",
  async (project) => {
    const fail = (more = {}) => ({ output: { verdict: "fail", findings: ["Negative numbers are untested"], ...more } });
    const { call, agent } = await approved(project, {
      reviewer: [fail(), fail({ tests_unsound: true }), { output: { verdict: "PASS", findings: [] } }],
    });
    assert.equal((await call("run")).stopped, "done");
    assert.equal(agent.calls().slice(4).map(({ role }) => role[0]).join(""), "tirirtir");
    assert.match(agent.calls("tester")[1].prompt, /Negative numbers/);
    assert.equal(await project.git("rev-list", "--count", "main..HEAD"), "2");
  },
);

projectTest("a file hidden in one attempt still counts against the next", async (project) => {
  const wiring = { "add.sh": ". ./local/add.sh\n" };
  const { call } = await approved(project, {
    "implementer:add": [{ write: { ...wiring, "local/add.sh": ADD } }, { write: wiring }],
  }, { files: { ".gitignore": "local/\n" } });
  assert.equal((await call("run")).stopped, "blocked");
  assert.equal(project.read("local/add.sh"), ADD);
});

projectTest("an ignored file is neither committed nor deleted when an agent drops its rule", async (project) => {
  const { call } = await approved(project, {
    "implementer:add": [{ write: { ".gitignore": "", "add.sh": WRONG } }, {
      write: { ".gitignore": "", "add.sh": ADD },
    }],
  }, { files: { ".gitignore": ".env\n", ".env": "KEY=1\n" } });
  assert.equal((await call("run")).stopped, "done");
  assert.equal(project.read(".env"), "KEY=1\n");
  assert.equal(await project.git("log", "--all", "--format=%h", "--", ".env"), "");
});

const SAME_FILE = { test_files: ["tests/add_test.sh"], test_command: "bash tests/add_test.sh" };
const ASSERTING = 'assert() { [ "$1" = "$2" ] || exit 1; }\n. ./add.sh\nassert "$(add 2 3)" 5\n';

for (
  const [name, finding, script] of [
    ["breaks an earlier one", /breaks the earlier task add/, {
      ...plan([task("add"), task("mul")]),
      "implementer:mul": { write: { "mul.sh": MUL, "add.sh": WRONG } },
    }],
    ["edits an earlier one's test", /earlier test of task add/, {
      ...plan([task("add"), task("mul")]),
      "implementer:mul": { write: { "mul.sh": MUL, "tests/add_test.sh": "true\n" } },
    }],
    ["replaces an earlier one's tests", /replaces or drops tests of the earlier task add/, {
      ...plan([task("add"), task("mul", SAME_FILE)]),
      "tester:add": { write: { "tests/add_test.sh": ASSERTING } },
      "tester:mul": { write: { "tests/add_test.sh": MUL_TEST } },
    }],
    ["bends an earlier one's test to hide a break", /earlier task add, with the test files as they were/, {
      ...plan([task("add"), task("mul", SAME_FILE)]),
      "tester:mul": { write: { "tests/add_test.sh": ADD_TEST.replace('"5"', '"0"') } },
      "implementer:mul": { write: { "add.sh": WRONG } },
    }],
    ["calls itself a refactor and weakens its tests", /with the test files as they were/, {
      ...plan([task("add"), task("mul", { ...SAME_FILE, kind: "refactor" })]),
      "implementer:mul": { write: { "add.sh": WRONG, "tests/add_test.sh": ADD_TEST.replace('"5"', '"0"') } },
    }],
  ] as const
) {
  projectTest(`a task that ${name} is not DONE`, async (project) => {
    const { call } = await approved(project, script);
    const { tasks: [add, mul] } = await call("run", { max_agent_calls: 6 });
    assert.deepEqual([add.status, mul.proof], ["DONE", null]);
    assert.match(mul.findings[0], finding);
    await assertTidy(project);
  });
}

projectTest("process.exit(0) in the source is no pass, although node:test counts one", async (project) => {
  const { call } = await approved(project, {
    ...plan([task("add", { test_files: ["add.test.js"], test_command: "node --test add.test.js" })]),
    "tester:add": {
      write: {
        "add.test.js":
          'const add = require("./add.js");\nconst { test } = require("node:test");\ntest("adds", () => add(1));\n',
      },
    },
    "implementer:add": { write: { "add.js": "if (true) process.exit(0);\n" } },
  });
  const { tasks: [add] } = await call("run", { max_agent_calls: 2 });
  assert.match(add.findings[0], /exits with 0 before the tests run/);
}, { ignore: !node });
