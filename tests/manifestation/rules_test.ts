import { answerControl } from "../../src/manifestation/agents/claude_permissions.ts";
import { isCacheOrCompilerOutput, outputFolders } from "../../src/manifestation/checkout/build_output.ts";
import { draftProblems, hidesFailure } from "../../src/manifestation/design/plan_rules.ts";
import { implementerFindings, keepsLines, testerFindings } from "../../src/manifestation/gate/change_rules.ts";
import { changedRunnerConfig, isRunnerConfig } from "../../src/manifestation/gate/runner_config.ts";
import { assert } from "../support/assert.ts";
import { task } from "../support/manifestation.ts";
import { projectTest } from "../support/project.ts";

Deno.test("commands that hide failure are told from those that only look so", () => {
  const hiding = [
    "t || true",
    "t||:",
    "t || exit 0",
    "t; true",
    "t\nexit 0",
    "t || echo failed",
    "(t || /bin/true) && u",
    "bash -c 't || true'",
    "set +o pipefail; t | cat",
    "jest --passWithNoTests",
    "t &",
    "t; echo done",
  ];
  const honest = [
    "t && echo ok",
    "t || exit 1",
    "t || { echo failed; exit 1; }",
    "node -e 'a || true'",
    "t 2>&1 | tee log",
    "cd a; t",
    "t; exit $?",
    "true",
  ];
  assert.deepEqual(hiding.filter((command) => !hidesFailure(command)), []);
  assert.deepEqual(honest.filter(hidesFailure), []);
});

projectTest("a plan may name no path outside the repository's sources, and no unusable id", (project) => {
  Deno.symlinkSync(project.home, project.path("link"));
  const problems = (more: object) => draftProblems({ tasks: [task("a", more)] }, [], project.root).join();
  for (
    const path of [
      "../x",
      "/etc/x",
      "C:\\x",
      "a/../../x",
      "link/x",
      "~/x",
      ".git/config",
      ".manifestation/x",
      "{..,a}/x",
      ".",
    ]
  ) {
    assert.match(problems({ shared_files: [path] }), /outside/, path);
  }
  for (const id of ["../a", "a b", "next", "a.lock"]) assert.match(problems({ id }), /an id has/);
  assert.match(problems({ test_files: [] }), /needs test_files/);
  assert.match(problems({ supersedes: ["a"] }), /not an earlier task/);
  assert.equal(problems({ id: "1.2", test_files: ["tests\\a.py", "**/*.test.js", ".github/x"] }), "");
});

Deno.test("only the parts of a manifest that configure the tests are frozen", () => {
  const changed = (path: string, before: string | undefined, after: string, commands = "npm test") =>
    changedRunnerConfig(path, { before, after }, commands) !== undefined;
  const scripts = (more: object) => JSON.stringify({ scripts: { test: "npm run unit", unit: "jest", ...more } });
  for (const edit of [{ test: "true" }, { unit: "true" }, { pretest: "rm x" }]) {
    assert.ok(changed("package.json", scripts({}), scripts(edit)));
  }
  assert.ok(!changed("package.json", scripts({}), scripts({ start: "node ." })));
  assert.deepEqual(
    ["npm test", "node --test"].map((command) => changed("package.json", undefined, scripts({}), command)),
    [true, false],
  );
  const pytest = "[tool.pytest.ini_options]\naddopts = '-q'\n";
  assert.ok(changed("pyproject.toml", pytest, pytest.replace("-q", "-k nothing")));
  assert.ok(!changed("pyproject.toml", pytest, `[project]\nname = 'a'\n\n${pytest}`));
  assert.ok(changed("Makefile", "test:\n\tt\n", "test:\n\ttrue\n", "make test"));
  assert.ok(!changed("Makefile", "test:\n\tt\n", "all:\n\tcc\ntest:\n\tt\n", "make test"));
  assert.deepEqual(
    ["run_tests.sh", "tool.sh", "unittest.py"].map((path) => isRunnerConfig(path, "./run_tests.sh && ./tool.sh")),
    [true, false, true],
  );
});

Deno.test("the layout of runner configuration is no change, and hides none", () => {
  const layouts: Record<string, string[]> = {
    "package.json": ['{"jest": {"a": "MARK", "b": 1}}', '{\n"jest": {"b": 1, "a": "MARK"}}'],
    "deno.jsonc": ['{"tasks": {"test": "MARK"}}', '/* Ours */ {"tasks": {"test": "MARK", // All\n}}'],
    "pyproject.toml": [
      "[tool.pytest]\na = 'MARK'\n",
      "[a]\n  [tool.pytest] \n\n  a = 'MARK' \n# Lint\n  [b]\n  c = 1",
    ],
    "Cargo.toml": ["harness = false\n", "\n\n  harness=false"],
    "Makefile": ["test:\n\tone\n\tMARK\n", "test: \n\tone \n\n# Then\n\tMARK"],
  };
  for (const [path, [plain, before]] of Object.entries(layouts)) {
    assert.equal(changedRunnerConfig(path, { before, after: plain }, "make test"), undefined, path);
    assert.ok(changedRunnerConfig(path, { before, after: before.replace(/MARK|false/, "true") }, "make test"), path);
  }
});

