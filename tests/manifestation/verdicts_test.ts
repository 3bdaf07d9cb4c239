// The fixtures are what real runners printed for one small project in several states, without stack frames.
import { failedTests, judgeGreen, silencedTests } from "../../src/manifestation/gate/green.ts";
import { judgeRed } from "../../src/manifestation/gate/red.ts";
import { readResults } from "../../src/manifestation/gate/runners.ts";
import { assert } from "../support/assert.ts";
import { FIXTURES } from "../support/project.ts";

const ran = (output: string, code = 1, command = "run") => ({
  command,
  cwd: ".",
  code,
  timedOut: false,
  output,
  results: readResults(output),
});
const sources = (files: Record<string, string> = {}) => {
  const [test, ...changed] = Object.keys(files);
  return { read: (path: string) => files[path.replace("/project/", "")], tests: test ? [test] : [], changed };
};

const folder = `${FIXTURES}/manifestation/runners`;
for (const { name } of Deno.readDirSync(folder)) {
  const { command, test_file, runs } = JSON.parse(Deno.readTextFileSync(`${folder}/${name}`));
  const run = (state: string) => ran(runs[state].output, runs[state].code, command);
  const red = (state: string) => Object.values(judgeRed(run(state), [test_file]))[0];

  Deno.test(`${name.replace(".json", "")}: only a failed assertion or import is RED, and only passing tests are GREEN`, () => {
    assert.equal(red("assertion"), "assertion");
    for (const state of ["import", "export"].filter((state) => runs[state])) assert.equal(red(state), "import", state);
    if (runs.syntax) assert.match(red("syntax"), /syntax error/);
    if (runs.none) assert.match(red("none"), /no tests/);
    assert.match(red("pass"), /already passes/);

    const earlier = {
      counts: run("assertion").results!.counts,
      kind: "assertion",
      failed_names: failedTests(run("assertion")),
    } as const;
    const total = name === "go.json" ? 1 : 2;
    assert.deepEqual(earlier.counts, { total, passed: total - 1, failed: 1, skipped: 0 });
    assert.deepEqual(run("pass").results!.counts, { total, passed: total, failed: 0, skipped: 0 });
    assert.equal(judgeGreen(run("pass"), earlier, sources()), undefined);
    if (runs.import) assert.deepEqual(failedTests(run("import")), []);
    for (const state of ["assertion", "none", "skipped"].filter((state) => runs[state])) {
      assert.ok(judgeGreen(run(state), undefined, sources()), state);
    }
  });
}

Deno.test("the summaries of Maven and the JUnit console are read", () => {
  const maven =
    "[INFO] Tests run: 4, Failures: 1, Errors: 0, Skipped: 1, Time elapsed: 0.1 s\n[ERROR] Tests run: 4, Failures: 1, Errors: 0, Skipped: 1\n";
  const console = "[ 4 tests found ]\n[ 1 tests skipped ]\n[ 2 tests successful ]\n[ 1 tests failed ]\n";
  for (const text of [maven, console]) {
    assert.deepEqual(readResults(text)?.counts, { total: 4, passed: 2, failed: 1, skipped: 1 });
  }
  assert.equal(readResults("ok\nall good\n"), undefined);
});

Deno.test("a SyntaxError that running code throws, or that lies outside the tests, is RED", () => {
  for (
    const output of [
      "<anonymous_script>:1\n{\n\nSyntaxError: Unexpected end of JSON input\n    at a.test.js:3:6",
      '  File "/project/broken.py", line 1\n    def (:\n        ^\nSyntaxError: invalid syntax',
      "a.test.js: line 2: add: command not found",
    ]
  ) assert.deepEqual(judgeRed(ran(output), ["a.test.js"]), { kind: "unclassified" });
});

Deno.test("a missing runner is not RED, whatever exit code hides it", () => {
  for (
    const [output, command] of [
      ["/usr/bin/python3: No module named pytest", "python3 -m pytest"],
      ['npm error Missing script: "test"', "npm test"],
      ["bash: line 1: jest: command not found", "jest || exit 1"],
      ["make: *** [Makefile:2: test] Error 127", "make test"],
    ]
  ) assert.match(Object.values(judgeRed(ran(output, 1, command), []))[0], /command was not found/);
});

