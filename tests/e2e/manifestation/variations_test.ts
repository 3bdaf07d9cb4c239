import type { Script } from "../../support/scripted_agent.ts";
import type { Scratch } from "../../support/scratch.ts";
import { assert } from "../../support/assert.ts";
import {
  ADD,
  ADD_TEST,
  approved,
  assertTidy,
  filesOf,
  MUL,
  MUL_TEST,
  plan,
  type Setup,
  task,
  workspaceFiles,
} from "../../support/manifestation.ts";
import { projectTest } from "../../support/project.ts";

// deno-lint-ignore no-explicit-any
function accepts(name: string, script: Script, check: (project: Scratch, run: any) => unknown, setup?: Setup) {
  projectTest(`${name} reaches DONE at the first attempt`, async (project) => {
    const run = await (await approved(project, script, setup)).call("run");
    assert.deepEqual([run.stopped, run.tasks.flatMap(({ findings }) => findings)], ["done", []], run.reason);
    await check(project, run);
  });
}

/** The test command of `add`, with each line of its output behind the prefix that a monorepo tool gives it. */
const prefixed = (prefix: string) => ({ test_command: `bash tests/add_test.sh | sed 's|^|${prefix} |'` });

function assertRead({ tasks: [{ proof }] }) {
  assert.partialDeepStrictEqual(proof, { red_kind: "assertion", green_counts: { total: 1, passed: 1 } });
  assert.match(proof.fail_to_pass.join(), /add$/);
}

const COMMIT_ALL = "git add -A; git commit -qm mine";

accepts("an agent that makes its own commits", {
  "tester:add": { write: { "tests/add_test.sh": ADD_TEST }, shell: COMMIT_ALL },
  "implementer:add": {
    write: { "add.sh": ADD },
    shell: `git switch -qc other; ${COMMIT_ALL} --amend; echo more > notes.txt; ${COMMIT_ALL}`,
  },
}, async (project, { tasks: [{ proof }] }) => {
  assert.deepEqual([await filesOf(project, proof.red), await filesOf(project, proof.green)], [["tests/add_test.sh"], [
    "add.sh",
    "notes.txt",
  ]]);
  assert.equal(await project.git("rev-list", "--count", `main..${proof.green}`), "2");
  assert.equal(await project.git("log", "--all", "--format=%h", "--", ".manifestation"), "");
  await assertTidy(project);
});

accepts("a fixture under a glob, with an awkward name, and output as pnpm -r prints it,", {
  ...plan([task("add", { test_files: ["./tests/add_test.sh", "tests/data/**"], ...prefixed("packages/sums test:") })]),
  "tester:add": { write: { "tests/add_test.sh": ADD_TEST, "tests/data/é [1] *.txt": "5" } },
}, async (project, run) => {
  assert.equal((await filesOf(project, run.tasks[0].proof.red)).length, 2);
  assertRead(run);
});

accepts(
  "a new dependency",
  {
    ...plan([task("add", { shared_files: ["package.json"] })], {
      setup_command:
        "if grep -q adder package.json; then mkdir -p node_modules/adder; cp registry.txt node_modules/adder/add.sh; fi",
    }),
    "implementer:add": {
      write: {
        "add.sh": ". ./node_modules/adder/add.sh\n",
        "node_modules/adder/add.sh": ADD,
        "package.json": '{"dependencies":{"adder":"1"},"scripts":{"start":"x","test":"t"}}',
      },
    },
  },
  (_, run) => assert.equal(run.tasks[0].proof.replay, "confirmed"),
  {
    files: { ".gitignore": "node_modules/\n", "package.json": '{"scripts":{"test":"t"}}', "registry.txt": ADD },
  },
);

