import { Decisions } from "../../src/decision_state/mod.ts";
import { assert } from "../support/assert.ts";
import { idsOf, putRecord, snapshot, toolsIn, warningsOf } from "../support/decision_state.ts";
import { projectTest } from "../support/project.ts";

const QUEUE = { title: "Queue on Redis", decision: "One list" };

projectTest(
  "a revision changes what is served and searched, and keeps the id, the file and the history",
  async (project) => {
    const [tools, other] = [toolsIn(project), toolsIn(project)];
    const { id, brief_path } = await tools.data("record_decision", { ...QUEUE, status: "proposed", evidence: "Seen" });
    const file = project.read(`.claude-state/decisions/${id}.json`);
    assert.equal((await other.data("search_state", { query: "redis", types: "decision" })).total, 1);

    const revision = { id, status: "accepted", title: "Queue on Valkey", files: "jobs/", reason: "Licence" };
    assert.deepEqual((await tools.data("revise_decision", revision)).changed, ["status", "title", "files"]);
    const before = snapshot(project);
    assert.equal((await tools.data("revise_decision", revision)).revision_id, null);
    assert.deepEqual(snapshot(project), before);
    await tools.data("revise_decision", { id, title: "Jobs on Valkey", applies_when: "emails arrive twice" });

    const found = async (query) => idsOf((await other.data("search_state", { query, types: "decision" })).results);
    assert.deepEqual([await found("redis"), await found("valkey"), await found("emails twice")], [[], [id], [id]]);
    assert.deepEqual(idsOf((await other.data("get_task_context", { task: "x", files: "jobs/a.ts" })).matches), [id]);
    const { record } = await other.data("search_state", { id });
    assert.partialDeepStrictEqual(record, { status: "accepted", title: "Jobs on Valkey", decision: "One list" });
    assert.deepEqual(
      record.revisions.map(({ reason, changes }) => [reason, changes.find((one) => one.field === "title")]),
      [
        ["Licence", { field: "title", from: "Queue on Redis", to: "Queue on Valkey" }],
        [undefined, { field: "title", from: "Queue on Valkey", to: "Jobs on Valkey" }],
      ],
    );
    assert.equal((await new Decisions(project.root).decision(id)).revisions.length, 2);
    assert.equal(project.read(`.claude-state/decisions/${id}.json`), file);
    assert.equal(project.read(brief_path).match(/has since been revised/g).length, 1);

    project.write(`.claude-state/decisions/${id}.json`, file.replace("Queue on Redis", "Edited by hand"));
    const edited = await toolsIn(project).data("search_state", { id });
    assert.deepEqual([edited.record.title, edited.record.status], ["Edited by hand", "accepted"]);
    Deno.removeSync(project.path(".claude-state/revisions"), { recursive: true });
    assert.equal((await other.data("search_state", { id })).record.status, "proposed");
  },
);

projectTest("a successor supersedes only while it is in effect", async (project) => {
  const tools = toolsIn(project);
  const old = await tools.data("record_decision", QUEUE);
  const propose = (title) =>
    tools.data("record_decision", { title, decision: title, status: "proposed", supersedes: old.id });
  const statusAfter = async ({ id }, status) => {
    await tools.data("revise_decision", { id, status });
    return (await tools.data("search_state", { id: old.id })).record.status;
  };
  assert.equal(await statusAfter(await propose("Dropped"), "deprecated"), "accepted");
  const next = await propose("Next");
  assert.equal(await statusAfter(next, "accepted"), "superseded");
  assert.match(warningsOf(await tools.data("revise_decision", { id: old.id, status: "proposed" })), /stays superseded/);
  assert.equal(await statusAfter(next, "deprecated"), "superseded");
  assert.equal(await statusAfter(next, "rejected"), "proposed");
});

projectTest("a bad revision is refused, and a secret in a good one is redacted", async (project) => {
  const tools = toolsIn(project);
  const { id, evidence_id } = await tools.data("record_decision", { ...QUEUE, evidence: "Seen" });
  const before = snapshot(project);
  for (
    const [args, message] of [
      [{ id, reason: "Why not" }, /Nothing to revise/],
      [{ id: evidence_id, status: "rejected" }, /is of type evidence/],
      [{ id, files: "../elsewhere" }, /leads outside/],
      [{ id, status: "superseded" }, /status/],
    ]
  ) assert.match((await tools.error("revise_decision", args)).message, message);
  assert.deepEqual(snapshot(project), before);
  await tools.data("revise_decision", { id, decision: "redis://u:hunter2@host", reason: "ftp://u:hunter2@host" });
  assert.doesNotMatch(JSON.stringify([snapshot(project), snapshot(project, ".claude-state/.local")]), /hunter2/);
});

