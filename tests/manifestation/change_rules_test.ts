import { implementerViolations, testerViolations } from "../../src/manifestation/run/change_rules.ts";
import { keepsLines } from "../../src/manifestation/text.ts";
import { assert } from "../support/assert.ts";
import { task } from "../support/manifestation.ts";

const planned = (id: string, more: object) => ({ shared_files: [], supersedes: [], ...task(id, more) });

/** What is said against one writer's change to one file. */
async function problems(find, own, path: string, before: string | undefined, after: string, more = {}) {
  const violations = await find([{ path, kind: before === undefined ? "added" : "modified" }], {
    plan: { tasks: [own], quality_commands: [], setup_command: null },
    task: own,
    done: [],
    allowed: [],
    testerPaths: own.test_files,
    atBase: () => Promise.resolve(""),
    before: () => Promise.resolve(before),
    after: () => Promise.resolve(after),
    ...more,
  });
  return violations.map(({ problem }) => problem).join();
}

Deno.test("a shared test file must keep the tester's lines, and gain no skip", async () => {
  const own = planned("a", { test_files: ["lib.py"], shared_files: ["lib.py"] });
  const edit = (after: string) => problems(implementerViolations, own, "lib.py", "assert a()", after);
  assert.match(await edit("def a(): ...\n# assert a()"), /did not keep the lines/);
  assert.match(await edit("@unittest.skip\nassert a()"), /added a skip/);
  assert.equal(await edit("def a(): return args.skip(1)\nassert a()"), "");
  assert.ok(keepsLines('x\n    "a": 1,\ny\nb', ['"a": 1', "", "b"]) && !keepsLines("b\na", ["a", "b"]));
});

Deno.test("the tests inside a Rust file are frozen, and the code around them is not", async () => {
  const file = (value: number, first = "") =>
    `fn a() -> u8 { ${value} }\n#[cfg(test)]\nmod tests {\n  #[test]\n  fn two() { ${first}assert_eq!(super::a(), 2); }\n}\n`;
  const own = planned("a", { test_files: ["src/lib.rs"] });
  const edit = (after: string, path = "src/lib.rs") => problems(implementerViolations, own, path, file(1), after);
  assert.equal(await edit(file(2)), "");
  assert.match(await edit(file(1, "return; ")), /changed the tests inside/);
  assert.match(await edit(file(1).replace("#[test]", "#[ignore] #[test]"), "src/other.rs"), /changed the tests inside/);
  assert.equal(await problems(implementerViolations, own, "src/new.rs", undefined, file(2)), "");
});

Deno.test("a wide glob opens no runner configuration, and an unlisted test stays as it is", async () => {
  const own = planned("a", { test_files: ["tests/**"], shared_files: ["src/**", "jest.config.*"] });
  const done = [planned("b", { test_files: ["spec/**"] })];
  assert.match(await problems(implementerViolations, own, "pkg/old_test.go", "a", "b"), /an earlier test/);
  for (const path of ["src/conftest.py", "spec/conftest.py"]) {
    assert.match(await problems(implementerViolations, own, path, undefined, "", { done }), /runner configuration/);
  }
  assert.match(await problems(testerViolations, own, "src/conftest.py", "a", "b"), /runner configuration/);
  for (const path of ["tests/conftest.py", "jest.config.js"]) {
    assert.equal(await problems(testerViolations, own, path, "a", "b"), "");
  }
});

Deno.test("an earlier task's test file may grow and be reformatted, but may not lose or skip a test", async () => {
  const [first, second] = ["a", "b"].map((id) => planned(id, { test_files: ["t.py"] }));
  const old = "from m import a\ndef test_a():\n    assert a('x') == 1\n";
  const edit = (now: string) => problems(testerViolations, second, "t.py", old, now, { done: [first] });
  assert.equal(await edit('from m import a, b\ndef test_a():\n    assert a(\n "x",\n) == 1\ndef test_b(): ...'), "");
  assert.match(await edit(old.replace("assert", "# assert")), /drops tests of the earlier task a/);
  assert.match(await edit(old.replace("def", "@pytest.mark.skip\ndef")), /adds a skip/);
});

Deno.test("the tester may write the snapshots of a listed test file, and the implementer may not change them", async () => {
  const own = planned("a", { test_files: ["src/a.test.js"] });
  const edit = (find, name: string) => problems(find, own, `src/__snapshots__/${name}.test.js.snap`, "old", "new");
  assert.equal(await edit(testerViolations, "a"), "");
  assert.match(await edit(testerViolations, "b"), /outside the task's test_files/);
  assert.match(await edit(implementerViolations, "a"), /an earlier test/);
});
