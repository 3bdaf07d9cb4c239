import { which } from "../../../src/shared/process/which.ts";
import { assert } from "../../support/assert.ts";
import { approved, assertTidy, filesOf, plan, task, workspaceFiles } from "../../support/manifestation.ts";
import { outsideTool, projectTest } from "../../support/project.ts";
import { AGREEABLE } from "../../support/scripted_agent.ts";

const node = await outsideTool("Node", () => which("node"));
const python = await outsideTool("Python", () => which("python3"));

const nodeTest = (name: string, check: string) =>
  `const { test } = require("node:test");\nconst assert = require("node:assert");\n` +
  `const { ${name} } = require("../src/${name}.js");\ntest("${name} works", () => assert.equal(${check}));\n`;

projectTest("a node:test repository with an ignored node_modules goes from brief to DONE", async (project) => {
  const nodeTask = (id: string) =>
    task(id, { test_files: [`test/${id}.test.js`], test_command: `node --test test/${id}.test.js` });
  const { call, branch, folder, agent } = await approved(project, {
    ...AGREEABLE,
    ...plan([nodeTask("add"), nodeTask("pad")], { quality_commands: ["node --check src/*.js"] }),
    "tester:add": { write: { "test/add.test.js": nodeTest("add", "add(2, 3), 5") } },
    "implementer:add": { write: { "src/add.js": "exports.add = (a, b) => a + b;\n" } },
    "tester:pad": { write: { "test/pad.test.js": nodeTest("pad", 'pad("a"), " a"') } },
    "implementer:pad": { write: { "src/pad.js": 'exports.pad = require("padder");\n' } },
  }, {
    files: {
      ".gitignore": "node_modules/\n",
      "src/old.js": "",
      "node_modules/padder/index.js": "module.exports = (s) => ` ${s}`;\n",
    },
  });
  const base = await project.git("rev-parse", "HEAD");

  const run = await call("run");
  assert.deepEqual(
    [run.stopped, run.phase, run.agent_calls, run.cost_usd],
    ["done", "DONE", 7, null],
    JSON.stringify(run),
  );
  const [add, pad] = run.tasks;
  assert.partialDeepStrictEqual(add, { status: "DONE", attempts: 1, findings: [] });
  assert.partialDeepStrictEqual(add.proof, {
    base,
    red_exit_code: 1,
    green_exit_code: 0,
    red_kind: "import",
    green_counts: { total: 1, passed: 1, failed: 0, skipped: 0 },
    replay: "confirmed",
  });
  assert.partialDeepStrictEqual(pad.proof, { base: add.proof.green, replay: "confirmed" });
  assert.deepEqual(await filesOf(project, add.proof.red), ["test/add.test.js"]);
  assert.deepEqual(await filesOf(project, add.proof.green), ["src/add.js"]);
  assert.equal(
    await project.git("rev-parse", `${branch}~1`, branch, "HEAD"),
    [pad.proof.red, pad.proof.green, base].join("\n"),
  );
  assert.equal(await project.git("branch", "--show-current"), "main");
  assert.match(
    await project.git("log", "-1", "--format=%(trailers)", branch),
    /Project: .*\n.*Task: pad\n.*Step: implementation/,
  );
  await assertTidy(project);
  assert.deepEqual(await workspaceFiles(project), []);
  assert.match(add.proof.fail_to_pass.join(), /add works/);

  assert.match(project.read(`${folder}/report.md`), new RegExp(`Behaviour.*add \\(\`${add.proof.red.slice(0, 12)}`));
  const types = project.readJsonLines(`${folder}/events.jsonl`).map(({ type }) => type);
  assert.equal(types.filter((type) => type === "agent.call").length, agent.calls().length);
  for (const type of ["command.run", "commit.made", "review.judged", "task.done", "project.done"]) {
    assert.ok(types.includes(type), type);
  }
  assert.match(
    agent.calls("reviewer")[0].prompt,
    /It does what the brief says[^]*\+exports\.add[^]*Cannot find module[^]*add works/,
  );
  assert.match((await call("status", { task_id: "add" })).task.red_output, /Cannot find module/);
  await project.git("merge", "-q", branch);
  await project.git("branch", "-d", branch);
  assert.partialDeepStrictEqual(await call("run"), { stopped: "done", agent_calls: 0 });
  assert.equal(await project.git("branch", "--format=%(refname:short)"), "main");
}, { ignore: !node });

projectTest("a Python unittest repository goes from brief to DONE", async (project) => {
  const { call } = await approved(project, {
    ...AGREEABLE,
    ...plan([task("add", { test_files: ["tests/test_add.py"], test_command: "python3 -m unittest tests.test_add" })]),
    "tester:add": {
      write: {
        "tests/test_add.py": "import unittest\nfrom sums import add\n\nclass Add(unittest.TestCase):\n" +
          "    def test_add(self):\n        self.assertEqual(add(2, 3), 5)\n",
        "tests/__pycache__/test_add.cpython-311.pyc": "left by the tester's own run",
      },
    },
    "implementer:add": { write: { "sums.py": "def add(a, b):\n    return a + b\n" } },
  }, { files: { "sums.py": "def add(a, b):\n    return a - b\n", "tests/__init__.py": "" } });

  const { stopped, tasks: [{ proof }] } = await call("run");
  assert.equal(stopped, "done");
  assert.partialDeepStrictEqual(proof, {
    red_kind: "assertion",
    red_counts: { failed: 1 },
    green_counts: { passed: 1 },
    replay: "confirmed",
  });
  assert.deepEqual([await filesOf(project, proof.red), await filesOf(project, proof.green)], [["tests/test_add.py"], [
    "sums.py",
  ]]);
  await assertTidy(project);
}, { ignore: !python });

projectTest("tests that show only that a name exists go back to the tester", async (project) => {
  const source = "exports.add = (a, b) => a + b;\n";
  const { call, agent } = await approved(project, {
    ...plan([task("add", { test_files: ["test/add.test.js"], test_command: "node --test test/add.test.js" })]),
    "tester:add": ["typeof add, 'function'", "add(2, 3), 5"].map((check) => (
      { write: { "test/add.test.js": nodeTest("add", check) } }
    )),
    "implementer:add": { write: { "src/add.js": `${source}exports.unused = function (a) {\n  return a * 7;\n};\n` } },
  });
  const { stopped, tasks: [add], warnings } = await call("run");
  assert.deepEqual([stopped, agent.calls().slice(1).map(({ role }) => role[0]).join("")], ["done", "titr"]);
  assert.match(add.findings[0], /Unproven/);
  assert.partialDeepStrictEqual(add.proof.untested, [{ file: "src/add.js", line: 2 }]);
  for (const text of [agent.calls("reviewer")[0].prompt, JSON.stringify(warnings)]) {
    assert.match(text, /src\/add\.js:2/);
  }
}, { ignore: !node });
