import assert from "node:assert/strict";
import * as fc from "fast-check";
import { findHardCoded } from "../../src/manifestation/probes/hard_coded.ts";
import { planProbes } from "../../src/manifestation/probes/plan.ts";
import { narrowCommand } from "../../src/manifestation/probes/relevant_tests.ts";

const targets = (probes) => probes.map(({ target }) => `${target.probe} ${target.line} ${target.name ?? "-"}`);

Deno.test("each added function gets a default body, and each other hunk is undone alone", async () => {
  const before = "import os\n\nLIMIT = 1\n\ndef old(a):\n    return a\n";
  const added =
    '@cache\ndef new(a):\n    """Doc."""\n    def inner(): return 1\n    return a\nclass A:\n    def m(self): return 2\n';
  const after = `import re\n\nLIMIT = 2\n\ndef old(a):\n    return -a\n${added}# end\n`;
  const probes = await planProbes({ path: "a.py", before, after });
  assert.deepEqual(targets(probes), ["default_body 8 new", "default_body 13 A.m", "undo_hunk 3 -", "undo_hunk 6 old"]);
  assert.deepEqual(probes.map(({ text }) => text), [
    after.replace("    def inner", "    return\n    def inner"),
    after.replace("return 2", "return; return 2"),
    after.replace("LIMIT = 2", "LIMIT = 1"),
    after.replace("-a", "a"),
  ]);
});

Deno.test("functions are found under each way of naming them", async () => {
  for (
    const [path, after, names] of [
      [
        "a.ts",
        "export const f: F = (x) => x;\nclass A { get b() { return 1 }\n c = () => {}; }\nexports.d = function () {};\nuse(() => 1);",
        "f A.b A.c exports.d",
      ],
      ["a.jsx", "export default () => <b />;\nconst o = { m() {}, n: async () => {} };", "default m n"],
      [
        "a.go",
        "package a\nfunc (c *Cart[T]) Total() (n int) { return 1 }\nfunc New() (*Cart, error) { return nil, nil }",
        "Cart.Total New",
      ],
      ["a.py", "def empty(): ...\nclass P(Protocol):\n  def declared(self): ...\n", "empty"],
      ["a.rs", "impl<T> Display for A<T> { fn fmt(&self) {} }\ntrait T { fn bare(); }\n#[test] fn t() {}", "A.fmt"],
    ]
  ) {
    const probes = await planProbes({ path, before: undefined, after });
    assert.equal(probes.map(({ target }) => target.name).join(" "), names);
  }
});

Deno.test("Go's default values fit the result list", async () => {
  const after = "package a\nfunc A(x int) {}\nfunc B() []T {}\nfunc C() (int, error) {}\nfunc (r R) D() (n int) {}\n";
  const probes = await planProbes({ path: "a.go", before: "package a\n", after });
  assert.deepEqual(probes.map(({ text }) => text.match(/return (.*) };/)[1]), [
    "",
    "*new([]T)",
    "*new(int), *new(error)",
    "",
  ]);
});

Deno.test("inline tests and line endings make no hunk, and other languages have hunks alone", async () => {
  const file = (value, tests) => `fn a() -> u8 {\n    ${value}\n}\n\n#[cfg(test)]\nmod tests {\n${tests}}\n`;
  const after = file(2, "    #[test]\n    fn t() {}\n").replaceAll("\n", "\r\n");
  const probes = await planProbes({ path: "a.rs", before: file(1, ""), after });
  assert.deepEqual(targets(probes), ["undo_hunk 2 a"]);
  assert.equal(probes[0].text, after.replace("2\r", "1"));
  const ruby = await planProbes({ path: "a.rb", before: "a\nb\nc\nd", after: "x\nb\nd\ndef f; end" });
  assert.deepEqual(targets(ruby), ["undo_hunk 1 -", "undo_hunk 2 -", "undo_hunk 4 -"]);
});

Deno.test("white space is probed where it has a meaning", async () => {
  const before = 'def f(a):\n    if a:\n        g()\n        h()\n    i()\n    j(1,2)\n    k()\n    return ","\n';
  const after = before.replace("    h()", "h()").replace("1,2", "1, 2").replace('","', '", "');
  assert.deepEqual(targets(await planProbes({ path: "a.py", before, after })), ["undo_hunk 4 f", "undo_hunk 8 f"]);
});

Deno.test("undoing hunk after hunk gives the old lines back", async () => {
  const text = fc.array(fc.constantFrom("a", "b", "c", "")).map((lines) => lines.join("\n"));
  const words = (text) => text.split("\n").filter(Boolean);
  await fc.assert(
    fc.asyncProperty(text, text, async (before, after) => {
      for (let probes; (probes = await planProbes({ path: "a.txt", before, after })).length > 0;) {
        after = probes[0].text;
      }
      assert.deepEqual(words(after), words(before));
    }),
    { seed: 1 },
  );
});

Deno.test("an answer is hard-coded when the source holds a test's inputs and its expected value", async () => {
  const found = async (path, source, test) => {
    const change = (after) => ({ path, before: undefined, after });
    return (await findHardCoded([change(source)], test ? [change(test)] : [])).map(({ name, values }) =>
      `${name} ${values}`
    );
  };
  const table = "def mul(a, b):\n    return {(2, 3): 6, (4, 5): 20}[a, b]\n";
  assert.deepEqual(await found("a.py", table, "got = calc.mul(2, 3)\nassert got == 6\n"), ["mul 2,3,6"]);
  assert.deepEqual(await found("a.py", table, '@mark.parametrize("a,b,c", [(4, 5, 20)])\ndef t(): pass\n'), [
    "mul 4,5,20",
  ]);
  assert.deepEqual(await found("a.py", table, "self.assertEqual(6, mul(2, 3))\n"), ["mul 2,3,6"]);
  assert.deepEqual(await found("a.py", table, "want = 20\nassert mul(4, 5) == want\n"), ["mul 4,5,20"]);
  assert.deepEqual(await found("a.py", table, "assert mul(2, 3) == 7\nassert mul(2, 9) == 6\n"), []);
  assert.deepEqual(
    await found(
      "a.js",
      "const slug = (s) => s === 'A b' ? 'a-b' : s;",
      'it("x", () => equal(slug("A b"), "a-b", "why"));',
    ),
    ['slug "A b","a-b"'],
  );
  assert.deepEqual(
    await found("a.go", "func F(a int) int { if a == 0 { return 1 }; return a }", "func T() { eq(F(0), 1) }"),
    [],
  );
  const test = "#[test] fn t() { assert_eq!(f(7), 49); }";
  assert.deepEqual(await found("a.rs", `fn f(a: u8) -> u8 { if a == 7 { 49 } else { 0 } }\n${test}`), ["f 7,49"]);
  assert.deepEqual(await found("a.rs", `fn f(a: u8) -> u8 { a * a }\n${test}`), []);
});

Deno.test("a command that runs a whole suite is narrowed to the changed tests", () => {
  const tests = ["a b.test.ts", "tests/test_a.py", "tests/data.json", "db/a_test.go", "db/b_test.go", "../c.test.js"];
  const narrowed = ["npm test", "python3 -m pytest -q", "go test -race ./...", "pytest tests/unit", "make test"];
  assert.deepEqual(narrowed.map((command) => narrowCommand(command, tests)), [
    "npm test -- './a b.test.ts'",
    "python3 -m pytest -q ./tests/test_a.py",
    "go test -race ./db",
    undefined,
    undefined,
  ]);
});
