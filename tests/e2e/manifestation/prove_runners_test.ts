// Every verdict with each real test runner, whose command prove has to find.
import { delimiter, dirname, join } from "node:path";
import { assert } from "../../support/assert.ts";
import { CACHE } from "../../support/build.ts";
import { cargoProgram, goProgram, node22, pytestProgram, vitestModules } from "../../support/outside_tools.ts";
import { outsideTool, projectTest } from "../../support/project.ts";

/** Spells functions of `a` and `b`, and tests of the form `[name, call, expected?]`, in one language. */
interface Runner {
  program: () => Promise<string>;
  command: string;
  files(functions: [string, string][], tests: [string, string, number?][]): Record<string, string>;
  /** Makes the tests need a package that is not installed. */
  missing: Record<string, string>;
}

const lines = (items, write) => items.map(write).join("\n") + "\n";

const javascript = (script, runner) => (functions, tests) => ({
  "package.json": JSON.stringify({ type: "module", scripts: { test: script } }),
  "calc.js": lines(functions, ([name, body]) => `export function ${name}(a, b) {\n  return ${body};\n}`),
  "calc.test.js": `import assert from "node:assert";\nimport { test } from "${runner}";\n` +
    `import { ${[...new Set(tests.map(([, call]) => call.split("(")[0]))]} } from "./calc.js";\n` +
    lines(
      tests,
      ([name, call, expected]) =>
        `test("${name}", () => {\n  ${expected ? `assert.equal(${call}, ${expected})` : call};\n});`,
    ),
});

const CARGO_TOML = '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n[lib]\ndoctest = false\n';

const RUNNERS: Record<string, Runner> = {
  "node:test": {
    program: node22,
    command: "npm test",
    files: javascript("node --test", "node:test"),
    missing: { "calc.test.js": 'import "not-installed";\n' },
  },
  Vitest: {
    program: node22,
    command: "npm test",
    files: javascript("vitest run", "vitest"),
    missing: { "calc.test.js": 'import "not-installed";\n' },
  },
  pytest: {
    program: pytestProgram,
    command: "python3 -m pytest",
    files: (functions, tests) => ({
      "calc.py": lines(functions, ([name, body]) => `def ${name}(a, b):\n    return ${body}\n`),
      "tests/test_calc.py": `from calc import ${[...new Set(tests.map(([, call]) => call.split("(")[0]))]}\n` +
        lines(
          tests,
          ([name, call, expected]) => `def test_${name}():\n    ${expected ? `assert ${call} == ${expected}` : call}`,
        ),
    }),
    missing: { "tests/conftest.py": "import not_installed\n" },
  },
  go: {
    program: goProgram,
    command: "go test ./...",
    files: (functions, tests) => ({
      "go.mod": "module example.invalid/calc\n\ngo 1.21\n",
      "calc.go": "package calc\n" +
        lines(functions, ([name, body]) => `func ${name}(a, b int) int {\n\treturn ${body}\n}`),
      "calc_test.go": 'package calc\nimport "testing"\n' +
        lines(
          tests,
          ([name, call, expected]) =>
            `func Test_${name}(t *testing.T) {\n\t${expected ? `if ${call} != ${expected} { t.Fail() }` : call}\n}`,
        ),
    }),
    missing: { "more_test.go": 'package calc\nimport _ "example.invalid/not-installed"\n' },
  },
  cargo: {
    program: cargoProgram,
    command: "cargo test --no-fail-fast",
    files: (functions, tests) => ({
      "Cargo.toml": CARGO_TOML,
      "src/lib.rs": lines(functions, ([name, body]) => `pub fn ${name}(a: i32, b: i32) -> i32 {\n    ${body}\n}`) +
        "#[cfg(test)]\nmod tests {\nuse super::*;\n" +
        lines(
          tests,
          ([name, call, expected]) =>
            `#[test]\nfn ${name}() {\n    ${expected ? `assert_eq!(${call}, ${expected})` : call};\n}`,
        ) +
        "}\n",
    }),
    missing: { "Cargo.toml": `${CARGO_TOML}[dependencies]\nnot-installed = "1"\n` },
  },
};

