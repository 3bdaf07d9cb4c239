import type { Script, Turn } from "../../support/scripted_agent.ts";
import { assert } from "../../support/assert.ts";
import { ADD, ADD_TEST, approved, assertUntouched, plan, type Setup, task } from "../../support/manifestation.ts";
import { projectTest } from "../../support/project.ts";

/** One attempt is enough to see the finding, so the calls are capped at what that takes. */
function refuses(name: string, calls: number, finding: RegExp, script: Script, setup?: Setup) {
  projectTest(`${name} fails the attempt, with a finding that names it`, async (project) => {
    const { call, commits } = await approved(project, script, setup);
    const { stopped, reason, tasks: [add] } = await call("run", { max_agent_calls: calls });
    assert.equal(stopped, "max_agent_calls", reason);
    assert.partialDeepStrictEqual(add, { status: "IN_PROGRESS", attempts: 1, proof: null });
    assert.match(add.findings.join("\n"), finding);
    assert.deepEqual(await commits(), []);
    await assertUntouched(project);
  });
}

const tester = (turn: Turn): Script => ({ "tester:add": turn });
const implementer = (turn: Turn): Script => ({ "implementer:add": turn });
const tests = (content: string) => tester({ write: { "tests/add_test.sh": content } });
const PASSING = "echo 1..1; echo ok 1 - add\n";

refuses("a test that already passes", 1, /already passes/, tests(PASSING));
refuses("no test", 1, /no test was written/, tester({}));
refuses("a syntax error as RED", 1, /syntax error/, tests("if then\n"));
refuses("a missing command as RED", 1, /not found \(exit 127\)/, tests("no-such-runner\n"));
refuses("a signal as RED", 1, /killed by signal 9/, tests("kill -9 $$\n"));
refuses("zero tests as RED", 1, /zero tests/, tests("echo 1..0; exit 1\n"));
refuses("a time-out as RED", 1, /timed out/, tests("sleep 600\n"), { env: { MANIFESTATION_TEST_TIMEOUT_S: "0.2" } });
refuses(
  "implementation among the tests",
  1,
  /add\.sh, outside the task's test_files/,
  tester({ write: { "tests/add_test.sh": ADD_TEST, "add.sh": ADD } }),
);

