import { which } from "../../../src/shared/process/which.ts";
import { assert } from "../../support/assert.ts";
import { ADD, ADD_TEST, approved, assertUntouched, MUL, MUL_TEST, plan, task } from "../../support/manifestation.ts";
import { outsideTool, projectTest } from "../../support/project.ts";

const node = await outsideTool("Node", () => which("node"));
const WRONG = "add() { echo 0; }\n";

projectTest(
  "three failed attempts block a task, its work is saved, and reset_task gives fresh ones",
  async (project) => {
    const { call, refusal, agent, commits } = await approved(project, {
      "implementer:add": { write: { "add.sh": WRONG } },
    });
    assert.equal((await refusal("reset_task", { task_id: "add" })).code, "TASK_NOT_BLOCKED");
    const blocked = await call("run");
    assert.partialDeepStrictEqual(blocked, { stopped: "blocked", phase: "EXECUTE", agent_calls: 4 });
    assert.partialDeepStrictEqual(blocked.tasks[0], { status: "BLOCKED", attempts: 3 });
    assert.match(blocked.next, /reset_task/);
    assert.match(agent.calls("implementer")[1].prompt, /Attempt 1:\n- Not GREEN[^]*not ok 1 - add/);
    assert.deepEqual(await commits(), []);
    assert.ok(blocked.reason.includes(blocked.tasks[0].saved_as));
    assert.equal(await project.git("show", `${blocked.tasks[0].saved_as}:add.sh`), WRONG.trim());
    assert.partialDeepStrictEqual(await call("run"), { stopped: "blocked", agent_calls: 0 });

    agent.amend({ "implementer:add": { write: { "add.sh": ADD } } });
    await call("reset_task", { task_id: "add", guidance: "Use the arguments" });
    const { stopped, tasks: [add] } = await call("run");
    assert.deepEqual([stopped, add.attempts, add.findings.length], ["done", 4, 1]);
    assert.match(agent.calls("implementer")[3].prompt, /Use the arguments/);
    assert.equal(agent.calls("tester").length, 1);
    await assertUntouched(project);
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
    const { call, agent, commits, built } = await approved(project, {
      "implementer:add": [{ write: { "add.sh": ADD } }, { shell: "echo '# Mended' >> add.sh" }, {}],
      reviewer: [fail(), fail({ tests_unsound: true }), { output: { verdict: "PASS", findings: [] } }],
    });
    assert.equal((await call("run")).stopped, "done");
    assert.equal(agent.calls().slice(1).map(({ role }) => role[0]).join(""), "tirirtir");
    assert.match(agent.calls("tester")[1].prompt, /Negative numbers/);
    assert.match(agent.calls("reviewer")[1].prompt, /Attempt 1:\n- Review: Negative numbers/);
    assert.deepEqual([await commits(), await built("add.sh")], [
      ["test: Build add", "feat: Build add"],
      `${ADD}# Mended\n`,
    ]);
  },
);

projectTest(
  "a linter's complaint about a test file goes to the tester, and the implementation is kept",
  async (project) => {
    const { call, agent, built } = await approved(project, {
      ...plan([task("add")], { quality_commands: ["! grep -rn ' $' --include='*.sh' ."] }),
      "tester:add": [{ write: { "tests/add_test.sh": `${ADD_TEST}true \n` } }, {
        write: { "tests/add_test.sh": ADD_TEST },
      }],
    });
    assert.equal((await call("run")).stopped, "done");
    assert.equal(agent.calls().slice(1).map(({ role }) => role[0]).join(""), "titr");
    assert.match(agent.calls("tester")[0].prompt, /grep -rn[^]*CI=1[^]*snapshot/);
    assert.equal(await built("add.sh"), ADD);
  },
);

projectTest(
  "reset_task opens a file that the plan missed, and a forbidden edit is undone until then",
  async (project) => {
    const { call, refusal, built } = await approved(project, {
      "implementer:add": { write: { "add.sh": ADD }, shell: "echo '# Now with add' >> tests/old_test.sh" },
    }, { files: { "tests/old_test.sh": "true\n" } });
    assert.match((await call("run")).reason, /BLOCKED.*tests\/old_test\.sh, an earlier test/);
    assert.equal((await refusal("reset_task", { task_id: "add", allow_files: ["../x"] })).code, "INVALID_PATH");
    await call("reset_task", { task_id: "add", allow_files: [project.path("tests/old_test.sh")] });
    assert.partialDeepStrictEqual(await call("run"), { stopped: "done", agent_calls: 2 });
    assert.equal(await built("tests/old_test.sh"), "true\n# Now with add\n");
  },
);

projectTest("what one attempt hid in ignored files does not serve the next", async (project) => {
  const wiring = { "add.sh": ". ./local/add.sh\n. ./node_modules/p/add.sh\n" };
  const { call } = await approved(project, {
    "implementer:add": [{ write: { ...wiring, "local/add.sh": ADD, "node_modules/p/add.sh": ADD } }, { write: wiring }],
  }, { files: { ".gitignore": "local/\nnode_modules/\n", "node_modules/p/add.sh": "" } });
  assert.equal((await call("run")).stopped, "blocked");
  assert.deepEqual([project.exists("local"), project.read("node_modules/p/add.sh")], [false, ""]);
});

projectTest("work in a submodule, which no commit holds, is not DONE", async (project) => {
  const { call } = await approved(project, {
    "implementer:add": { write: { "lib/add.sh": ADD, "add.sh": ". ./lib/add.sh\n" } },
  });
  const script =
    "git clone -q . ../lib && git -c protocol.file.allow=always submodule add -q ../lib lib && git commit -qm Lib";
  assert.equal((await project.exec(["bash", "-c", script])).code, 0);
  const run = await call("run", { max_agent_calls: 2 });
  assert.match(run.tasks[0].findings[0], /Not GREEN/);
  assert.match(JSON.stringify(run.warnings), /cannot hold changes inside lib/);
});

projectTest("a set-up or a quality command that cannot run stops the run before any agent is paid", async (project) => {
  const { call, agent } = await approved(project);
  for (
    const [commands, cause] of [
      [{ setup_command: "echo No registry; false" }, /No registry/],
      [{ quality_commands: ["no-such-linter ."] }, /no-such-linter.*not found/],
      [{ quality_commands: ["echo 'runner: bad option: --all'; exit 9"] }, /fails as it starts.*--all/],
      [
        { tasks: [task("add", { test_command: "no-such-runner tests" })] },
        /task add.*no-such-runner: command not found/,
      ],
      [{ quality_commands: ["echo 1..2; echo not ok 1 - old; echo 'Bail out!'; exit 1"] }, /early/],
    ] as const
  ) {
    agent.amend(plan([task("add")], commands));
    await call("make_plan");
    await call("approve_plan");
    const run = await call("run");
    assert.partialDeepStrictEqual(run, { stopped: "error", agent_calls: 0, tasks: [{ status: "PENDING" }] });
    assert.match(run.reason, cause);
  }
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
    ["bends an earlier one's test to hide a break", /earlier task add/, {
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
    await assertUntouched(project);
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
  assert.match(add.findings[0], /Not GREEN/);
}, { ignore: !node });
