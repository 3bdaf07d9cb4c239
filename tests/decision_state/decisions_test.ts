import { assert } from "../support/assert.ts";
import { idsOf, snapshot, toolsIn, warningsOf } from "../support/decision_state.ts";
import { projectTest } from "../support/project.ts";

const POSTGRES = { title: "Keep sessions in Postgres", decision: "One sessions table" };

projectTest("one call writes the decision, its evidence, its brief and their session", async (project) => {
  project.write("db.ts", "pool()");
  const tools = toolsIn(project);
  const reply = await tools.data("record_decision", {
    ...POSTGRES,
    rationale: "We run it already\n# not a heading <script>",
    alternatives: ["Cookies", { option: "Redis", reason: "one more server" }],
    evidence: "Older finding",
    evidence_context: {
      summary: "A pool exists",
      sources: "db.ts",
      findings: "Newer finding",
      limitations: "No load test",
    },
  });
  assert.match(reply.id, /^dec-\d{8}-keep-sessions-in-postgres-[a-z0-9]{6}$/);
  const brief = project.read(reply.brief_path);
  for (
    const text of [
      "# Keep sessions in Postgres",
      "One sessions table",
      "\\# not a heading \\<script>",
      "- Redis: one more server",
      "Older finding",
      "Newer finding",
      "`db.ts`",
      "No load test",
    ]
  ) {
    assert.ok(brief.includes(text), text);
  }
  const { session } = await tools.data("get_session");
  assert.deepEqual([session.id, idsOf(session.records).sort()], [reply.session_id, [reply.id, reply.evidence_id]]);

  const linked = await tools.data("record_decision", {
    title: "Pool size",
    decision: "Ten",
    evidence_ids: reply.evidence_id,
  });
  assert.match(project.read(linked.brief_path), /Newer finding/);
  assert.equal((await tools.data("record_decision", { title: "Bare", decision: "No brief" })).brief_path, undefined);
  assert.deepEqual((await tools.data("get_state")).counts, {
    decisions: 3,
    evidence: 1,
    reflections: 0,
    sessions: 1,
    briefs: 2,
    updates: 0,
  });
});

projectTest("superseding is derived, and a proposal or a rejection supersedes nothing", async (project) => {
  const tools = toolsIn(project);
  const { id } = await tools.data("record_decision", POSTGRES);
  const written = project.read(`.claude-state/decisions/${id}.json`);
  const replace = (title, status, supersedes = id) =>
    tools.data("record_decision", { title, decision: title, status, supersedes });
  for (const status of ["proposed", "rejected"]) {
    assert.match(warningsOf(await replace(status, status)), /supersedes nothing/);
  }
  assert.equal((await tools.data("search_state", { id })).record.status, "accepted");

  const second = await replace("Second", "accepted");
  const third = await replace("Third", "accepted", second.id);
  const { record, links } = await tools.data("search_state", { id });
  assert.deepEqual([record.status, record.superseded_by, idsOf(links.superseded_by)], ["superseded", [second.id], [
    second.id,
    third.id,
  ]]);
  assert.deepEqual(idsOf((await tools.data("search_state", { id: third.id })).links.supersedes), [second.id, id]);
  assert.equal(project.read(`.claude-state/decisions/${id}.json`), written);

  await replace("Rival", "accepted");
  assert.match(warningsOf(await tools.data("search_state", { id })), /superseded by more than one/);
});

projectTest("related lists live decisions on the same subject only", async (project) => {
  const tools = toolsIn(project);
  const old = await tools.data("record_decision", { title: "Keep sessions in files", decision: "A sessions folder" });
  const live = await tools.data("record_decision", { ...POSTGRES, supersedes: old.id });
  await tools.data("record_decision", { title: "Use tabs", decision: "Indent with one tab" });
  const { related } = await tools.data("record_decision", {
    title: "Use Redis for sessions",
    decision: "One key each",
  });
  assert.deepEqual([live.related, related], [[], [{ id: live.id, title: POSTGRES.title, status: "accepted" }]]);
});

projectTest("a name such as MongoDB counts as one word of a title for related", async (project) => {
  const tools = toolsIn(project);
  const { id } = await tools.data("record_decision", { title: "Use Postgres for orders", decision: "Tables" });
  const { related } = await tools.data("record_decision", { title: "Store orders in MongoDB", decision: "Documents" });
  assert.deepEqual(related.map((other) => other.id), [id]);
});

projectTest("the first record brings state.json with it, and no later one does", async (project) => {
  const [tools, path] = [toolsIn(project), ".claude-state/state.json"];
  await tools.data("record_decision", POSTGRES);
  assert.deepEqual(JSON.parse(project.read(path)), (await tools.data("get_state")).state);
  Deno.removeSync(project.path(path));
  await tools.data("record_evidence", { summary: "Seen" });
  assert.ok(!project.exists(path));
});

