import { assert } from "../support/assert.ts";
import { putRecord, STATE, toolsIn, warningsOf } from "../support/decision_state.ts";
import { projectTest } from "../support/project.ts";

projectTest("no reply passes 10,000 characters, whatever the store holds", async (project) => {
  const tools = toolsIn(project);
  const sent = async (name, args = {}) => {
    const envelope = await tools.call(name, args);
    assert.ok(envelope.success, JSON.stringify(envelope));
    assert.ok(JSON.stringify(envelope).length <= 10_000, `${name}: ${JSON.stringify(envelope).length}`);
    return envelope.data;
  };
  const many = (count, make) => Array.from({ length: count }, (_, n) => make(n));
  // Quotes double in length as JSON, and control characters grow sixfold.
  const wide = (length) => `huge ${'"\u0001'.repeat(length)}`.slice(0, length);
  const sources = many(100, (n) => `${"folder/".repeat(25)}${n}.ts`);
  for (const path of sources.slice(0, 60)) project.write(path, "x");
  const evidence = await sent("record_evidence", {
    summary: wide(4000),
    sources,
    findings: many(100, (n) => n + wide(50)),
  });
  const big = await sent("record_decision", {
    title: wide(200),
    decision: wide(8000),
    rationale: wide(5000),
    evidence_ids: evidence.id,
  });
  for (const path of sources.slice(0, 60)) project.write(path, "changed");
  for (let n = 0; n < 150; n++) {
    const links = {
      session_id: big.session_id,
      created_at: `2999-01-01T00:00:00.${n}Z`,
      evidence_ids: evidence.id,
      supersedes: big.id,
    };
    putRecord(project, `decisions/${"d".repeat(100)}${n}`, {
      ...links,
      title: wide(900),
      decision: wide(900),
      source_path: "p".repeat(400),
    });
    putRecord(project, `reflections/r${n}`, {
      decision_id: big.id,
      outcome: "failure",
      summary: wide(900),
      lessons: many(9, () => wide(900)),
    });
    project.write(`.claude-state/evidence/broken${n}.json`, "{");
  }
  putRecord(project, "decisions/keys", Object.fromEntries(many(5000, (n) => [`key${n}`, { a: { b: [n] } }])));
  project.write(
    STATE,
    JSON.stringify({
      constraints: many(300, (n) => n + wide(90)),
      ...Object.fromEntries(many(900, (n) => [`k${n}`, n])),
    }),
  );

  assert.match(warningsOf(await sent("get_state")), /shortened.*path/);
  assert.match(
    warningsOf(await sent("search_state", { id: big.id })),
    new RegExp(`Read .claude-state/decisions/${big.id}.json`),
  );
  assert.equal((await sent("search_state", { query: "huge" })).results.length, 10);
  assert.ok((await sent("get_session")).session.omitted > 0);
  assert.ok((await sent("get_task_context", { task: "huge" })).omitted > 0);
  for (const id of [undefined, evidence.id, big.session_id, "keys"]) await sent("search_state", { id });
  await sent("record_decision", {
    title: wide(200),
    decision: "huge",
    supersedes: many(100, (n) => `${"d".repeat(100)}${n}`),
    status: "proposed",
  });
  const { update_id } = await sent("update_state", {
    patch: { constraints: [], ...Object.fromEntries(many(900, (n) => [`k${n}`, null])) },
  });
  await sent("search_state", { id: update_id });
});

projectTest("an id too long for a reply gives way to its file's name", async (project) => {
  putRecord(project, "decisions/zebra", { id: "z".repeat(20_000), title: "Zebra" });
  const { related } = await toolsIn(project).data("record_decision", { title: "Zebra", decision: "Stripes" });
  assert.deepEqual(related.map(({ id }) => id), ["zebra"]);
});