accepts(
  "a dependency that the setup command installs",
  {
    ...plan([task("add")], { setup_command: "mkdir -p deps; cp README.md deps/add.sh" }),
    "implementer:add": { write: { "add.sh": ". ./deps/add.sh\n" } },
  },
  (_, run) => assert.equal(run.tasks[0].proof.replay, "confirmed"),
  {
    files: { ".gitignore": "deps/\n", "README.md": ADD, "deps/add.sh": ADD },
  },
);

const BROKEN = "echo 1..1; echo not ok 1 - database\n";
const SAME_FILE = { test_files: ["tests/add_test.sh"], test_command: "bash tests/add_test.sh" };

accepts("a task that appends to an earlier test file", {
  ...plan([task("add"), task("mul", SAME_FILE)]),
  "tester:mul": { write: { "tests/add_test.sh": ADD_TEST + MUL_TEST } },
}, (_, run) => assert.equal(run.tasks[1].proof.green_counts.passed, 2));

accepts("a task that supersedes an earlier one and removes its tests", {
  ...plan([task("add"), task("mul", { supersedes: ["add"] })]),
  "tester:mul": { write: { "tests/mul_test.sh": MUL_TEST, "tests/add_test.sh": null } },
  "implementer:mul": { write: { "mul.sh": MUL, "add.sh": null } },
}, (project) => assertTidy(project));

accepts(
  "a source file with inline tests",
  {
    ...plan([task("add", { test_files: ["add.sh"], shared_files: ["add.sh"], test_command: "bash add.sh" })]),
    "tester:add": { write: { "add.sh": '[ "$(add 2 3 2>&1)" = 5 ]\n' } },
    "implementer:add": { write: { "add.sh": `${ADD}[ "$(add 2 3 2>&1)" = 5 ]\n` } },
  },
  (_, run) =>
    assert.partialDeepStrictEqual(run.tasks[0].proof, { green_counts: "exit code only", red_kind: "unclassified" }),
);

accepts("build output that nobody ignored, and output as turbo prints it,", {
  ...plan([task("add", prefixed("@acme/sums:test:"))]),
  "tester:add": { write: { "tests/add_test.sh": `echo ran > report.txt\n${ADD_TEST}`, "coverage/lcov.info": "" } },
  "implementer:add": { write: { "add.sh": ADD, "dist/add.js": "", "report.txt": "ran\n" } },
}, async (project, run) => {
  assert.equal(await project.git("diff", "--name-only", "main", run.tasks[0].proof.green), "add.sh\ntests/add_test.sh");
  assertRead(run);
  await assertTidy(project);
});

accepts(
  "a quality command that already failed",
  plan([task("add")], { quality_commands: ["echo 1..1; echo not ok 1; exit 1", "exit 3"] }),
  (_, run) => assert.match(run.warnings[1].message, /`exit 3` already failed/),
);

accepts("a refactor and a docs task", {
  ...plan([
    task("add"),
    task("tidy", { ...SAME_FILE, kind: "refactor" }),
    task("manual", { kind: "docs", test_files: [], test_command: "" }),
  ]),
  "implementer:tidy": { write: { "add.sh": `# Sums\n${ADD}` } },
  "implementer:manual": { write: { "README.md": "Use add\n" } },
}, (_, run) => {
  assert.deepEqual(run.tasks.map(({ proof }) => proof.red === null), [false, true, true]);
  assert.equal(run.agent_calls, 8);
});

accepts("a refactor that renames what an earlier task's tests call", {
  ...plan([task("add"), task("rename", { ...SAME_FILE, kind: "refactor" })]),
  "implementer:rename": {
    shell: "sed -i.bak 's/add()/plus()/; s/add 2/plus 2/' add.sh tests/add_test.sh; rm *.bak */*.bak",
  },
}, (_, run) => assert.match(run.tasks[1].proof.warnings.join(), /now expect something else.*add/));

accepts(
  "a task that removes the test that it names",
  plan([task("add", { removes_tests: ["old"] })]),
  () => {},
  { files: { "tests/add_test.sh": "echo 1..1; echo ok 1 - old\n" } },
);

