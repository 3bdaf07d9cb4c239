import assert from "node:assert/strict";
import {
  changesOnlyProse,
  compareInlineTests,
  graftInlineTests,
  isProse,
  splitInlineTests,
  testModuleFiles,
} from "../../src/manifestation/syntax/mod.ts";

const squeezed = (text: string) => text.replace(/\s+/g, " ").trim();

Deno.test("comments, docstrings and layout are prose", async () => {
  for (
    const [path, before, after] of [
      ["a.js", "f(a,b) // one\n", "/** two */\nf(\n  a, b\n)\n"],
      ["a.tsx", "const a = <b>{x}</b>;", "// c\nconst a = <b>{ x /* d */ }</b>;"],
      ["a.py", "def f():\n    return 1\n", '"""M."""\n\ndef f():\n    """Doc."""\n    return 1  # one\n    # end\n'],
      ["a.py", "x = '''a\nb'''\n", "\uFEFFx = '''a\r\nb'''\r\n"],
      ["a.go", "package a\nfunc F() {}\n", "// Package a.\npackage a\n\n// F does.\nfunc F() {\n}\n"],
      ["a.rs", "fn f() {}", "//! M\n/// F\nfn f() { /* none */ }"],
      ["README.md", "a", undefined],
    ] as const
  ) assert.ok(await changesOnlyProse({ path, before, after }), `${path}: ${after}`);
});

Deno.test("strings, indentation, directives and unknown languages are code", async () => {
  for (
    const [path, before, after] of [
      ["a.js", 'f("a // b")', 'f("a // c")'],
      ["a.js", "f(`a b`)", "f(`a  b`)"],
      ["a.js", "function f() { return 1 }", "function f() { return\n1 }"],
      ["a.ts", "a + b", "a - b"],
      ["a.py", "if a:\n    b()\n    c()\n", "if a:\n    b()\nc()\n"],
      ["a.py", "#!/bin/a\n", "#!/bin/b\n"],
      ["a.py", 'f"{a()}"\n', 'f"{b()}"\n'],
      ["a.go", "package a\n", "//go:build linux\n\npackage a\n"],
      ["a.go", 'package a\n// int a;\nimport "C"\n', 'package a\n// int b;\nimport "C"\n'],
      ["a.rs", "fn f() { m!(a + b) }", "fn f() { m!(a * b) }"],
      ["a.rb", "a # b", "a # c"],
      ["__init__.py", undefined, ""],
    ] as const
  ) assert.ok(!await changesOnlyProse({ path, before, after }), `${path}: ${after}`);
  assert.deepEqual(["LICENSE-MIT", "docs/a.png", "docs/requirements.txt", "src/history.js"].filter(isProse), [
    "LICENSE-MIT",
    "docs/a.png",
  ]);
});

Deno.test("Rust's tests are found by their attributes, at any depth", async () => {
  const source = [
    'const A: &str = "#[cfg(test)] mod x {";',
    "#[cfg(not(test))] fn b() {}",
    "#[cfg(any(test, unix))] fn c() {}",
    '#[cfg(feature = "test")] fn d() {}',
    "#[cfg(all(unix, not(test)))] fn e() {}",
  ].join(" ");
  const tests = [
    '/// Doc.\n#[cfg(test)]\nmod tests { fn t() { "}"; } }',
    '#[cfg(all(not(miri), test, feature = "a"))] use a::b;',
    "#[tokio::test] async fn u() {}",
    "proptest! { #[test] fn p() {} }",
  ].join("\n");
  const split = await splitInlineTests(`${source}\nmod inner {\n${tests}\n}`);
  assert.equal(squeezed(split.source), `${source} mod inner { }`);
  assert.equal(split.tests, tests);
  assert.equal((await splitInlineTests("#![cfg(test)]\nfn helper() {}")).source, "");
});

Deno.test("a weakened inline test is a change to the tests alone", async () => {
  const file = (value: number, expected: number) =>
    `fn a() -> u8 { ${value} }\n#[cfg(test)] mod t { #[test] fn t() { assert_eq!(a(), ${expected}); } }`;
  const compare = (after: string) => compareInlineTests({ path: "a.rs", before: file(1, 2), after });
  assert.deepEqual(await compare(file(1, 1)), { testsChanged: true, sourceChanged: false });
  assert.deepEqual(await compare(file(2, 2)), { testsChanged: false, sourceChanged: true });
  assert.deepEqual(await compare(`// c\n${file(1, 2)}\n`), { testsChanged: false, sourceChanged: false });
});

Deno.test("grafted tests keep their module and their order", async () => {
  const grafted = await graftInlineTests({
    source: "/// A.\nmod a { fn old() {} #[test] fn gone() {} }\n#[cfg(test)] mod tests {} // end",
    tests: "#[cfg(test)] #[macro_use] mod m;\nmod a { fn new() {} #[test] fn t() {} }\n" +
      "mod b { fn f() {} #[test] fn u() {} }",
  });
  assert.equal(
    squeezed(grafted),
    "#[cfg(test)] #[macro_use] mod m; /// A. mod a { fn old() {} #[test] fn t() {} } // end mod b { #[test] fn u() {} }",
  );
  assert.match(grafted, /\/\/ end\n/);
});

Deno.test("a test module in a file of its own is found", async () => {
  const text = '#[cfg(test)] mod checks;\nmod other;\n#[cfg(test)]\n#[path = "x.rs"]\nmod y;\n#[cfg(test)] mod z {}';
  assert.deepEqual(await testModuleFiles("src/a.rs", text), ["src/a/checks.rs", "src/a/checks/", "src/x.rs"]);
  assert.deepEqual(await testModuleFiles("src/lib.rs", text), ["src/checks.rs", "src/checks/", "src/x.rs"]);
});
