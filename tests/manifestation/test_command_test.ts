import assert from "node:assert/strict";
import { looksLikeTest } from "../../src/manifestation/proof/mod.ts";
import { findTestCommands } from "../../src/manifestation/prove/test_command.ts";

async function find(files, changed = [], { folder = "", missing = /venv/ } = {}) {
  const project = {
    files: [...Object.keys(files), ...changed],
    read: (path) => Promise.resolve(files[path] ?? ""),
    isInstalled: (program) => !missing.test(program),
  };
  const change = changed.map((path) => ({ path, kind: looksLikeTest(path) ? "test" : "source" }));
  const { required, optional } = await findTestCommands(project, change, folder);
  const lines = (commands, mark) => commands.map(({ command, folder }) => `${folder}${mark} ${command}`);
  return [...lines(required, "$"), ...lines(optional, "?")];
}

const manifest = (more = {}) => JSON.stringify({ scripts: { test: "vitest" }, ...more });

Deno.test("each kind of project has its test command", async () => {
  for (
    const [command, files, options] of [
      ["npm test", { "package.json": `\uFEFF${manifest()}` }],
      ["pnpm test", { "package.json": manifest(), "pnpm-lock.yaml": "" }],
      ["npm test", { "package.json": manifest(), "pnpm-lock.yaml": "" }, { missing: /pnpm/ }],
      ["yarn test", { "package.json": manifest({ packageManager: "yarn@4.1.0" }), "pnpm-lock.yaml": "" }],
      ["bun run test", { "package.json": manifest(), "bun.lock": "" }],
      ["bun test", { "package.json": "{}", "a.test.ts": 'import { test } from "bun:test";' }],
      ["npx --no-install jest", { "package.json": '{"devDependencies":{"jest":"1"}}' }],
      ["node --test", { "package.json": '{"scripts":{"test":"echo no test specified"}}', "test/a.js": "node:test" }],
      ["deno task test", { "deno.jsonc": '// Tasks\n{"tasks":{"test":"deno test",}}' }],
      ["deno test -A", { "deno.json": "{}" }],
      ["python3 -m pytest", { "tests/test_a.py": "def test_a(): pass" }],
      ["python3 -m pytest", { "tests/test_a.py": "TestCase", "pyproject.toml": "[tool.pytest]" }],
      [".venv/bin/python -m pytest", { "test_a.py": "" }, { missing: /^$/ }],
      ["python3 -m unittest", { "tests/test_a.py": "TestCase", "tests/__init__.py": "" }],
      ["python3 -m unittest discover -s tests", { "tests/test_a.py": "TestCase" }],
      ['python3 -m unittest discover -p "*test*.py"', { "cart_test.py": "TestCase" }],
      ['PYTHONPATH="$PWD/src:$PYTHONPATH" python3 -m pytest', { "test_a.py": "", "src/a/__init__.py": "" }],
      ["go test ./...", { "go.mod": "" }],
      ["cargo test --no-fail-fast", { "Cargo.toml": "[package]" }],
      ["cargo test --workspace --no-fail-fast", { "Cargo.toml": "[workspace]" }],
    ]
  ) assert.deepEqual(await find(files, [], options), [`$ ${command}`]);
  assert.deepEqual(await find({ Makefile: "" }, ["a.c"]), []);
});

Deno.test("among several projects, the change chooses", async () => {
  const files = { "package.json": manifest(), "api/go.mod": "", "test/fixtures/app/package.json": manifest() };
  assert.deepEqual(await find(files, ["api/db/db.go"]), ["api$ go test ./..."]);
  assert.deepEqual(await find(files, ["api/a.go", "a.test.js", "test/fixtures/app/a.js"]), [
    "$ npm test",
    "api? go test ./...",
  ]);
  assert.deepEqual(await find(files, ["api/a.go", "a.js"]), ["$ npm test", "api$ go test ./..."]);
  assert.deepEqual(await find({ "web/package.json": manifest() }, ["web/__snapshots__/a.snap"]), ["web$ npm test"]);
  assert.deepEqual(await find({ "tests/requirements.txt": "" }, ["tests/test_a.py"]), ["$ python3 -m pytest"]);
});

Deno.test("a monorepo is tested from its root, unless the user is in the package", async () => {
  const files = { "package.json": manifest({ workspaces: ["p/*"] }), "yarn.lock": "", "p/a/package.json": manifest() };
  assert.deepEqual(await find(files, ["p/a/src/x.ts"]), ["$ yarn test"]);
  assert.deepEqual(await find(files, ["p/a/src/x.ts"], { folder: "p/a/src" }), ["p/a$ yarn test"]);
});
