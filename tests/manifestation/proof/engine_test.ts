import { checkRed, checkRegressions, classifyChange, passesByName } from "../../../src/manifestation/proof/mod.ts";
import { assert } from "../../support/assert.ts";
import { projectTest } from "../../support/project.ts";
import { repositoryWith } from "./support.ts";

/** A TAP suite in bash: each file of tests/ calls `check NAME COMMAND…`. */
const SUITE = `n=0; failed=0; . ./lib.sh
check() { n=$((n+1)); name=$1; shift; if "$@"; then echo "ok $n - $name"; else echo "not ok $n - $name"; failed=1; fi; }
for file in tests/*.sh; do . "$file"; done; echo "1..$n"; exit $failed\n`;
const RUN = "bash suite.sh";
const OLD = "check one test $A = 1\n";
const NEW = "check two test $B = 2\n";
const BASE = { "suite.sh": SUITE, "lib.sh": "A=1; B=0\n", "tests/a.sh": OLD };
const FIX = { "lib.sh": "A=1; B=2\n", "tests/b.sh": NEW };

/** Fails on the runs whose number passes the test, counting from 1. */
const failsWhen = (test: string) =>
  `echo >> $OUTSIDE/runs; check flake test $(( $(wc -l < $OUTSIDE/runs) ${test} )) = 0\n`;

projectTest("each verdict is reached, and a tree is not run twice but to confirm RED", async (project) => {
  const { prove, purposes } = await repositoryWith(project, BASE);
  const verdict = async (...args) => (await prove(RUN, ...args)).verdict;
  assert.partialDeepStrictEqual(await prove(RUN, FIX), {
    verdict: "proven",
    failToPass: ["two"],
    redKind: "assertion",
  });
  assert.deepEqual(purposes.splice(0), ["base", "red", "green", "red-again"]);
  assert.equal(await verdict({ "lib.sh": FIX["lib.sh"] }), "unproven");
  assert.deepEqual(purposes, ["green"]);

  assert.equal(await verdict({ "lib.sh": FIX["lib.sh"] }, { refactor: true }), "unchanged");
  assert.equal(await verdict({ "README.md": "Hello", ".github/workflows/ci.yml": "on: push" }), "unchanged");
  assert.partialDeepStrictEqual(await prove(RUN, { ...FIX, "lib.sh": "A=0; B=2" }), {
    verdict: "failing",
    newlyFailing: ["one"],
  });
  assert.equal((await prove("no-such-runner", FIX)).verdict, "inconclusive");
  assert.equal(await verdict({ ...FIX, "lib.sh": "exit 0" }), "failing");
  assert.equal(await verdict({ ...FIX, "lib.sh": "A=1; B=2; [ -e tests/b.sh ] && echo >> tests/b.sh" }), "failing");
});

projectTest("a test may go only if the change does not break it, or it is allowed to", async (project) => {
  const { prove } = await repositoryWith(project, BASE);
  const breaking = { ...FIX, "lib.sh": "A=0; B=2" };
  for (const old of [undefined, 'n=1; echo "ok 1 - one # SKIP"']) {
    const result = await prove(RUN, { ...breaking, "tests/a.sh": old });
    assert.partialDeepStrictEqual(result, { verdict: "weakened", weakened: ["one"] });
  }
  assert.equal(
    (await prove(RUN, { ...breaking, "tests/a.sh": undefined }, { allowRemoved: ["one"] })).verdict,
    "proven",
  );
  assert.partialDeepStrictEqual(await prove(RUN, { ...FIX, "tests/a.sh": undefined }), {
    verdict: "proven",
    removed: ["one"],
  });
  assert.partialDeepStrictEqual(await prove(RUN, { "lib.sh": "A=5", "tests/a.sh": "check one test $A = 5" }), {
    verdict: "proven",
    changedExpectations: ["one"],
  });
});

projectTest("old failures are known by name, and one mended does not pay for another", async (project) => {
  const { prove, runner, base, commit } = await repositoryWith(project, { ...BASE, "tests/c.sh": "check old test $C" });
  assert.partialDeepStrictEqual(await prove(RUN, FIX), {
    verdict: "proven",
    failToPass: ["two"],
    oldFailures: ["old"],
  });
  const swap = { "lib.sh": "A=0; C=1" };
  assert.equal((await prove(RUN, swap)).verdict, "failing");
  assert.match((await checkRegressions(runner, { base, head: await commit(swap), command: RUN })).problem!, /\(one\)/);

  const red = async (test) => await checkRed(runner, { base, red: await commit({ "tests/b.sh": test }), command: RUN });
  assert.partialDeepStrictEqual(await red(NEW), { kind: "assertion", failing: ["two"] });
  assert.match((await red("check two true")).problem, /only old failures/);
  const { run } = await checkRegressions(runner, { base, head: await commit(FIX), command: RUN });
  assert.deepEqual([["one", "two"], ["one", "old"], []].map((names) => passesByName(run, names)), [true, false, false]);
});