projectTest("only the last call of its kind, with the same sources, is a retry", async (project) => {
  const tools = toolsIn(project);
  const { id } = await tools.data("record_decision", QUEUE);
  for (const outcome of ["success", "failure", "success"]) {
    assert.ok(
      !(await toolsIn(project).data("reflect_outcome", { decision_id: id, summary: outcome, outcome })).duplicate,
    );
  }
  assert.equal((await tools.data("search_state", { id })).record.outcome, "success");
  assert.equal((await tools.data("record_decision", QUEUE)).duplicate, true);
  await tools.data("revise_decision", { id, status: "rejected" });
  assert.notEqual((await tools.data("record_decision", QUEUE)).id, id);

  const evidence = { summary: "Read", sources: "a.txt" };
  for (
    const [name, args] of [["record_evidence", evidence], ["record_decision", { ...QUEUE, evidence_context: evidence }]]
  ) {
    const repeats = [];
    for (const text of ["one", "one", "two"]) {
      project.write("a.txt", text);
      repeats.push((await tools.data(name, args)).duplicate);
    }
    assert.deepEqual(repeats, [undefined, true, undefined]);
  }
});

projectTest("a successor that cannot be read makes both decisions uncertain, until it is repaired", async (project) => {
  putRecord(project, "decisions/old", { ...QUEUE, files: "jobs/" });
  const sound = '{\n"title": "Queue on SQS",\n"supersedes": ["old"],\n"status": "accepted"\n}';
  const conflict = '<<<<<<< HEAD\n"status": "accepted"\n=======\n"status": "rejected"\n>>>>>>> other';
  const broken = [
    sound.replace('"status": "accepted"', conflict),
    `<<<<<<< HEAD\n{}\n=======\n${sound}\n>>>>>>> other\n`.replaceAll("\n", "\r\n"),
    sound.slice(0, -8),
    sound.replace("{", '{"format": 2,'),
  ];
  for (const text of broken) {
    project.write(".claude-state/decisions/new.json", text);
    const tools = toolsIn(project);
    const { matches } = await tools.data("get_task_context", { task: "x", files: "jobs/a.ts" });
    assert.deepEqual([matches[0].id, matches[0].status], ["old", "unknown"]);
    assert.match(matches[0].uncertain, /new.json may supersede it/);
    const { decisions } = await new Decisions(project.root).concerns();
    assert.deepEqual(decisions.map(({ title, status, uncertain }) => [title, status, Boolean(uncertain)]), [
      ["Queue on SQS", "unknown", true],
      ["Queue on Redis", "unknown", true],
    ]);
    assert.equal((await tools.error("revise_decision", { id: "new", status: "accepted" })).kind, "state_conflict");
    assert.match(warningsOf(await tools.data("get_state")), /new.json/);
  }
  project.write(".claude-state/decisions/new.json", sound);
  const { record } = await toolsIn(project).data("search_state", { id: "old" });
  assert.deepEqual([record.status, record.uncertain], ["superseded", undefined]);
});

projectTest("the chosen option is not among its own alternatives", async (project) => {
  const alternatives = ["Use `C++`", { option: "Use C" }, "Use C++ and Rust"];
  for (const decision of ['Chosen option: "Use C++," because it is here', "**Chosen option:** use C++", "Use C++."]) {
    putRecord(project, "decisions/d", { title: "Language", decision, alternatives });
    const detail = await new Decisions(project.root).decision("d");
    assert.deepEqual(detail.alternatives.map(({ option }) => option), ["Use C", "Use C++ and Rust"]);
  }
  putRecord(project, "decisions/d", { decision: "Chosen option: 1", alternatives: ["Option #1: Go", "Option 10: C"] });
  assert.deepEqual((await toolsIn(project).data("search_state", { id: "d" })).record.alternatives, ["Option 10: C"]);
});

projectTest("a repeat is no retry once a merge has brought a later outcome or a successor", async (project) => {
  const tools = toolsIn(project);
  const record = (client) => client.data("record_decision", { title: "Cache", decision: "For a day" });
  const { id } = await record(tools);
  const passes = (client) => client.data("reflect_outcome", { decision_id: id, summary: "Passes", outcome: "success" });
  const { record: { date } } = await tools.data("search_state", { id: (await passes(tools)).id });
  // Of two records with one date, the first by id counts as the later.
  putRecord(project, "reflections/from-a-merge", {
    decision_id: id,
    summary: "Fails",
    outcome: "failure",
    created_at: date,
  });
  putRecord(project, "decisions/theirs-too", { title: "No cache", supersedes: [id] });
  const merged = toolsIn(project);
  assert.equal((await passes(merged)).duplicate, undefined);
  assert.equal((await merged.data("search_state", { id })).record.outcome, "success");
  assert.notEqual((await record(merged)).id, id);
});
