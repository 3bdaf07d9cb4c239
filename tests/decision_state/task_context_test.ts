import { assert } from "../support/assert.ts";
import { idsOf, putRecord, STATE, toolsIn } from "../support/decision_state.ts";
import { projectTest } from "../support/project.ts";

projectTest("a task gets the successor of its decision, with what failed and what is stale", async (project) => {
  project.write("queue.ts", "poll()");
  const tools = toolsIn(project);
  await tools.data("update_state", { append: { constraints: "No new servers", goals: "Ship in May" } });
  const old = await tools.data("record_decision", { title: "Send invoices from a cron job", decision: "Nightly" });
  await tools.data("reflect_outcome", {
    decision_id: old.id,
    outcome: "failure",
    summary: "Sent twice",
    lessons: "Make sending idempotent",
  });
  const { id } = await tools.data("record_decision", {
    title: "Outbox table",
    decision: "A worker drains it",
    supersedes: old.id,
    evidence_context: { sources: "queue.ts" },
  });
  await tools.data("reflect_outcome", { decision_id: id, outcome: "failure", summary: "Deadlocks under load" });
  await tools.data("record_decision", { title: "Use tabs", decision: "Indent with one tab" });
  project.write("queue.ts", "push()");

  for (const task of ["Send reminder invoices from the cron job", "Look into the deadlocks under load"]) {
    const { state, matches, omitted } = await tools.data("get_task_context", { task });
    assert.deepEqual([state, idsOf(matches), omitted], [{ constraints: ["No new servers"], goals: ["Ship in May"] }, [
      id,
    ], 0]);
    assert.partialDeepStrictEqual(matches[0], {
      decision: "A worker drains it",
      outcome: "failure",
      failures: ["Deadlocks under load", "Sent twice"],
      lessons: ["Make sending idempotent"],
      stale: [{ path: "queue.ts", reason: "changed" }],
    });
  }
  assert.deepEqual(
    (await tools.data("get_task_context", { task: "Add a dark theme to the settings page" })).matches,
    [],
  );
});

projectTest("a superseded decision stays where its successor is not accepted, even in a circle", async (project) => {
  putRecord(project, "decisions/a", { title: "Invoice numbering", status: "superseded", superseded_by: "b" });
  putRecord(project, "decisions/b", { title: "Other", status: "proposed" });
  putRecord(project, "decisions/c", { title: "Tax rounding", supersedes: "d" });
  putRecord(project, "decisions/d", { title: "Another", supersedes: "c" });
  const matches = async (task) => idsOf((await toolsIn(project).data("get_task_context", { task })).matches);
  assert.deepEqual([await matches("invoice numbering"), await matches("tax rounding")], [["a"], ["c"]]);
});

projectTest("decisions that govern a task's files come first", async (project) => {
  const governs = {
    file: "src/api/users.ts",
    folder: "src/api/",
    glob: "src/**/*.{ts,tsx}",
    anywhere: "*.sql",
    route: "app/(shop)/[id]/page.tsx",
    near: "src/ap",
    flat: "src/*.ts",
  };
  for (const [id, files] of Object.entries(governs)) putRecord(project, `decisions/${id}`, { title: "Rule", files });
  putRecord(project, "decisions/words", { title: "Paginate with cursors" });
  const tools = toolsIn(project);
  const matches = async (files) =>
    idsOf((await tools.data("get_task_context", { task: "Paginate with cursors", files })).matches);
  assert.deepEqual(await matches(project.path("src/api/users.ts")), ["file", "glob", "folder", "words"]);
  assert.deepEqual(await matches("db\\migrations\\1.sql"), ["anywhere", "words"]);
  assert.deepEqual(await matches("./app/(shop)/[id]/page.tsx"), ["route", "words"]);
});

projectTest("the whole reply keeps within max_chars, constraints first, and counts the rest", async (project) => {
  const constraints = Array.from({ length: 5 }, (_, n) => `Constraint ${n} "quoted" ${"x".repeat(40)}`);
  project.write(STATE, JSON.stringify({ constraints, goals: ["Goal"] }));
  for (let n = 0; n < 30; n++) {
    putRecord(project, `decisions/d${n}`, { title: `Rule ${n}`, decision: "words ".repeat(200), files: "src" });
  }
  project.write(".claude-state/decisions/broken.json", "{");
  const tools = toolsIn(project);
  for (const max_chars of [100, 150, 300, 700, 1000, 2500, 6000]) {
    const data = await tools.data("get_task_context", { task: "x", files: "src/a.ts", max_chars });
    assert.ok(JSON.stringify(data).length <= max_chars, JSON.stringify(data));
    assert.equal(data.state.constraints.length + data.state.goals.length + data.matches.length + data.omitted, 36);
    if (max_chars >= 700) assert.deepEqual(data.state, { constraints, goals: ["Goal"] });
    if (max_chars >= 1000) assert.ok(data.matches.length > 0);
  }
});