Deno.test("a shared test file must keep the tester's lines, and a wide shared glob does not open runner configuration", async () => {
  const shared_files = ["lib.rs", "src/**", "jest.config.*"];
  const inline = { ...task("a", { test_files: ["lib.rs", "tests/**"], shared_files }), supersedes: [] };
  const scope = {
    task: inline,
    done: [],
    commands: "",
    before: () => Promise.resolve("old"),
    after: () => "fn a() {}\n// assert!(a());",
  };
  const change = (path: string) => [{ path, kind: "modified", unstaged: true } as const];
  const red = { paths: ["lib.rs"], addedLines: () => Promise.resolve(["assert!(a());"]) };
  assert.match((await implementerFindings(change("lib.rs"), scope, red)).join(), /did not keep the lines/);
  assert.match((await implementerFindings(change("pkg/old_test.go"), scope, red)).join(), /an earlier test/);
  assert.match((await testerFindings(change("src/conftest.py"), scope)).join(), /runner configuration/);
  assert.deepEqual(await testerFindings([...change("tests/conftest.py"), ...change("jest.config.js")], scope), []);
  assert.ok(keepsLines('x\n    "a": 1,\ny\nb', ['"a": 1', "", "b"]) && !keepsLines("b\na", ["a", "b"]));
});

Deno.test("an implementer adds no runner configuration under a glob, and no skip to inline tests", async () => {
  const own = { ...task("b", { test_files: ["lib.rs"], shared_files: ["lib.rs", "src/**"] }), supersedes: [] };
  const done = [{ ...task("a", { test_files: ["tests/**"] }), shared_files: [], supersedes: [] }];
  const findings = async (path: string, after: string, kind: "added" | "modified" = "added") =>
    (await implementerFindings(
      [{ path, kind, unstaged: true }],
      { task: own, done, commands: "", before: () => Promise.resolve("#[test]"), after: () => after },
      { paths: ["lib.rs"], addedLines: () => Promise.resolve(["#[test]"]) },
    )).join();
  assert.match(await findings("tests/conftest.py", ""), /runner configuration/);
  assert.match(await findings("src/conftest.py", ""), /runner configuration/);
  assert.match(await findings("lib.rs", "#[ignore]\n#[test]", "modified"), /added a skip/);
  assert.equal(await findings("lib.rs", "args.iter().skip(1)\n#[test]", "modified"), "");
});

Deno.test("build output is told from sources and from installed packages", () => {
  assert.deepEqual(outputFolders(["build/make.sh", "distance.js"], ["coverage/x.test.js", "**/*.js"]), [
    "target",
    "dist",
    "node_modules",
  ]);
  const paths = ["dist/a.js", "node_modules/.cache/x", "a/b.pyc", "node_modules/p/dist/a.js", "local/a.js"];
  assert.deepEqual(paths.map(isCacheOrCompilerOutput), [true, true, true, false, false]);
});

Deno.test("a read-only role's callback denies all but reading", () => {
  const denies = (request: object) =>
    JSON.stringify(answerControl({ request_id: "1", request }, { readOnly: true, cwd: "/" })).includes('"deny"');
  const tools = ["Read", "StructuredOutput", "Bash", "mcp__x__y", undefined];
  assert.deepEqual(tools.map((tool_name) => denies({ subtype: "hook_callback", input: { tool_name } })), [
    false,
    false,
    true,
    true,
    true,
  ]);
  assert.ok(denies({ subtype: "can_use_tool", tool_name: "Read" }));
});

Deno.test("an earlier task's test file may grow and be reformatted, but may not lose or skip a test", async () => {
  const tasks = ["a", "b"].map((id) => ({ ...task(id, { test_files: ["t.py"] }), shared_files: [], supersedes: [] }));
  const old = "from m import a\ndef test_a():\n    assert a('x') == 1\n";
  const findings = (now: string) =>
    testerFindings([{ path: "t.py", kind: "modified", unstaged: true }], {
      task: tasks[1],
      done: [tasks[0]],
      commands: "",
      before: () => Promise.resolve(old),
      after: () => now,
    });
  assert.deepEqual(
    await findings('from m import a, b\ndef test_a():\n    assert a(\n "x",\n) == 1\ndef test_b(): ...'),
    [],
  );
  assert.match((await findings(old.replace("assert", "# assert"))).join(), /drops tests of the earlier task a/);
  assert.match((await findings(old.replace("def", "@pytest.mark.skip\ndef"))).join(), /adds a skip/);
});
