import { assert } from "../support/assert.ts";
import { idsOf, putRecord, STATE, toolsIn, warningsOf } from "../support/decision_state.ts";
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

projectTest("candidates are the other live decisions, nearest first, and a handle opens one", async (project) => {
  const idOf = (n) => `dec-20260101-rule-${String(n).padStart(6, "a")}`;
  for (let n = 0; n < 60; n++) {
    const title = `Keep the ledger of harbour ${n} apart from those of its neighbours`;
    putRecord(project, `decisions/${idOf(n)}`, { title, decision: n === 41 ? "Avoid doubles" : "Yes" });
  }
  putRecord(project, "decisions/twin-aaaaa7", { title: "Its tail is that of rule 7", status: "rejected" });
  const tools = toolsIn(project);
  const context = (task, max_chars) => tools.data("get_task_context", { task, max_chars });

  const { matches, candidates, more_candidates } = await context("Avoid the slow checkout");
  assert.deepEqual([matches, candidates.length, more_candidates], [[], 60, undefined]);
  assert.equal(candidates[0], "aaaa41: Keep the ledger of harbour 41 apart from those of its neighbours");
  for (const [handle, n] of candidates.map((line) => line.match(/^(\S+): \D+(\d+)/).slice(1))) {
    assert.equal((await tools.data("search_state", { id: handle })).record.id, idOf(n));
  }

  const crowded = await context("ledger of the harbour", 3000);
  assert.ok(crowded.candidates.length > 0 && JSON.stringify(crowded).length <= 3000);
  assert.equal(crowded.matches.length + crowded.candidates.length + crowded.more_candidates, 60);
  assert.ok(!crowded.matches.some(({ title }) => crowded.candidates.some((line) => line.endsWith(title))));
});

projectTest("opening a decision without applies_when asks for it, and a symptom then finds it", async (project) => {
  const tools = toolsIn(project);
  const { id } = await tools.data("record_decision", { title: "Idempotency keys", decision: "One for each charge" });
  const found = async () =>
    idsOf((await tools.data("get_task_context", { task: "Customers were billed twice" })).matches);
  const notice = async () => warningsOf(await tools.data("search_state", { id }));
  assert.deepEqual(await found(), []);
  assert.match(await notice(), /no applies_when.*revise_decision/);
  await tools.data("revise_decision", { id, applies_when: "a customer is billed twice" });
  assert.deepEqual([await found(), await notice()], [[id], ""]);
});

projectTest("sixty titles fit beside ten long matches, which give up text for them", async (project) => {
  for (let n = 0; n < 60; n++) {
    const decision = `${n < 10 ? "Berth fees" : "Other things"} are settled thus. `.repeat(30);
    const title = `Keep the ledger of harbour ${n} apart from others`;
    putRecord(project, `decisions/dec-20260101-keep-the-ledger-of-harbour-${String(n).padStart(6, "a")}`, {
      title,
      decision,
    });
  }
  const context = await toolsIn(project).data("get_task_context", { task: "Berth fees" });
  assert.deepEqual([context.matches.length, context.candidates.length, context.omitted], [10, 50, 0]);
  assert.equal(context.matches[0].decision.length, 400);
  assert.ok(context.matches[2].decision && JSON.stringify(context).length <= 6000);
});