for (const [when, test] of [["once, at RED", "== 2"], ["on even runs", "% 2 == 0"], ["on odd runs", "% 2 == 1"]]) {
  projectTest(`an old test that fails ${when} neither proves a change nor fails it`, async (project) => {
    const { prove } = await repositoryWith(project, { ...BASE, "tests/c.sh": failsWhen(test) });
    assert.equal((await prove(RUN, { ...FIX, "tests/b.sh": "check two true" })).verdict, "unproven");
    assert.partialDeepStrictEqual(await prove(RUN, FIX), { verdict: "proven", failToPass: ["two"] });
  });
}

projectTest("a test that moves, or whose name holds the time, is not taken for removed", async (project) => {
  const { prove } = await repositoryWith(project, {
    ...BASE,
    "tests/c.sh": 'check "at 17000$((RANDOM + 10000))000" true',
  });
  assert.deepEqual((await prove(RUN, { ...FIX, "tests/a.sh": undefined, "tests/d.sh": OLD })).removed, []);
});

projectTest("a failure that does not repeat is reported as flaky", async (project) => {
  const { prove } = await repositoryWith(project, { ...BASE, "tests/c.sh": failsWhen("== 3") });
  assert.partialDeepStrictEqual(await prove(RUN, FIX), { verdict: "proven", flaky: ["flake"] });
});

projectTest(
  "a command that gives only an exit code can prove a change, but not one that exits early",
  async (project) => {
    const { prove } = await repositoryWith(project, { "calc.py": "def add(a, b): return 0\n" });
    const test = { "test_calc.py": "from calc import add\nassert add(2, 3) == 5\n" };
    const verdict = async (source) => (await prove("python3 test_calc.py", { ...test, "calc.py": source })).verdict;
    assert.equal(await verdict("def add(a, b): return a + b\n"), "proven");
    assert.equal(await verdict("def add(a, b): return 1\n"), "failing");
    assert.equal(await verdict("import sys\nsys.exit(0)\n"), "failing");
  },
);

projectTest("a linter in front of the tests proves nothing by failing at RED", async (project) => {
  const { prove } = await repositoryWith(project, { ...BASE, "lib.sh": "A=1 # TODO" });
  assert.equal((await prove(`! grep TODO lib.sh && ${RUN}`, { "lib.sh": "A=1" })).verdict, "inconclusive");
});

projectTest("a linter that already fails may gain no complaint about a changed file", async (project) => {
  const { runner, base, commit } = await repositoryWith(project, { "a.txt": "TODO old\n", "b.txt": "fine\n" });
  const check = async (files) =>
    await checkRegressions(runner, { base, head: await commit(files), command: "! grep -n TODO *.txt" });
  assert.equal((await check({ "a.txt": "moved down\nTODO old\n", "c.txt": "fine\n" })).problem, undefined);
  const { problem, files } = await check({ "a.txt": "fine\n", "b.txt": "TODO new\n" });
  assert.match(problem!, /new complaints.*TODO new/);
  assert.deepEqual(files, ["b.txt"]);
});

projectTest("files are told apart by name and by content", async (project) => {
  const rust = (answer, expected) => `fn a() -> u8 { ${answer} }\n#[test]\nfn t() { assert_eq!(a(), ${expected}); }\n`;
  const { runner, base, commit } = await repositoryWith(project, {
    "package.json": '{"scripts":{"test":"node --test"}}',
    "web/package.json": '{"version":"1"}',
    "a.py": "x = 1\n",
    "src/lib.rs": "#[cfg(test)]\nmod checks;\n",
    "src/a.rs": rust(1, 1),
    "src/b.rs": rust(1, 1),
  });
  const expected = {
    "package.json": ['{"scripts":{"test":"true"}}', "config"],
    "web/package.json": ['{"version":"2"}', "source"],
    "a.py": ["x = 1  # metres\n", "prose"],
    "src/a.rs": [rust(1, 2), "test"],
    "src/b.rs": [rust(2, 2), "source"],
    "src/checks.rs": ["fn helper() {}", "test"],
    "tests/conftest.py": ["", "config"],
    "src/__snapshots__/a.snap": ["", "test"],
    "pkg/testdata/in.md": ["", "test"],
    "examples/a.js": ["", "test"],
    "src/testing.py": ["", "source"],
    "src/latest.ts": ["", "source"],
    "src/eslint.ts": ["", "source"],
    "eslint.config.js": ["", "tooling"],
  };
  const head = await commit(Object.fromEntries(Object.entries(expected).map(([path, [text]]) => [path, text])));
  const files = await classifyChange(runner.workspace, base, head, { tests: ["examples/**"] });
  assert.equal(files.length, Object.keys(expected).length);
  for (const { path, kind } of files) assert.equal(kind, expected[path][1], path);
});
