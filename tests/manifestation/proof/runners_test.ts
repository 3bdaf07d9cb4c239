// Real runners, behind the scripts that projects put in front of them.
import { checkRed, stoppedByOldFailure } from "../../../src/manifestation/proof/mod.ts";
import { assert } from "../../support/assert.ts";
import * as tools from "../../support/outside_tools.ts";
import { outsideTool, projectTest } from "../../support/project.ts";
import { repositoryWith } from "./support.ts";

const node = await outsideTool("Node 22", tools.node22);

const JAVASCRIPT = [
  ["node --test", 'const { describe, it } = require("node:test");'],
  ["node --test --test-reporter=spec", 'const { describe, it } = require("node:test");'],
  ["jest", "", tools.jestModules],
  ["mocha --reporter dot *.test.js", "", tools.mochaModules],
  ["vitest run --globals", "", tools.vitestModules],
] as const;

for (const [script, imports, install] of JAVASCRIPT) {
  const modules = install && await outsideTool(script, install);
  projectTest(`${script}, behind npm test, names each test with its file`, async (project) => {
    const test = (body, skip = "") =>
      `${imports} const assert = require("assert"), lib = require("./lib.js");
      describe("sums", () => { it("adds", () => { ${body} }); it.skip("later", () => {}); ${skip} });`;
    const { runner, commit } = await repositoryWith(project, {
      "package.json": JSON.stringify({ scripts: { test: script } }),
      "lib.js": "exports.add = () => 0;",
      "a.test.js": test("assert.equal(process.env.NODE_OPTIONS, undefined)"),
    }, [node!, `${modules}/.bin/runner`]);
    const head = await commit({ "b.test.js": test("assert.equal(lib.add(2, 3), 5)") });
    const { results, output } = await runner.run("npm test", head);
    assert.deepEqual({ ...results, skipped: results?.skipped.sort() }, {
      counts: { total: 4, passed: 1, failed: 1, skipped: 2 },
      passed: ["a.test.js > sums > adds"],
      failed: ["b.test.js > sums > adds"],
      skipped: ["a.test.js > sums > later", "b.test.js > sums > later"],
      broken: [],
      stoppedEarly: false,
    }, output);
  }, { ignore: !node || (install && !modules) });
}

projectTest("node:test: a missing module is RED, but a missing dependency or an early exit is not", async (project) => {
  const test = (module) =>
    `const test = require("node:test"); test("adds", () => require("assert").equal(add(2, 3), 5));
    const { add } = require("${module}");`;
  const { prove, runner, base, commit } = await repositoryWith(project, { "package.json": "{}" }, [node!]);
  const honest = { "a.test.js": test("./add.js"), "add.js": "exports.add = (a, b) => a + b;" };
  assert.partialDeepStrictEqual(await prove("node --test", honest), {
    verdict: "proven",
    failToPass: ["a.test.js > adds"],
  });
  assert.equal((await prove("node --test", { ...honest, "add.js": "process.exit(0)" })).verdict, "failing");
  const kindWith = async (source) => {
    const redBase = await commit({ "add.js": source });
    return (await prove("node --test", honest, { redBase })).redKind;
  };
  assert.equal(await kindWith(""), "import");
  assert.equal(await kindWith("exports.add = (a, b) => a.plus(b);"), "unclassified");
  const lacking = { ...honest, "a.test.js": `require("left-pad"); ${honest["a.test.js"]}` };
  assert.match((await prove("node --test", lacking)).reason, /could not be run: the dependency left-pad/);
  const red = await commit({ "a.test.js": lacking["a.test.js"] });
  assert.match((await checkRed(runner, { base, red, command: "node --test" })).problem, /dependency left-pad/);
}, { ignore: !node });

projectTest("asking for reports does not disturb Deno or Node where they run with no permissions", async (project) => {
  const files = { "a_test.ts": 'Deno.test("a", () => {});', "b.js": "" };
  const { runner, base } = await repositoryWith(project, files, [node!, Deno.execPath()]);
  const { code, results } = await runner.run(
    "deno test --no-check && node --permission --allow-fs-read=$PWD b.js",
    base,
  );
  assert.deepEqual([code, results?.passed], [0, ["a_test.ts > a"]]);
}, { ignore: !node });

