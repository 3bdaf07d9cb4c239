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

const COMMIT_ALL = "git add -A; git commit -qm mine";

accepts("an agent that makes its own commits", {
  "tester:add": { write: { "tests/add_test.sh": ADD_TEST }, shell: COMMIT_ALL },
  "implementer:add": { write: { "add.sh": ADD }, shell: `${COMMIT_ALL}; echo more > notes.txt; ${COMMIT_ALL}` },
}, async (project) => {
  assert.deepEqual([await filesOf(project, "HEAD~1"), await filesOf(project, "HEAD")], [["tests/add_test.sh"], [
    "add.sh",
    "notes.txt",
  ]]);
  assert.equal(await project.git("rev-list", "--count", "main..HEAD"), "2");
  assert.equal(await project.git("log", "--all", "--format=%h", "--", ".manifestation"), "");
  await assertTidy(project);
});

accepts("a fixture under a glob, with an awkward name", {
  ...plan([task("add", { test_files: ["./tests/add_test.sh", "tests/data/**"] })]),
  "tester:add": { write: { "tests/add_test.sh": ADD_TEST, "tests/data/é [1] *.txt": "5" } },
}, async (project) => assert.equal((await filesOf(project, "HEAD~1")).length, 2));

accepts(
  "a new dependency",
  {
    ...plan([task("add", { shared_files: ["package.json"] })]),
    "implementer:add": {
      write: {
        "add.sh": ". ./node_modules/adder/add.sh\n",
        "node_modules/adder/add.sh": ADD,
        "package.json": '{"dependencies":{"adder":"1"},"scripts":{"start":"x","test":"t"}}',
      },
    },
  },
  (_, run) => assert.equal(run.tasks[0].proof.replay, "confirmed_in_place"),
  {
    files: { ".gitignore": "node_modules/\n", "package.json": '{"scripts":{"test":"t"}}' },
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

accepts("build output that nobody ignored", {
  "tester:add": { write: { "tests/add_test.sh": `echo ran > report.txt\n${ADD_TEST}`, "coverage/lcov.info": "" } },
  "implementer:add": { write: { "add.sh": ADD, "dist/add.js": "", "report.txt": "ran\n" } },
}, async (project) => {
  assert.equal(await project.git("diff", "--name-only", "main"), "add.sh\ntests/add_test.sh");
  await assertTidy(project, "?? coverage/\n?? dist/\n?? report.txt");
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
  assert.equal(run.agent_calls, 7);
});

accepts("an agent that cleans the project's folder away", {
  "implementer:add": { shell: `git clean -fdxq; echo '${ADD}' > add.sh` },
}, (project, run) => assert.match(project.read(`.manifestation/${run.project_id}/spec.md`), /## Behaviour/));

projectTest(
  "the server's git calls run no hook and sign nothing, and its commands get pipefail, CI and no input",
  async (project) => {
    const { call } = await approved(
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
  },
);
