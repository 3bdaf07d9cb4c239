// What prove does around the proof engine: revisions, options, output and its workspace.
import { delimiter, dirname } from "node:path";
import { parse } from "yaml";
import { assert } from "../../support/assert.ts";
import { ROOT } from "../../support/build.ts";
import { condaProgram, node22 } from "../../support/outside_tools.ts";
import { eventually, outsideTool, projectTest } from "../../support/project.ts";

const node = await outsideTool("Node", node22);
const actionlint = await outsideTool("actionlint", () => condaProgram("actionlint", "1.7.12"));

const source = (sub, more = "") =>
  `export function add(a, b) {\n  return a + b;\n}\n\nexport function sub(a, b) {\n  return ${sub};\n}\n${more}`;
const tests = (...cases) =>
  'import assert from "node:assert";\nimport { test } from "node:test";\nimport * as calc from "./calc.mjs";\n' +
  cases.map(([name, call, expected]) =>
    `test(${JSON.stringify(name)}, () => assert.equal(calc.${call}, ${expected}));\n`
  ).join("");
const ADDS = ["adds", "add(2, 3)", 5], SUBTRACTS = ["subtracts", "sub(7, 3)", 4];

/** A test in a repository whose `sub` adds. Its body gets a function that runs `prove --json`. */
function proveTest(name, body) {
  projectTest(name, async (project) => {
    project.env.PATH = [dirname(node), project.env.PATH].join(delimiter);
    project.write("calc.mjs", source("a + b"));
    project.write("calc.test.mjs", tests(ADDS));
    await project.git("init", "--quiet");
    await commit(project);
    await body(project, async (args = [], options = {}) => {
      const { code, stdout } = await project.run("manifestation", ["prove", "--json", ...args], options);
      const { data, error } = JSON.parse(stdout);
      return { ...data, error, code };
    });
  }, { ignore: !node });
}

async function commit(project) {
  await project.git("add", "--all");
  await project.git("commit", "--quiet", "--message", "Work");
  return await project.git("rev-parse", "HEAD");
}

function fix(project, testName = "subtracts") {
  project.write("calc.mjs", source("a - b"));
  project.write("sub.test.mjs", tests([testName, "sub(7, 3)", 4]));
}

proveTest("prove takes staged, unstaged and untracked work, and leaves the checkout as it was", async (project) => {
  project.write("calc.mjs", source("a * b"));
  await project.git("add", ".");
  fix(project);
  project.write(".git/index.lock", "");
  const state = async () => (await project.exec(["sh", "-c", "find . -type f | sort | xargs cksum"])).stdout;
  const before = await state();
  const { code, stdout, stderr } = await project.run("throughline", ["prove"]);
  assert.equal(code, 0, stdout + stderr);
  assert.match(
    stdout,
    /^PROVEN: .*\n {2}change +\w{7}\.\.working tree\n {2}command +node --test\n {2}fail to pass .*subtracts\n$/,
  );
  assert.match(stderr, /Running the tests without the source change/);
  assert.equal(await state(), before);
});

proveTest("the base is where the branch left the default one, or HEAD on it", async (project, prove) => {
  const start = await project.git("rev-parse", "HEAD");
  await project.git("switch", "--quiet", "--create", "fix");
  fix(project);
  const fixed = await commit(project);
  await project.git("switch", "--quiet", "main");
  project.write("later.test.mjs", tests(["later", "add(1, 1)", 2]));
  const later = await commit(project);
  const range = async (...args) => {
    const { verdict, base, head } = await prove(args);
    return [verdict, base, head];
  };
  assert.deepEqual(await range(), ["unchanged", later, null]);
  assert.deepEqual(await range("--head", "HEAD"), ["unchanged", start, later]);
  assert.deepEqual(await range("--head", "fix", "--base", "main"), ["proven", start, fixed]);
  assert.match((await prove(["--head", start, "--base", "main"])).error.message, /already part of "main".*earlier/);
  await project.git("switch", "--quiet", "fix");
  assert.deepEqual(await range(), ["proven", start, null]);

  assert.equal((await prove(["--base", "nowhere"])).error.code, "UNKNOWN_REVISION");
  assert.equal((await project.run("manifestation", ["prove", "--base", ""])).code, 2);
  await project.git("branch", "--move", "main", "release");
  assert.match((await prove()).error.message, /Name the base with --base/);

  await project.git("clone", "--quiet", "--depth=1", "--branch=release", `file://${project.root}`, "../shallow");
  for (const args of [[], ["--base", "HEAD~1"]]) {
    const { error, code } = await prove(args, { cwd: "../shallow" });
    assert.deepEqual([error.code, code], ["SHALLOW_CLONE", 1]);
    assert.match(error.message, /git fetch --unshallow.*fetch-depth: 0/);
  }
});

