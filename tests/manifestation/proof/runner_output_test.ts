// The fixtures are what real runners printed for one small project in several states, without stack frames.
import { judgeRed } from "../../../src/manifestation/proof/diagnosis.ts";
import { baselineProblem, errorExcerpt, judgeProbe } from "../../../src/manifestation/proof/mod.ts";
import { nameMatcher } from "../../../src/manifestation/proof/old_tests.ts";
import { readOutput } from "../../../src/manifestation/proof/runners/mod.ts";
import { plainText } from "../../../src/manifestation/workspace/mod.ts";
import { assert } from "../../support/assert.ts";
import { FIXTURES, outsideData } from "../../support/project.ts";

const ran = (output: string, code = 1, command = "run") => ({
  command,
  commit: "",
  code,
  timedOut: false,
  durationMs: 0,
  modified: [],
  ...readOutput(plainText(output)),
});
const red = (run, testFile = "add.test.js") => Object.values(judgeRed(run, [testFile]))[0];
const counted = ({ results }) =>
  results && `${results.counts.passed}/${results.counts.failed}/${results.counts.skipped}`;

const PREFIXES = ["web:test: ", "@acme/web:test:unit: ", "packages/web test: ", "[web] ", "web-1  | ", "@acme/web: "];

const folder = `${FIXTURES}/manifestation/runners`;
for (const { name } of Deno.readDirSync(folder)) {
  const { command, test_file, runs } = JSON.parse(Deno.readTextFileSync(`${folder}/${name}`));
  const run = (state: string) => ran(runs[state].output, runs[state].code, command);

  Deno.test(`${name.replace(".json", "")}: tests are counted, and only a failed assertion or import is RED`, () => {
    const kind = (state: string) => red(run(state), test_file);
    assert.equal(kind("assertion"), "assertion");
    for (const state of ["import", "export"].filter((state) => runs[state])) {
      assert.equal(kind(state), "import", state);
      assert.deepEqual(run(state).results?.failed ?? [], []);
      assert.equal(judgeProbe(run("pass"), run(state)), "not_compiled");
    }
    if (runs.syntax) assert.match(kind("syntax"), /syntax error/);
    if (runs.none) assert.match(kind("none"), /no tests/);
    if (runs.skipped) assert.equal(run("skipped").results!.counts.passed, 0);
    assert.match(kind("pass"), /already passes/);
    assert.equal(judgeProbe(run("pass"), run("assertion")), "noticed");
    assert.equal(judgeProbe(run("pass"), run("pass")), "unnoticed");

    const others = name === "go.json" ? 0 : 1;
    assert.equal(counted(run("assertion")), `${others}/1/0`);
    assert.equal(counted(run("pass")), `${others + 1}/0/0`);
    const [failing] = run("assertion").results!.failed;
    assert.match(failing, /adds$|adds \(|TestAdds$/);
    const { passed } = run("pass").results!;
    assert.ok(passed.length === 0 || passed.includes(failing), `${failing} is not among ${passed}`);
    assert.match(errorExcerpt(run("assertion"), 900), /-1|wrong/);

    if (name === "node-junit.json") return;
    for (const prefix of PREFIXES) {
      const prefixed = ran(runs.assertion.output.replace(/^/gm, prefix), 1, command);
      assert.equal(counted(prefixed), `${others}/1/0`, prefix);
      assert.equal(red(prefixed, test_file), "assertion", prefix);
    }
  });
}

const captured = outsideData("cases/runner-output");
Deno.test({
  name: "captured output of other runners, plugins and options is read rightly",
  ignore: !captured,
  fn() {
    const expected = {
      "ava": ["1/1/0", "2/0/0", "assertion", "adds"],
      "bun": ["1/1/0", "2/0/0", "assertion", "add.test.js > adds"],
      "bun-allskip": ["0/1/0", "0/0/1", "assertion"],
      "bun-notests": [undefined, "1/0/0", "no tests"],
      "bun-syntax": ["0/0/0", undefined, "syntax error"],
      "cargo-nextest": ["1/1/0", "2/0/0", "assertion", "m::add > adds"],
      "go-json": ["1/2/0", "3/0/0", "assertion", "m > TestAdds"],
      "go-method-v": ["1/0/0", "2/0/0", "import"],
      "go-skip": ["0/1/0", undefined, "assertion", "m > TestAdds"],
      "gradle": ["1/1/0", undefined, "assertion", "ATest > adds"],
      "make-de": [undefined, undefined, "command was not found"],
      "make-en": [undefined, undefined, "command was not found"],
      "minitest": ["1/1/0", "2/0/0", "assertion", "T#test_adds"],
      "mocha-hook": ["1/0/0", "1/0/0", "assertion"],
      "phpunit": ["1/1/0", "2/0/0", "assertion", "AddTest::testAdds"],
      "playwright": ["1/1/0", "2/0/0", "assertion", "add.spec.js > adds"],
      "playwright-allskip": ["0/1/0", "0/0/1", "assertion"],
      "pnpm-r": ["2/1/0", "3/0/0", "assertion", "p/a test > add.test.js > adds"],
      "pytest-param": ["1/3/0", "4/0/0", "assertion", "test_add.py::test_p[x] - y]"],
      "pytest-subtest-min": ["0/1/0", "1/0/0", "assertion", "test_add.py::T::test_add"],
      "pytest-subtests": ["1/2/0", "3/0/0", "assertion", "test_add.py::test_sub"],
      "pytest-teardown": ["0/1/0", "1/0/0", "assertion", "test_add.py::test_a"],
      "rspec": ["1/1/0", "2/0/0", "assertion", "spec/add_spec.rb > add adds"],
      "rspec-allskip": ["1/1/0", "0/0/2", "assertion"],
      "vitest-heap": ["0/1/0", "1/0/0", "assertion", "add.test.js > adds"],
      "vitest-retry-config": ["0/1/0", "1/0/0", "assertion", "add.test.js > adds"],
      "vitest-tap": ["1/1/0", "2/0/0", "assertion", "add.test.js > adds"],
    };
    for (const [name, [redCounts, greenCounts, kind, failing]] of Object.entries(expected)) {
      const read = (side, code) => ran(Deno.readTextFileSync(`${captured}/${name}.${side}.txt`), code);
      assert.equal(counted(read("red", 1)), redCounts, name);
      assert.match(red(read("red", 1)), new RegExp(kind!), name);
      if (failing) {
        assert.ok(read("red", 1).results!.failed.includes(failing), `${name}: ${read("red", 1).results!.failed}`);
      }
      if (greenCounts) assert.equal(counted(read("green", 0)), greenCounts, name);
    }
  },
});

Deno.test("the summaries of Maven and the JUnit console are read", () => {
  const maven =
    "[INFO] Tests run: 4, Failures: 1, Errors: 0, Skipped: 1, Time elapsed: 0.1 s\n[ERROR] Tests run: 4, Failures: 1, Errors: 0, Skipped: 1\n";
  const console = "[ 4 tests found ]\n[ 1 tests skipped ]\n[ 2 tests successful ]\n[ 1 tests failed ]\n";
  for (const text of [maven, console]) assert.equal(counted(ran(text)), "2/1/1");
  assert.equal(ran("ok\nall good\n").results, undefined);
});

Deno.test("a failure of tape, AVA or Jasmine is named by its test, without its message", () => {
  const failed = (output) => ran(output).results!.failed;
  assert.deepEqual(failed("# one\nok 1 is equal\n# two\nnot ok 2 is equal\n1..2\n# tests 2\n# pass  1\n"), [
    "two > is equal",
  ]);
  assert.deepEqual(failed("  ✘ [fail]: adds two wrong sum\n  ─\n\n  adds two\n\n  wrong sum\n\n  1 test failed\n"), [
    "adds two",
  ]);
  assert.deepEqual(failed("Failures:\n1) sums adds\n  Message:\n    no\n\n3 specs, 1 failure\n"), ["sums adds"]);
});

Deno.test("JUnit XML is parsed, so that a test's output cannot pass for a test", () => {
  const { results } = ran(
    `<testsuite><testcase classname='a.B' name="x &amp; y"><system-out><![CDATA[<failure/><testcase name="z"/>]]>` +
      '</system-out></testcase><testcase name="x" classname="a.C"><error/></testcase></testsuite>',
  );
  assert.partialDeepStrictEqual(results, { passed: ["a.B > x & y"], failed: ["a.C > x"], counts: { total: 2 } });
});

Deno.test("tests of one name stay distinct, and a doc test keeps its name when its line moves", () => {
  assert.deepEqual(ran("1..2\nok 1 - a\nok 2 - a\n").results!.passed, ["a", "a #2"]);
  const docTests = (line) =>
    ran(`   Doc-tests m\n\nrunning 1 test\ntest src/lib.rs - f (line ${line}) ... ok\n\ntest result: ok. 1 passed;`)
      .results;
  assert.deepEqual(docTests(3), docTests(40));
});

Deno.test("a test is matched by whole parts of its name", () => {
  const matches = (pattern, name) => nameMatcher([pattern])(name);
  for (const pattern of ["test_a", "T::test_a", "tests/t.py", "t.py::T"]) {
    assert.ok(matches(pattern, "tests/t.py::T::test_a[1]"));
  }
  assert.ok(matches("adds", "a.test.js > sums > adds") && matches("test_a", "test_a (m.T.test_a)"));
  assert.ok(matches("tests/m.py", "test_a (m.T.test_a)") && !matches("tests/m.py", "test_a (mm.T.test_a)"));
  assert.ok(!matches("adds", "a.test.js > adds zero") && !matches("test_a", "t.py::test_ab") && !matches("", "a"));
});

Deno.test("a SyntaxError that running code throws, or that lies outside the tests, is RED", () => {
  for (
    const output of [
      "<anonymous_script>:1\n{\n\nSyntaxError: Unexpected end of JSON input\n    at a.test.js:3:6",
      '  File "/project/broken.py", line 1\n    def (:\n        ^\nSyntaxError: invalid syntax',
      "a.test.js: line 2: add: command not found",
    ]
  ) assert.equal(red(ran(output), "a.test.js"), "unclassified");
});

Deno.test("a missing runner is not RED, whatever exit code hides it, and nor is the command's own time-out", () => {
  for (
    const [output, command] of [
      ["/usr/bin/python3: No module named pytest", "python3 -m pytest"],
      ['npm error Missing script: "test"', "npm test"],
      ["bash: line 1: jest: command not found", "jest || exit 1"],
      ["make: *** [Makefile:2: test] Error 127", "make test"],
    ]
  ) {
    assert.match(red(ran(output, 1, command)), /command was not found/);
    assert.match(baselineProblem(ran(output, 1, command))!, /command was not found/);
  }
  assert.match(red(ran("", 124, "timeout 5 node --test")), /timed out/);
  assert.equal(red(ran("", 124)), "unclassified");
});

Deno.test("an excerpt starts at the error, however long the banner and the list of passes", () => {
  const output = `${"Compiling a crate\n".repeat(400)}error[E0425]: cannot find \`add\`\n${
    "  | more\n".repeat(400)
  }The end`;
  assert.match(errorExcerpt({ output }, 500), /error\[E0425\][^]*The end$/);
  assert.ok(errorExcerpt({ output }, 500).length <= 500);
});