accepts(
  "a task whose test file has an old failure",
  { "tester:add": { write: { "tests/add_test.sh": `${BROKEN}(${ADD_TEST}); exit 1\n` } } },
  (_, run) => assert.deepEqual(run.tasks[0].proof.fail_to_pass, ["add"]),
  { files: { "tests/add_test.sh": `${BROKEN}exit 1\n` } },
);

accepts(
  "a docs task that changes comments",
  {
    ...plan([task("add", { kind: "docs", test_files: [], test_command: "" })]),
    "implementer:add": { write: { "sums.py": "# The most that is added\nLIMIT = 10\n" } },
  },
  () => {},
  { files: { "sums.py": "LIMIT = 10\n" } },
);

accepts(
  "a test that needs a file from copy_files",
  {
    ...plan([task("add")], { copy_files: [".env.test"] }),
    "tester:add": {
      write: { "tests/add_test.sh": `grep -q PORT .env.test && ! test -e .env || exit 127\n${ADD_TEST}` },
    },
  },
  async (project) => assert.deepEqual(await workspaceFiles(project), []),
  { files: { ".gitignore": ".env*\n", ".env": "PORT=1\n", ".env.test": "PORT=2\n" } },
);

const KEY = `-----BEGIN ${"PRIVATE"} KEY-----\nAAAA\n`;

accepts("work among secrets, which stay out of every commit,", {
  ...plan([task("add", { test_files: ["tests/add_test.sh", "tests/keys/**"] })]),
  "tester:add": { write: { "tests/add_test.sh": ADD_TEST, "tests/keys/test.pem": KEY, ".env.test": "A=1\n" } },
  "implementer:add": { write: { "add.sh": ADD, "app/.env.local": "A=1\n", "deploy": KEY, ".env.example": "A=\n" } },
}, async (project, run) => {
  const committed = await project.git("log", "--all", "--format=", "--name-only");
  assert.deepEqual(committed.split(/\n+/).sort(), [
    ".env.example",
    "README.md",
    "add.sh",
    "tests/add_test.sh",
    "tests/keys/test.pem",
  ]);
  assert.match(JSON.stringify(run.warnings), /app\/\.env\.local, deploy may hold secrets/);
});

projectTest("an unrelated test that fails once is run again, and reported as flaky", async (project) => {
  const flaky =
    `[ -e add.sh ] && mkdir ${project.outer}/flaked 2>&- && { echo 1..1; echo not ok 1 - weather; exit 1; }\n`;
  const { call } = await approved(project, plan([task("add")], { quality_commands: ["bash suite.sh"] }), {
    files: { "suite.sh": `${flaky}echo 1..1; echo ok 1 - weather\n` },
  });
  const run = await call("run");
  assert.partialDeepStrictEqual(run, { stopped: "done", agent_calls: 3 });
  assert.match(JSON.stringify(run.warnings), /flaky.*weather/);
});

projectTest(
  "the server's git calls run no hook and sign nothing, and its commands get pipefail, CI and no input",
  async (project) => {
    const { call, folder } = await approved(
      project,
      plan([task("add", { test_command: '[ "$CI" = 1 ] && ! read -r _ && bash tests/add_test.sh | cat' })]),
    );
    for (const hook of ["pre-commit", "post-commit", "post-checkout", "reference-transaction", "post-index-change"]) {
      project.write(`.git/hooks/${hook}`, `#!/bin/sh\ntouch ${project.outer}/hook-ran\nexit 1\n`);
      Deno.chmodSync(project.path(`.git/hooks/${hook}`), 0o755);
    }
    await project.git("config", "commit.gpgSign", "true");
    assert.equal((await call("run")).stopped, "done");
    assert.ok(!project.exists("../hook-ran"));
    assert.match(project.read(`${folder}/report.md`), /hooks that did not run.*pre-commit/);
  },
);