const pytest = await outsideTool("pytest", tools.pytestProgram);
projectTest(
  "pytest and unittest name their tests, and an old failure that stops a run is reported",
  async (project) => {
    const test = (body) => `import calc, unittest\nclass T(unittest.TestCase):\n  def test_it(self): ${body}\n`;
    const { prove, runner, base } = await repositoryWith(project, {
      "Makefile": "check:\n\tpytest -q\n",
      "calc.py": "",
      "test_a.py": test("assert False"),
      "test_b.py": test("pass"),
    }, [pytest!]);
    const change = { "calc.py": "def one(): return 1\n", "test_c.py": test("assert calc.one() == 1") };
    assert.partialDeepStrictEqual(await prove("make check", change), {
      verdict: "proven",
      redKind: "import",
      failToPass: ["test_c.py::T::test_it"],
      oldFailures: ["test_a.py::T::test_it"],
    });
    assert.deepEqual((await runner.run("pytest -ra", base)).results!.passed, ["test_b.py::T::test_it"]);
    assert.deepEqual((await runner.run("python3 -m unittest", base)).results!.passed, ["test_it (test_b.T.test_it)"]);
    const stopped = async (command) => await stoppedByOldFailure(runner, await runner.run(command, base));
    assert.match((await stopped("pytest -x"))!, /test_a.*stops the run early/);
    for (const command of ["pytest test_a.py && pytest test_b.py", "python3 -m unittest -f"]) {
      assert.match((await stopped(command))!, /stops the run early/);
    }
    assert.equal(await stopped("cd . && pytest -qq"), undefined);
    const skipping = "import unittest\ndef one(): return 1\ndef two(): raise unittest.SkipTest()\n";
    const hollow = await prove("pytest", {
      ...change,
      "calc.py": skipping,
      "test_d.py": `from calc import two\n${test("two()")}`,
    });
    assert.match(hollow.reason, /calc\.py makes the tests that call it count as skipped/);
  },
  { ignore: !pytest },
);

const go = await outsideTool("go", tools.goProgram);
projectTest("go: a test that the source makes skip is seen, though the command has no -v", async (project) => {
  const { prove } = await repositoryWith(project, {
    "go.mod": "module m\ngo 1.21\n",
    "m.go": "package m\nconst Off, One = false, 0\n",
  }, [go!]);
  const test = {
    "m_test.go":
      'package m\nimport "testing"\nfunc TestOne(t *testing.T) { if Off { t.Skip() }; if One != 1 { t.Fail() } }',
  };
  const command = `GOCACHE=${tools.GO_CACHE} go test ./...`;
  assert.partialDeepStrictEqual(await prove(command, { ...test, "m.go": "package m\nconst Off, One = false, 1\n" }), {
    verdict: "proven",
    failToPass: ["m > TestOne"],
  });
  assert.equal(
    (await prove(command, { ...test, "m.go": "package m\nconst Off, One = true, 0\n" })).verdict,
    "weakened",
  );
}, { ignore: !go });

const cargo = await outsideTool("cargo", tools.cargoProgram);
projectTest(
  "cargo: inline tests are split from their source, and an old failure hides no other target",
  async (project) => {
    const lib = (answer, expected) =>
      `pub fn a() -> u8 { ${answer} }\n#[test]\nfn inline() { assert_eq!(a(), ${expected}); }\n`;
    const { prove } = await repositoryWith(project, {
      "Cargo.toml": '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n[lib]\ndoctest = false\n',
      "src/lib.rs": `${lib(1, 1)}#[test]\nfn old() { panic!() }\n`,
      "tests/small.rs": "#[test]\nfn small() { assert!(m::a() < 3); }\n",
    }, [cargo!]);
    const change = (answer) => ({ "src/lib.rs": `${lib(answer, answer)}#[test]\nfn old() { panic!() }\n` });
    assert.partialDeepStrictEqual(await prove("cargo test --offline", change(2)), {
      verdict: "proven",
      failToPass: ["m > inline"],
      oldFailures: ["m > old"],
      changedExpectations: ["m > inline"],
    });
    assert.deepEqual((await prove("cargo test --offline", change(3))).newlyFailing, ["tests/small.rs > small"]);
    const module = { "src/lib.rs": `mod new;\n${lib(1, 1)}#[test]\nfn old() { panic!() }\n`, "src/new.rs": lib(7, 7) };
    assert.partialDeepStrictEqual(await prove("cargo test --offline", module), {
      verdict: "proven",
      redKind: "import",
      failToPass: ["m > new::inline"],
    });
  },
  { ignore: !cargo },
);
