import { answerControl } from "../../src/manifestation/agents/claude_permissions.ts";
import { draftProblems, hidesFailure } from "../../src/manifestation/design/plan_rules.ts";
import { changedRunnerConfig, isRunnerConfig } from "../../src/manifestation/proof/runner_config.ts";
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