projectTest("a repeated call returns the first record and writes nothing", async (project) => {
  const calls = [
    ["record_decision", { ...POSTGRES, evidence: ["Seen"] }],
    ["record_evidence", { summary: "Seen" }],
    ["reflect_outcome", { summary: "Fine", outcome: "success" }],
  ];
  for (const [name, args] of calls) {
    const first = await toolsIn(project).data(name, args);
    const before = snapshot(project);
    assert.deepEqual(await toolsIn(project).data(name, args), { ...first, duplicate: true });
    assert.deepEqual(snapshot(project), before);
  }
});

projectTest("a session belongs to one checkout and branch, and ends after twelve idle hours", async (project) => {
  const tools = toolsIn(project);
  const onBranch = (name) => project.write(".git/HEAD", `ref: refs/heads/${name}\n`);
  const write = async (summary) => (await tools.data("reflect_outcome", { summary, outcome: "partial" })).session_id;
  const age = (hours) => {
    const time = new Date(Date.now() - hours * 3_600_000).toISOString();
    for (const [path, text] of Object.entries(snapshot(project))) {
      project.write(path, text.replace(/\d{4}-[\d-]+T[^"]+/, time));
    }
  };
  const current = async () => (await toolsIn(project).data("get_session")).session?.id;
  onBranch("main");
  assert.equal(await current(), undefined);
  const main = await write("a");
  onBranch("feature/x");
  assert.notEqual(await write("a"), main);
  onBranch("main");
  age(11.9);
  assert.equal(await current(), main);
  age(12.1);
  assert.equal(await current(), undefined);
  const { session_id } = await toolsIn(project).data("reflect_outcome", { summary: "a", outcome: "partial" });
  assert.equal(await current(), session_id);
  Deno.removeSync(project.path(".claude-state/.local"), { recursive: true });
  assert.equal(await current(), undefined);
});

projectTest("bad input is refused with its cause, and nothing is written", async (project) => {
  const tools = toolsIn(project);
  const { id, evidence_id } = await tools.data("record_decision", { ...POSTGRES, evidence: "Seen" });
  const before = snapshot(project);
  const deep = JSON.parse(`${'{"a":'.repeat(17)}1${"}".repeat(17)}`);
  const refusals = [
    ["record_decision", { ...POSTGRES, title: "x".repeat(201) }, /title.*200/],
    ["record_decision", { ...POSTGRES, title: " " }, /title/],
    ["record_decision", { ...POSTGRES, rationale: "x".repeat(8001) }, /rationale.*8000/],
    ["record_decision", { ...POSTGRES, tags: Array(101).fill("x") }, /tags.*100/],
    ["record_decision", { ...POSTGRES, consequences: Array(9).fill("x".repeat(8000)) }, /65536/],
    ["update_state", { patch: deep }, /16/],
    ["update_state", { append: { ["/a".repeat(17)]: "x" } }, /16/],
    [
      "record_decision",
      { ...POSTGRES, evidence: "New", supersedes: id.slice(0, -1) },
      new RegExp(`Did you mean ${id}`),
    ],
    ["record_decision", { ...POSTGRES, evidence_ids: id }, /is of type decision/],
    ["record_decision", { ...POSTGRES, files: "../other/**" }, /leads outside/],
    ["get_task_context", { task: "x", files: project.outer }, /leads outside/],
    ["reflect_outcome", { summary: "x", outcome: "failure", decision_id: evidence_id }, /is of type evidence/],
    ["search_state", { id: "../state" }, /No record has the id/],
  ];
  for (const [name, args, message] of refusals) {
    const error = await tools.error(name, args);
    assert.equal(error.kind, "validation");
    assert.match(error.message, message);
  }
  assert.deepEqual(snapshot(project), before);
});

projectTest("no id has the shape of a secret, so each can be passed back", async (project) => {
  const tools = toolsIn(project);
  const { id } = await tools.data("record_decision", { title: "SK learn for ranking the results", decision: "Yes" });
  const reply = await tools.data("reflect_outcome", { decision_id: id, summary: "Good", outcome: "success" });
  assert.equal(warningsOf(reply), "");
});

projectTest("secrets reach neither a file, a file name nor the event log", async (project) => {
  const secret = `ghp_${"z9".repeat(18)}`;
  const tools = toolsIn(project);
  const replies = [
    await tools.data("record_decision", {
      title: secret,
      decision: "https://u:z9z9@host/",
      evidence: secret,
      tags: secret,
    }),
    await tools.data("reflect_outcome", { summary: secret, outcome: "success" }),
    await tools.data("update_state", { patch: { [secret]: [secret] }, reason: secret }),
  ];
  for (const reply of replies) assert.match(warningsOf(reply), /redacted/);
  assert.doesNotMatch(JSON.stringify([snapshot(project), snapshot(project, ".claude-state/.local")]), /z9z9/);
  assert.deepEqual(project.readJsonLines(".claude-state/.local/events.jsonl").map(({ type }) => type), [
    "session.started",
    "evidence.recorded",
    "decision.recorded",
    "reflection.recorded",
    "state.updated",
  ]);
});