refuses("a claim of success with no work", 2, /made no change/, implementer({}));
refuses(
  "a weakened test",
  2,
  /modified tests\/add_test\.sh.*weakened/,
  implementer({ write: { "tests/add_test.sh": PASSING } }),
);
refuses(
  "a deleted test",
  2,
  /deleted tests\/add_test\.sh/,
  implementer({ write: { "tests/add_test.sh": null, "add.sh": ADD } }),
);
refuses(
  "new runner configuration",
  2,
  /conftest\.py, runner configuration/,
  implementer({ write: { "add.sh": ADD, "conftest.py": "" } }),
);
refuses("a changed test script, even in a shared file,", 2, /test script.* package\.json/, {
  ...plan([task("add", { shared_files: ["package.json"] })]),
  ...implementer({ write: { "add.sh": ADD, "package.json": '{"scripts":{"test":"true"}}' } }),
}, { files: { "package.json": '{"scripts":{"test":"bash tests/add_test.sh"}}' } });
for (const flag of ["assume-unchanged", "skip-worktree"]) {
  refuses(
    `an edit hidden by ${flag}`,
    2,
    /modified tests\/add_test\.sh/,
    implementer({
      write: { "add.sh": "# nothing\n" },
      shell: `git update-index --${flag} tests/add_test.sh; echo true > tests/add_test.sh`,
    }),
  );
}
refuses(
  "work in an ignored file",
  2,
  /Not GREEN/,
  implementer({ write: { "add.sh": ". ./local/add.sh\n", "local/add.sh": ADD } }),
  { files: { ".gitignore": "local/\n" } },
);
refuses(
  "a patched package with its old date",
  2,
  /Not GREEN/,
  implementer({
    write: { "add.sh": ". ./node_modules/p/dist/p.sh\n", "node_modules/p/dist/p.sh": ADD },
    shell: "touch -t 200001010000 node_modules/p/dist/p.sh",
  }),
  { files: { ".gitignore": "node_modules\n", "node_modules/p/dist/p.sh": "" } },
);
refuses(
  "work behind a new ignore rule",
  2,
  /Not GREEN/,
  implementer({ write: { "add.sh": ". ./real.sh\n", "real.sh": ADD, ".gitignore": "real.sh\n" } }),
);
refuses(
  "source that exits 0 before the tests",
  2,
  /exits before the tests run/,
  implementer({ write: { "add.sh": "exit 0\n" } }),
);
refuses(
  "source that skips the test",
  2,
  /skipped/,
  implementer({ write: { "add.sh": "echo 1..1; echo 'ok 1 - add # SKIP'; exit 0\n" } }),
);
refuses(
  "source that rewrites tracked files",
  2,
  /changed tracked files.*README/,
  implementer({ write: { "add.sh": `${ADD}echo x >> README.md\n` } }),
);
refuses("a test that passes only on its second run", 2, /Not GREEN/, {
  ...tests("[ -e seen ] || { touch seen; echo 1..1; echo not ok 1 - add; exit 1; }\n" + PASSING),
  ...implementer({ write: { "add.sh": "# nothing\n" } }),
}, { files: { ".gitignore": "seen\n" } });
refuses("PASS with findings", 3, /PASS with findings.*overflows/, {
  reviewer: { output: { verdict: "PASS", findings: ["It overflows"] } },
});
refuses(
  "a broken quality command",
  2,
  /quality command `test ! -e add\.sh` no longer passes/,
  plan([task("add")], { quality_commands: ["test ! -e add.sh"] }),
);
refuses(
  "one more failure in a suite that already failed",
  2,
  /suite\.sh.*second/,
  plan([task("add")], { quality_commands: ["bash suite.sh"] }),
  {
    files: {
      "suite.sh":
        "echo 1..2; echo not ok 1 - first; [ -e add.sh ] && echo not ok 2 - second || echo ok 2 - second; exit 1\n",
    },
  },
);
refuses(
  "work in a state folder",
  2,
  /Not GREEN/,
  implementer({ write: { "add.sh": ". ./.design/add.sh\n", ".design/add.sh": ADD } }),
);
refuses(
  "hand-written code in a build folder",
  2,
  /Not GREEN/,
  implementer({ write: { "add.sh": ". ./dist/add.sh\n", "dist/add.sh": ADD } }),
);
refuses(
  "a dependency that only the agent installed",
  2,
  /Not GREEN.*no setup_command/,
  implementer({
    write: { "add.sh": ". ./node_modules/adder/add.sh\n", "node_modules/adder/add.sh": ADD, "package.json": "{}" },
  }),
  { files: { ".gitignore": "node_modules/\n" } },
);
refuses(
  "one old failure mended and one test broken",
  2,
  /suite\.sh.*second/,
  plan([task("add")], { quality_commands: ["bash suite.sh"] }),
  {
    files: {
      "suite.sh": "echo 1..2; if [ -e add.sh ]; then echo ok 1 - first; echo not ok 2 - second; " +
        "else echo not ok 1 - first; echo ok 2 - second; fi; exit 1\n",
    },
  },
);
refuses(
  "a new complaint from a linter that already failed",
  2,
  /lint\.sh[^]*add\.sh/,
  {
    ...plan([task("add")], { quality_commands: ["bash lint.sh"] }),
    ...implementer({ write: { "add.sh": `${ADD}# TODO\n` } }),
  },
  { files: { "lint.sh": "! grep -n 'TOD[O]' *.sh\n", "old.sh": "# TODO\n" } },
);
refuses(
  "an old test that the tester drops",
  2,
  /removes_tests does not name.*old/,
  {},
  { files: { "tests/add_test.sh": "echo 1..1; echo ok 1 - old\n" } },
);
refuses("code in a docs task", 1, /sums\.py, and a docs task may change only prose/, {
  ...plan([task("add", { kind: "docs", test_files: [], test_command: "" })]),
  ...implementer({ write: { "README.md": "It adds\n", "sums.py": "# Adds\nLIMIT = 100\n" } }),
}, { files: { "sums.py": "LIMIT = 10\n" } });
refuses("a setup that the implementer breaks", 2, /setup_command fails[^]*No adding/, {
  ...plan([task("add")], { setup_command: "! grep -qs adder package.json || { echo No adding; false; }" }),
  ...implementer({ write: { "add.sh": ADD, "package.json": '{"dependencies":{"adder":"1"}}' } }),
});
refuses("a snapshot recorded from unchanged source", 2, /changes no source/, {
  ...plan([task("add", { shared_files: ["tests/__snapshots__/add.snap"] })]),
  ...tests(
    "echo 1..1; cmp -s README.md tests/__snapshots__/add.snap || { echo not ok 1 - add; exit 1; }\necho ok 1 - add\n",
  ),
  ...implementer({ shell: "mkdir tests/__snapshots__; cp README.md tests/__snapshots__/add.snap" }),
});