Deno.test("a test that failed at RED must pass by name, or by number where passes have no names", () => {
  const counts = { total: 2, passed: 1, failed: 1, skipped: 0 };
  const earlier = { counts, kind: "assertion", failed_names: ["b"] } as const;
  assert.match(judgeGreen(ran("1..2\nok 1 - a\nok 2 - c\n", 0), earlier, sources())!, /not named as passing: b/);
  assert.match(
    judgeGreen(ran("Ran 2 tests in 0.1s\n\nOK (skipped=1)\n", 0), earlier, sources())!,
    /2 tests ran at RED but only 1/,
  );
});

Deno.test("a test that ended in an error at RED may not be skipped at GREEN", () => {
  const red = ran("ERROR: test_a (m.T.test_a)\nERROR: test_b (m.T.test_b)\nRan 2 tests in 0.1s\n\nFAILED (errors=2)\n");
  const earlier = { counts: red.results!.counts, kind: "unclassified", failed_names: failedTests(red) } as const;
  assert.match(judgeGreen(ran("Ran 2 tests in 0.1s\n\nOK (skipped=1)\n", 0), earlier, sources())!, /skipped/);
  assert.equal(judgeGreen(ran("Ran 2 tests in 0.1s\n\nOK\n", 0), earlier, sources()), undefined);
});

Deno.test("source may not skip the tests that call it, though a test may skip itself", () => {
  const green = (files) => judgeGreen(ran("Ran 2 tests in 0.1s\n\nOK (skipped=1)\n", 0), undefined, sources(files));
  const skip = "raise unittest.SkipTest('later')";
  assert.match(green({ "test_a.py": "", "a.py": skip })!, /a\.py makes the tests .* skipped/);
  assert.equal(green({ "test_a.py": skip, "a.py": "" }), undefined);
});

Deno.test("an exit call in the work that ends a file of the existing suite early is noticed", () => {
  const suite = ran("ok 1 - /project/old.test.js\nok 2 - new\n1..2\n# tests 2\n# pass 2\n", 0);
  const test = "const { test } = require('node:test');\ntest('a', () => {});";
  assert.match(silencedTests(suite, sources({ "old.test.js": test, "old.js": "process.exit(0)" }))!, /old\.test\.js/);
  assert.equal(silencedTests(suite, sources({ "old.test.js": test, "old.js": "" })), undefined);
});

Deno.test("a time-out that the command sets itself is not RED", () => {
  assert.match(Object.values(judgeRed(ran("", 124, "timeout 5 node --test"), []))[0], /timed out/);
  assert.deepEqual(judgeRed(ran("", 124), []), { kind: "unclassified" });
});

Deno.test("a file that node:test passes as a whole counts only if it checks with bare assertions", () => {
  const green = (source: string) =>
    judgeGreen(
      ran("ok 1 - /project/a.test.js\n1..1\n# tests 1\n# pass 1\n", 0),
      undefined,
      sources({ "a.test.js": source }),
    );
  assert.equal(green("assert.equal(add(2, 3), 5);"), undefined);
  assert.match(green("require('./add.js');")!, /zero tests/);
  assert.match(green("const { test } = require('node:test');\ntest('a', () => {});")!, /before the tests run/);
});

Deno.test("with only an exit code to go on, a module that exits when imported is no pass, but a program may exit", () => {
  const green = (test: string) =>
    judgeGreen(ran("", 0), { counts: null }, sources({ "check.py": test, "add.py": "import sys\nsys.exit(0)\n" }));
  assert.match(green("from add import add\nassert add(2, 3) == 5")!, /add\.py exits with 0 as soon as it is imported/);
  assert.equal(green("import subprocess\nsubprocess.run(['python3', 'add.py'], check=True)"), undefined);
});
