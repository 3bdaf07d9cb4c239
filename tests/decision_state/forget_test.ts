import { Decisions } from "../../src/decision_state/mod.ts";
import { undoUpdate } from "../../src/decision_state/writes/update_state.ts";
import { assert } from "../support/assert.ts";
import { idsOf, putRecord, snapshot, STATE, toolsIn, warningsOf } from "../support/decision_state.ts";
import { projectTest } from "../support/project.ts";

/** The files, ignored ones too, whose name or content holds `word`. */
function holding(project, word) {
  const files = { ...snapshot(project), ...snapshot(project, ".claude-state/.local") };
  return Object.keys(files).filter((path) => (path + files[path]).toLowerCase().includes(word));
}

async function assertSound(project) {
  const { broken, dangling } = await new Decisions(project.root).check();
  assert.deepEqual([broken, dangling], [[], []]);
}

projectTest("forgetting a decision leaves no trace, keeps shared evidence, and closes the chain", async (project) => {
  for (let n = 0; n < 40; n++) putRecord(project, `decisions/filler${n}`, { title: "Filler" });
  const [tools, bystander] = [toolsIn(project), toolsIn(project)];
  const first = await tools.data("record_decision", { title: "First", decision: "Files" });
  const own = await tools.data("record_evidence", { summary: "Okapi said so" });
  const { id, evidence_id: shared } = await tools.data("record_decision", {
    title: "Okapi pays less",
    decision: "Give Okapi a discount",
    tags: ["okapi", "prices"],
    supersedes: first.id,
    evidence: "Prices vary",
    evidence_ids: own.id,
  });
  const revised = await tools.data("revise_decision", { id, title: "Okapi pays half", reason: "Okapi asked" });
  const last = await tools.data("record_decision", {
    title: "Last",
    decision: `Unlike ${id}, one price`,
    tags: "prices",
    supersedes: id,
    evidence_ids: shared,
  });
  const outcome = await tools.data("reflect_outcome", { decision_id: id, summary: "Lost money", outcome: "failure" });
  await tools.data("update_state", { append: { risks: `See ${id}` } });
  await bystander.data("search_state", { query: "okapi" });
  await tools.store.saveCache();
  assert.ok(holding(project, "okapi").includes(".claude-state/.local/catalog.cache"));

  const reply = await tools.data("forget", { id });
  assert.deepEqual(reply.removed.sort(), [id, own.id, revised.revision_id].sort());
  assert.match(reply.note, /Git history still holds/);
  await bystander.store.saveCache();
  assert.deepEqual(holding(project, "okapi"), []);
  assert.equal((await bystander.data("search_state", { query: "okapi" })).total, 0);
  assert.deepEqual((await bystander.data("search_state", { id: first.id })).record.superseded_by, [last.id]);
  assert.equal((await bystander.data("search_state", { id: outcome.id })).record.summary, "Lost money");
  assert.match(project.read(last.brief_path), /Prices vary/);
  assert.deepEqual((await bystander.data("search_state", { id: shared })).record.tags, ["prices"]);
  assert.ok(!idsOf((await bystander.data("get_session")).session.records).includes(id));
  assert.equal((await tools.error("forget", { id })).code, "UNKNOWN_ID");
  await assertSound(project);

  await tools.data("revise_decision", { id: last.id, reconfirm: true, status: "deprecated" });
  await tools.data("forget", { id: shared });
  assert.deepEqual([holding(project, "prices vary"), holding(project, shared)], [[], []]);
  assert.match(warningsOf(await tools.data("forget", { id: last.id })), /may now stand again/);
  await tools.data("forget", { id: first.session_id });
  await assertSound(project);
});

projectTest("forgetting an update erases its values from other updates, but never from the state", async (project) => {
  const tools = toolsIn(project);
  const update = async (args) => (await tools.data("update_state", args)).update_id;
  const undo = (id) => tools.store.write([], (draft) => undoUpdate(draft, id));
  const added = await update({ append: { facts: "Okapi is leaving" }, reason: "Okapi news" });
  await undo((await undo(added)).update_id);
  await update({ append: { facts: "Tides turn" } });
  assert.match(warningsOf(await tools.data("forget", { id: added })), /state.json still holds "Okapi is leaving"/);
  assert.match(project.read(STATE), /Okapi/);

  const removed = await update({ remove: { facts: "Okapi is leaving" } });
  const later = await update({ append: { facts: "Moons pull" } });
  await tools.data("forget", { id: removed });
  assert.deepEqual(holding(project, "okapi"), []);
  await undo(later);
  assert.deepEqual(JSON.parse(project.read(STATE)).facts, ["Tides turn"]);
});