const ADD = ["add", "a + b"], SUB = ["sub", "a + b"], FIXED_SUB = ["sub", "a - b"], BROKEN_ADD = ["add", "a * b"];
const ADDS = ["adds", "add(2, 3)", 5], SUBTRACTS = ["subtracts", "sub(7, 3)", 4];

for (const [label, runner] of Object.entries(RUNNERS)) {
  const program = await outsideTool(label, runner.program);

  projectTest(`prove gives each verdict with ${label}`, async (project) => {
    const env = {
      PATH: [dirname(program), project.env.PATH].join(delimiter),
      GOCACHE: join(CACHE, "go-build"),
      GOPROXY: "off",
      CARGO_NET_OFFLINE: "true",
      CGO_ENABLED: "0",
      // Every probe is counted below, however slowly a cold cache compiles.
      MANIFESTATION_PROBE_BUDGET_S: "600",
    };
    const write = (files) => Object.entries(files).forEach(([path, text]) => project.write(path, text));
    const prove = async (files, verdict, code) => {
      write(files);
      const ran = await project.run("manifestation", ["prove", "--json"], { env });
      const { data } = JSON.parse(ran.stdout);
      assert.deepEqual([data?.verdict, ran.code, data?.command], [verdict, code, runner.command], ran.stdout);
      return data;
    };
    const assertNames = (names, name) => assert.deepEqual(names.map((full) => full.includes(name)), [true], `${names}`);
    const commit = async (files) => {
      write(files);
      await project.git("add", ".");
      await project.git("commit", "--quiet", "--message", "Work");
    };
    if (label === "Vitest") await project.exec(["cp", "-a", await vitestModules(), "node_modules"]);
    await project.git("init", "--quiet");
    await commit({ ...runner.files([ADD, SUB], [ADDS]), ".gitignore": "node_modules\ntarget\nCargo.lock\n" });

    await prove(runner.files([ADD, SUB], [ADDS, ["again", "add(1, 1)", 2]]), "unchanged", 0);
    await prove(runner.files([ADD, FIXED_SUB], [ADDS]), "unproven", 1);

    const failing = await prove(runner.files([BROKEN_ADD, FIXED_SUB], [ADDS, SUBTRACTS]), "failing", 1);
    assertNames(failing.failing, "adds");
    const weakened = await prove(runner.files([BROKEN_ADD, FIXED_SUB], [SUBTRACTS]), "weakened", 1);
    assertNames(weakened.weakened, "adds");

    const proven = await prove(runner.files([ADD, FIXED_SUB, ["mul", "a * b"]], [ADDS, SUBTRACTS]), "proven", 0);
    assertNames(proven.fail_to_pass, "subtracts");
    assert.deepEqual(proven.untested.map(({ name, probe }) => [name, probe]), [["mul", "default_body"]]);
    assert.deepEqual(proven.probes, { noticed: 1, unnoticed: 1, not_compiled: 0, not_tried: 0 });

    const vacuous = await prove(
      runner.files([ADD, SUB, ["mul", "a * b"]], [ADDS, ["calls", "mul(2, 3)"]]),
      "unproven",
      1,
    );
    assert.equal(vacuous.proves, "nothing");

    if (label === "cargo") {
      const withoutDefault = (body) => ({
        "src/lib.rs": runner.files([ADD, SUB], [ADDS])["src/lib.rs"] +
          `pub struct Id(pub u8);\npub fn id() -> Id { Id(7) }\n#[test]\nfn ids() { ${body} }\n`,
      });
      await prove(withoutDefault("let _ = id;"), "unproven", 1);
      await prove(withoutDefault("assert_eq!(id().0, 7);"), "proven", 0);
    }

    const { missing } = runner;
    await commit({ ...runner.files([ADD, SUB], [ADDS]), ...missing });
    await prove({ ...runner.files([ADD, FIXED_SUB], [ADDS, SUBTRACTS]), ...missing }, "inconclusive", 3);
  }, { ignore: !program });
}
