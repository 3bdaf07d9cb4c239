import { cpSync } from "node:fs";
import { join } from "node:path";
import { Decisions, locateDecisions } from "../../src/decision_state/mod.ts";
import { undoUpdate } from "../../src/decision_state/writes/update_state.ts";
import { assert } from "../support/assert.ts";
import { idsOf, putRecord, snapshot, STATE, toolsIn } from "../support/decision_state.ts";
import { FIXTURES, projectTest } from "../support/project.ts";

projectTest("reading through the library creates nothing, not even a cache", async (project) => {
  assert.equal((await new Decisions(project.root).overview()).counts.decisions, 0);
  assert.deepEqual(locateDecisions(project.root), {
    folder: project.path(".claude-state"),
    eventLog: project.path(".claude-state/.local/events.jsonl"),
    exists: false,
  });
  for (let n = 0; n < 40; n++) putRecord(project, `decisions/d${n}`, { title: "Tides" });
  project.write(".claude-state/state.json", "{");
  const decisions = new Decisions(project.root, { watch: true });
  assert.equal((await decisions.search({ query: "tide" })).total, 40);
  assert.deepEqual((await decisions.overview()).broken.map(({ path }) => path), [".claude-state/state.json"]);
  await decisions.close();
  assert.ok(!project.exists(".claude-state/.local"));
});

projectTest("the library's writes keep the tools' limits and redaction", async (project) => {
  const decisions = new Decisions(project.root);
  await assert.rejects(decisions.recordDecision({ title: "x".repeat(201), decision: "d" }), { kind: "validation" });
  const { id } = await decisions.recordDecision({ title: "Tide tables", decision: "ftp://u:hunter2@host" });
  await decisions.reflectOutcome({ decision_id: id, outcome: "failure", summary: "Slow", lessons: ["Index it"] });
  assert.partialDeepStrictEqual((await decisions.taskContext({ task: "tide tables" })).matches, [{
    id,
    outcome: "failure",
    lessons: ["Index it"],
  }]);
  assert.doesNotMatch(JSON.stringify(snapshot(project)), /hunter2/);
});

projectTest("a store of format 1 opens with all its links", async (project) => {
  cpSync(join(FIXTURES, "decision_state", "format_1"), project.root, { recursive: true });
  const decisions = new Decisions(project.root);
  const { constraints, counts, recent } = await decisions.overview();
  assert.deepEqual(constraints, ["Works offline"]);
  assert.deepEqual(counts, { decisions: 3, evidence: 1, reflections: 1, sessions: 1, briefs: 1, updates: 1 });
  assert.partialDeepStrictEqual(recent, [
    { title: "Keep tide tables in SQLite", status: "accepted" },
    { title: "Keep tide tables in JSON", status: "superseded", outcome: "failure" },
    { title: "Heights in metres", date: "2024-03-05", source_path: "adr/0001-heights.md" },
  ]);
  const { links } = await decisions.record(recent[0].id);
  assert.deepEqual([idsOf(links.supersedes), links.evidence.length], [[recent[1].id], 1]);
  assert.deepEqual(await decisions.check(), { records: 7, broken: [], dangling: [], stale: [] });
});

projectTest("an update of format 1 can be undone", async (project) => {
  cpSync(join(FIXTURES, "decision_state", "format_1"), project.root, { recursive: true });
  await toolsIn(project).store.write([], (draft) => undoUpdate(draft, "upd-20261225-boats-have-no-signal-iuscyq"));
  assert.deepEqual((await new Decisions(project.root).overview()).constraints, []);
});

projectTest("a store with revisions and changes to a long list opens whole", async (project) => {
  cpSync(join(FIXTURES, "decision_state", "format_1_revised"), project.root, { recursive: true });
  const decisions = new Decisions(project.root);
  const { summary, files, revisions } = await decisions.decision((await decisions.overview()).recent[0].id);
  assert.deepEqual([summary.status, summary.title, summary.stale, files], [
    "accepted",
    "Keep two days of tides",
    undefined,
    ["cache.js"],
  ]);
  assert.deepEqual(revisions.map(({ reason }) => reason), ["Agreed", "Checked again"]);
  const [update] = (await decisions.search({ types: ["update"] })).results;
  await toolsIn(project).store.write([], (draft) => undoUpdate(draft, update.id));
  assert.equal(JSON.parse(project.read(STATE)).facts.length, 12);
});

projectTest("an imported record opens with its source's hash, its folder and its files", async (project) => {
  cpSync(join(FIXTURES, "decision_state", "format_1_imported"), project.root, { recursive: true });
  const decisions = new Decisions(project.root);
  assert.deepEqual(await decisions.check(), { records: 1, broken: [], dangling: [], stale: [] });
  Deno.renameSync(project.path("tides.sql"), project.path("tables.sql"));
  Deno.renameSync(project.path("adr/0001-heights.md"), project.path("adr/0002-heights.md"));
  const { stale, findings } = await decisions.check();
  assert.deepEqual(stale.map(({ moved_to }) => moved_to), ["adr/0002-heights.md"]);
  assert.deepEqual(findings.map(({ kind }) => kind), ["moved", "unimported"]);
});

projectTest("an imported record opens with its front matter", async (project) => {
  cpSync(join(FIXTURES, "decision_state", "format_1_front_matter"), project.root, { recursive: true });
  const { results } = await new Decisions(project.root).search({ query: "ops" });
  assert.deepEqual(results.map(({ title }) => title), ["Keep tide tables offline"]);
});