projectTest(
  "forget spares an id that is an ordinary word, and drops links to a record already gone",
  async (project) => {
    putRecord(project, "decisions/cache", { title: "Cache" });
    const text = '{ "title": "No cache",\r\n  "ticket": 12345678901234567890, "supersedes": ["cache", "gone"] }';
    project.write(".claude-state/decisions/next.json", text);
    const tools = toolsIn(project);
    for (const id of ["cache", "gone"]) await tools.data("forget", { id });
    assert.equal(project.read(".claude-state/decisions/next.json"), text.replace('"cache", "gone"', ""));
  },
);

projectTest("a forgotten proposal hands nothing on to the decision that replaced it", async (project) => {
  putRecord(project, "decisions/first", { title: "First" });
  putRecord(project, "decisions/idea", { title: "Idea", status: "proposed", supersedes: ["first"] });
  putRecord(project, "decisions/last", { title: "Last", supersedes: ["idea"] });
  const tools = toolsIn(project);
  await tools.data("forget", { id: "idea" });
  assert.equal((await tools.data("search_state", { id: "first" })).record.status, "accepted");
});

projectTest("a forgotten number leaves the updates to its own path, and undo never restores a gap", async (project) => {
  const tools = toolsIn(project);
  const update = async (args) => (await tools.data("update_state", args)).update_id;
  const undo = (id) => tools.store.write([], (draft) => undoUpdate(draft, id));
  const contact = { phone: 5550199, floor: 1 };
  await update({ patch: { retries: 1 }, append: { facts: ["A long list ".repeat(40)] } });
  const unrelated = await update({ patch: { retries: 2 } });
  const added = await update({ append: { facts: [contact], risks: [contact] } });
  const kept = await update({ append: { facts: "Tides turn", risks: "Fog" } });
  const removed = await update({ remove: { facts: [contact], risks: [contact] } });
  await tools.data("forget", { id: added });
  assert.deepEqual(holding(project, "5550199"), []);
  assert.equal(JSON.parse(project.read(`.claude-state/updates/${kept}.json`)).changes[0].added[0].at, 2);
  await assert.rejects(undo(removed), { code: "UNDO_CONFLICT", message: /forgotten/ });
  await undo(unrelated);
  assert.equal(JSON.parse(project.read(STATE)).retries, 1);
});

projectTest("shared evidence that release 0.1.0 named after a forgotten decision gets a new id", async (project) => {
  const evidence = "ev-20260101-evidence-for-okapi-pays-less-abc123";
  putRecord(project, `evidence/${evidence}`, { id: evidence, summary: "Evidence for: Okapi pays less" });
  putRecord(project, "decisions/first", { title: "Okapi pays less", evidence_ids: [evidence] });
  putRecord(project, "decisions/second", { title: "One price", evidence_ids: [evidence] });
  const tools = toolsIn(project);
  await tools.data("forget", { id: "first" });
  assert.deepEqual(holding(project, "okapi"), []);
  const { links } = await tools.data("search_state", { id: "second" });
  assert.deepEqual(idsOf(links.evidence), ["ev-20260101-evidence-abc123"]);
  await assertSound(project);
});

projectTest("forgetting the update that removed a key erases the key's name from other updates", async (project) => {
  const tools = toolsIn(project);
  const update = async (args) => (await tools.data("update_state", args)).update_id;
  const undo = (id) => tools.store.write([], (draft) => undoUpdate(draft, id));
  await update({ patch: { clients: { okapi: { plan: "free" }, tapir: { plan: "trial" } } } });
  await undo(await update({ patch: { clients: { okapi: { plan: "paid" } } } }));
  const unrelated = await update({ patch: { clients: { tapir: { plan: "team" } } } });
  const removed = await update({ patch: { clients: { okapi: null } } });
  const state = project.read(STATE);
  project.write(STATE, `<<<<<<< ours\n${state}=======\n${state}>>>>>>> theirs\n`);
  assert.equal((await tools.error("forget", { id: unrelated })).code, "FILE_CONFLICTED");
  project.write(STATE, state);
  const { edited } = await tools.data("forget", { id: removed });
  assert.deepEqual(holding(project, "okapi"), []);
  await assertSound(project);
  await assert.rejects(undo(edited.find((id) => id.includes("-update-"))), { code: "UNDO_CONFLICT" });
  await undo(unrelated);
  assert.deepEqual(JSON.parse(project.read(STATE)).clients, { tapir: { plan: "trial" } });
});
