import { cpSync } from "node:fs";
import { join } from "node:path";
import { Decisions } from "../../src/decision_state/mod.ts";
import { assert } from "../support/assert.ts";
import { idsOf, toolsIn, warningsOf } from "../support/decision_state.ts";
import { FIXTURES, projectTest } from "../support/project.ts";

const RULE = { title: "Three retries", decision: "Retry three times" };

function move(project, from, to, extra = "") {
  project.write(to, project.read(from) + extra);
  Deno.removeSync(project.path(from));
}

const recordOf = async (project, id) => (await toolsIn(project).data("search_state", { id })).record;
const check = (project) => new Decisions(project.root).check();

projectTest("reconfirming clears the marks of one decision, until its sources change again", async (project) => {
  for (const name of ["whole.py", "quoted.py", "gone.py"]) project.write(name, `${name}\nretries = 3\n`);
  const tools = toolsIn(project);
  const sources = ["whole.py", { path: "quoted.py", excerpt: "retries = 3" }, "gone.py"];
  const { id, evidence_id } = await tools.data("record_decision", { ...RULE, evidence_context: { sources } });
  const other = await tools.data("record_decision", { title: "Other", decision: "Too", evidence_ids: evidence_id });
  project.write("whole.py", "more");
  project.write("quoted.py", "retries = 30");
  Deno.removeSync(project.path("gone.py"));
  assert.equal((await recordOf(project, id)).stale.length, 3);

  const reply = await tools.data("revise_decision", { id, reconfirm: true });
  assert.match(warningsOf(reply), /quoted.py has lost its excerpt[^]*gone.py is gone/);
  assert.equal((await recordOf(project, id)).stale, undefined);
  assert.equal((await tools.data("revise_decision", { id, reconfirm: true })).revision_id, null);
  assert.deepEqual([(await recordOf(project, other.id)).stale.length, (await check(project)).stale.length], [3, 3]);

  await tools.data("revise_decision", { id: other.id, status: "deprecated" });
  assert.deepEqual([(await recordOf(project, other.id)).stale, (await check(project)).stale], [undefined, []]);
  project.write("whole.py", "more still");
  assert.deepEqual((await check(project)).stale, [{ id: evidence_id, path: "whole.py", reason: "changed" }]);
});

projectTest("evidence and files follow a move, by hash or by excerpt", async (project) => {
  project.write("src/pay.py", "pence = True\n");
  project.write("src/net.js", "export const RETRIES = 3;\n");
  project.write(".gitignore", "/build/\n");
  const tools = toolsIn(project);
  const { id } = await tools.data("record_decision", {
    ...RULE,
    files: ["src/pay.py", "src/net.js"],
    evidence_context: { sources: [{ path: "src/net.js", excerpt: "RETRIES = 3" }] },
  });
  move(project, "src/pay.py", "lib/money.py");
  move(project, "src/net.js", "lib/net.ts", "// typed\n");
  // Copies that git would not track are no candidates.
  for (const copy of ["build", "node_modules/x", "trees/job"]) project.write(`${copy}/money.py`, "pence = True\n");
  project.write("trees/job/.git", "gitdir: elsewhere");

  const governing = async (files) => idsOf((await tools.data("get_task_context", { task: "x", files })).matches);
  assert.deepEqual(
    [await governing("lib/money.py"), await governing("lib/net.ts"), await governing("build/money.py")],
    [[id], [id], []],
  );
  const { stale, moved } = await recordOf(project, id);
  assert.deepEqual([stale, moved], [undefined, [{ from: "src/net.js", to: "lib/net.ts" }]]);
  assert.deepEqual((await check(project)).findings.map(({ kind }) => kind), ["moved", "moved", "moved"]);

  await tools.data("revise_decision", { id, reconfirm: true });
  project.write("lib/money.py", "rewritten");
  assert.deepEqual([await governing("lib/money.py"), (await check(project)).findings], [[id], undefined]);
});

projectTest("a file with two likenesses is missing, and files that match nothing are reported", async (project) => {
  for (const name of ["a.py", "b.py", "c.py"]) project.write(name, "same = 1\n");
  project.write("short.py", "x = 1\n");
  project.write("other.py", "y = 2; x = 1\n");
  const { id } = await toolsIn(project).data("record_decision", {
    ...RULE,
    files: ["a.py", "*.py", "*.sql", "db/"],
    evidence_context: { sources: ["a.py", { path: "short.py", excerpt: "x = 1" }] },
  });
  for (const name of ["a.py", "short.py"]) Deno.removeSync(project.path(name));
  assert.deepEqual((await recordOf(project, id)).stale.map(({ reason }) => reason), ["missing", "missing"]);
  assert.deepEqual((await check(project)).findings.map(({ kind, path }) => `${kind} ${path}`), [
    "unmatched a.py",
    "unmatched *.sql",
    "unmatched db/",
  ]);
});

projectTest("a record that release 0.1.0 imported, with no hash, is stale once its file changes", async (project) => {
  cpSync(join(FIXTURES, "decision_state", "format_1"), project.root, { recursive: true });
  const [path, id] = ["adr/0001-heights.md", "dec-adr-0001-heights-qj3q27"];
  const text = project.read(path);
  project.write(path, text.replaceAll("\n", "\r\n"));
  assert.equal((await recordOf(project, id)).stale, undefined);
  for (
    const edited of [
      text.replace(/accepted/i, "Rejected"),
      `${text}\nExcept in Liberia.\n`,
      `---\nstatus: rejected\n---\n${text}`,
    ]
  ) {
    project.write(path, edited);
    assert.deepEqual((await recordOf(project, id)).stale, [{ path, reason: "changed" }]);
  }
});

projectTest("a file that changes both name and extension is followed within its folder", async (project) => {
  project.write("ci/build.yml", "jobs: 4\n");
  const tools = toolsIn(project);
  const { id } = await tools.data("record_decision", { ...RULE, evidence_context: { sources: "ci/build.yml" } });
  move(project, "ci/build.yml", "ci/pipeline.yaml");
  assert.deepEqual((await recordOf(project, id)).moved, [{ from: "ci/build.yml", to: "ci/pipeline.yaml" }]);
});