proveTest("--refactor, --allow-removed and --strict change the verdict", async (project, prove) => {
  project.write("calc.mjs", source("b + a"));
  assert.equal((await prove(["--refactor"])).verdict, "unchanged");

  project.write("calc.mjs", source("a - b").replace("a + b", "a * b"));
  project.write("calc.test.mjs", tests(SUBTRACTS));
  const allowed = await prove(["--allow-removed", "adds"]);
  assert.deepEqual([allowed.verdict, allowed.code], ["proven", 0]);
  assert.deepEqual(allowed.untested, [{ file: "calc.mjs", line: 2, name: "add", probe: "undo_hunk" }]);
  const strict = await prove(["--allow-removed", "adds", "--strict"]);
  assert.deepEqual([strict.verdict, strict.code], ["unproven", 1]);
});

proveTest("short of time, probes start with the tested code and the changed tests", async (project) => {
  fix(project);
  project.write("calc.mjs", source("a - b", "export const unused = () => 1;\n"));
  project.write("benchmarks/calc.mjs", "export function sub(a, b) {\n  return a - b;\n}\n");
  const env = { MANIFESTATION_PROBE_BUDGET_S: "0.001" };
  const { stdout, stderr } = await project.run("manifestation", ["prove"], { env });
  assert.match(stderr, /Running the changed tests alone\nRunning probe 1 of 3, calc.mjs:6 \(sub\)\n$/);
  assert.match(stdout, /^PROVEN[^]*2 probes not tried/);
});

proveTest("a hard-coded answer is named, and a new constant proves only its name", async (project, prove) => {
  project.write("calc.mjs", source("a === 7 && b === 3 ? 4 : a + b"));
  project.write("calc.test.mjs", tests(ADDS, SUBTRACTS));
  const { verdict, hard_coded } = await prove();
  assert.deepEqual([verdict, hard_coded], ["proven", [{
    file: "calc.mjs",
    line: 6,
    name: "sub",
    values: ["7", "3", "4"],
  }]]);

  await project.git("checkout", "--quiet", ".");
  project.write("limit.mjs", "export const LIMIT = 5;\n");
  project.write("limit.test.mjs", `import "./limit.mjs";\n${tests(ADDS)}`);
  const { stdout, code } = await project.run("manifestation", ["prove"]);
  assert.equal(code, 0);
  assert.match(stdout, /Only the names are proved/);
});

proveTest("--test, --setup, --copy and --tests serve a project that prove cannot work out", async (project, prove) => {
  await project.git("rm", "--quiet", "calc.test.mjs");
  project.write(".gitignore", ".env.test\nready\n");
  project.write(".env.test", "WANTED=b\n");
  project.write("value.txt", "a\n");
  project.write("checks/value.sh", "true\n");
  await commit(project);
  project.write("value.txt", "b\n");
  project.write("checks/value.sh", 'test -e ready && . ./.env.test && test "$(cat value.txt)" = "$WANTED"\n');
  const asked = await prove();
  assert.deepEqual([asked.verdict, asked.code], ["inconclusive", 3]);
  assert.match(asked.reason, /--test/);

  const args = ["--test", "sh checks/value.sh", "--copy", ".env.test", "--tests", "checks/*"];
  assert.equal((await prove([...args, "--setup", "touch ready"])).verdict, "proven");
  const broken = await prove([...args, "--setup", "echo no route; false"]);
  assert.equal(broken.verdict, "inconclusive");
  assert.match(broken.reason + broken.output, /no route/);
});

proveTest("every project that the change touches is tested", async (project, prove) => {
  for (const folder of ["api", "web"]) {
    project.write(`${folder}/package.json`, "{}");
    project.write(`${folder}/calc.mjs`, source("a + b"));
    project.write(`${folder}/calc.test.mjs`, tests(ADDS));
  }
  project.write("tool/package.json", '{"scripts":{"test":"not-installed"}}');
  await commit(project);
  project.write("api/calc.mjs", source("a - b"));
  project.write("api/calc.test.mjs", tests(ADDS, SUBTRACTS));
  project.write("web/calc.mjs", source("a - b").replace("a + b", "a * b"));
  const broken = await prove();
  assert.deepEqual([broken.verdict, broken.folder, broken.also_run], ["failing", "web", ["node --test (in api)"]]);

  project.write("web/calc.mjs", source("a - b"));
  project.write("web/calc.test.mjs", tests(ADDS, SUBTRACTS));
  project.write("tool/main.js", "run();\n");
  const { verdict, fail_to_pass, untested, not_run } = await prove();
  assert.deepEqual([verdict, fail_to_pass.length, not_run], ["proven", 2, ["npm test (in tool)"]]);
  assert.deepEqual(untested.map(({ file }) => file), ["tool/main.js"]);
});

proveTest("an old test that happens to fail during a probe proves nothing", async (project, prove) => {
  const mark = JSON.stringify(project.path("../failed-once"));
  project.write(
    "flaky.test.mjs",
    `import fs from "node:fs";\n${tests()}test("flaky", () => {
      if (fs.existsSync(${mark}) || !fs.readFileSync("calc.mjs", "utf8").includes("Boolean")) return;
      fs.writeFileSync(${mark}, "");
      assert.fail();
    });`,
  );
  await commit(project);
  project.write("calc.mjs", source("a + b", "export const mul = (a, b) => a * b;\n"));
  project.write("mul.test.mjs", `import { mul } from "./calc.mjs";\n${tests()}test("calls", () => void mul(2, 3));`);
  assert.equal((await prove()).verdict, "unproven");
  assert.ok(project.exists("../failed-once"));
});

proveTest("in Markdown, a test's name stays text", async (project) => {
  const name = "`x` <img src=x> [a](b) @team";
  fix(project, name);
  const proven = await project.run("manifestation", ["prove", "--format", "markdown"]);
  assert.match(proven.stdout, /^### prove: proven\n/);
  assert.ok(proven.stdout.includes(`${name} \`\`\n`), proven.stdout);
  project.write("calc.mjs", source("a * b"));
  const failing = await project.run("manifestation", ["prove", "--format", "markdown"]);
  assert.equal(failing.code, 1);
  assert.doesNotMatch(failing.stdout.replace(/^(`{3,})text\n[^]*^\1$/m, "").replace(/`` .* ``/g, ""), /<img|@team/);
});

proveTest("prove_change answers with any verdict, and cancelling it ends the tests", async (project) => {
  project.write("calc.mjs", source("a - b"));
  const client = await project.connect("manifestation");
  const started = project.path("../started");
  client.data("prove_change", { test: `echo $$ > ${started}; sleep 600` }).catch(() => {});
  const requestId = client.lastId;
  const pid = await eventually(
    "the test command",
    () => project.exists("../started") && project.read("../started").trim(),
  );
  client.notify("notifications/cancelled", { requestId });
  const { verdict, command } = await client.data("prove_change", {});
  assert.deepEqual([verdict, command], ["unproven", "node --test"]);
  assert.doesNotMatch((await project.exec(["ps", "-o", "stat=", "-p", pid])).stdout, /[RS]/);
  assert.ok(!project.exists(".manifestation"));
});

projectTest("the manual's GitHub Actions job passes actionlint", async (project) => {
  const [, workflow] = Deno.readTextFileSync(`${ROOT}/docs/prove.md`).match(/```yaml\n([^]*?)```/);
  assert.equal(parse(workflow).jobs.prove.steps[0].with["fetch-depth"], 0);
  const { code, stdout, stderr } = await project.exec([actionlint, "-"], { input: workflow });
  assert.equal(code, 0, stdout + stderr);
}, { ignore: !actionlint });
