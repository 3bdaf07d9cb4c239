import { assert } from "../../support/assert.ts";
import { cli, NAME, STATE, warningsOf } from "../../support/decision_state.ts";
import { projectTest } from "../../support/project.ts";

/** Runs `start`, then each side on a branch of its own, and merges them. Gives git's exit code. */
async function mergeBranches(project, server, start, ours, theirs) {
  const commit = async (work) => {
    await work(server);
    await project.git("add", ".");
    await project.git("commit", "--allow-empty", "-qm", "Work");
  };
  await project.git("init", "--quiet");
  await commit(start);
  await project.git("switch", "-qc", "other");
  await commit(theirs);
  await project.git("switch", "-q", "main");
  await commit(ours);
  return (await project.exec(["git", "merge", "--no-edit", "other"])).code;
}

const update = (...edits) => async (server) => {
  for (const edit of edits) await server.data("update_state", edit);
};

projectTest("two branches that record the same things merge cleanly, and every record is found", async (project) => {
  const server = await project.connect(NAME);
  const ids = [];
  const work = async () => {
    const { id, evidence_id } = await server.data("record_decision", {
      title: "Tide cache",
      decision: "A day",
      evidence: "Tide log",
    });
    const evidence = await server.data("record_evidence", { summary: "Tide gauge" });
    const reflection = await server.data("reflect_outcome", {
      summary: "Tide was fine",
      outcome: "success",
      decision_id: id,
    });
    ids.push(id, evidence_id, evidence.id, reflection.id);
  };
  assert.equal(await mergeBranches(project, server, () => {}, work, work), 0);
  const { results } = await server.data("search_state", { query: "tide" });
  assert.deepEqual(results.map(({ id }) => id).sort(), ids.sort());
  assert.equal((await cli(project, "check")).code, 0);
  assert.equal(await project.git("status", "--porcelain", "-uall"), "");
});

projectTest("resolve-merge keeps both sides' additions, removals and settings", async (project) => {
  const server = await project.connect(NAME);
  const code = await mergeBranches(
    project,
    server,
    update({ append: { risks: ["a", "b", "c"] }, patch: { port: 1, host: "x" } }),
    update({ append: { risks: "ours" }, remove: { risks: "c" } }, { patch: { port: 2 } }),
    update({ append: { risks: "theirs" }, remove: { risks: "b" }, patch: { host: "y", fresh: true } }),
  );
  assert.equal(code, 1);
  for (const name of ["get_state", "update_state"]) assert.match((await server.error(name)).message, /resolve-merge/);
  assert.match(warningsOf(await server.data("record_decision", { title: "Go on", decision: "Yes" })), /resolve-merge/);
  assert.match(warningsOf(await server.data("get_task_context", { task: "Go on" })), /resolve-merge/);

  assert.equal((await cli(project, "resolve-merge")).data.resolved, true);
  const { state, warnings } = await server.data("get_state");
  assert.deepEqual([state.risks, state.port, state.host, state.fresh, warnings], [
    ["a", "ours", "theirs"],
    2,
    "y",
    true,
    undefined,
  ]);
  assert.equal((await cli(project, "resolve-merge")).data.resolved, false);

  const { update_id } = await server.data("update_state", { patch: { port: 3 } });
  assert.equal((await project.run(NAME, ["undo", update_id])).code, 0);
  assert.deepEqual((await server.data("get_state")).state, state);
});

projectTest("resolve-merge names a value that both sides set, and goes on once they agree", async (project) => {
  const server = await project.connect(NAME);
  const side = (name) => update({ patch: { db: { engine: name } }, append: { goals: `Try ${name}` } });
  await mergeBranches(project, server, () => {}, side("sqlite"), side("duckdb"));
  const conflicted = project.read(STATE);
  const { code, error } = await cli(project, "resolve-merge");
  assert.deepEqual([code, error.context.keys, project.read(STATE)], [1, ["/db/engine"], conflicted]);

  project.write(STATE, conflicted.replace('"duckdb"', '"sqlite"'));
  await cli(project, "resolve-merge");
  assert.partialDeepStrictEqual(JSON.parse(project.read(STATE)), {
    goals: ["Try sqlite", "Try duckdb"],
    db: { engine: "sqlite" },
  });
});

projectTest("resolve-merge merges long lists, and rounds no number", async (project) => {
  const server = await project.connect(NAME);
  const facts = Array.from({ length: 30 }, (_, n) => `A fact that is long enough, number ${n}`);
  const start = async () => {
    project.write(STATE, '{\n  "channel": 1234567890123456789\n}\n');
    await update({ append: { facts } })(server);
  };
  const side = (name, gone) => update({ append: { facts: name }, remove: { facts: gone } });
  assert.equal(await mergeBranches(project, server, start, side("ours", facts[29]), side("theirs", facts[28])), 1);
  await cli(project, "resolve-merge");
  assert.deepEqual(JSON.parse(project.read(STATE)).facts, [...facts.slice(0, 28), "ours", "theirs"]);
  assert.match(project.read(STATE), /1234567890123456789/);

  project.write(STATE, '{\n<<<<<<< a\n"a": 1\n=======\n"b": 1234567890123456789\n>>>>>>> b\n}');
  assert.match((await cli(project, "resolve-merge")).error.message, /would round the number/);
});

projectTest(
  "two branches that revise one decision merge, and a disagreement shows until it is settled",
  async (project) => {
    const server = await project.connect(NAME);
    let id;
    const start = async () => {
      ({ id } = await server.data("record_decision", {
        title: "Old",
        decision: "Old",
        status: "proposed",
        evidence: "Seen",
      }));
    };
    const revise = (args) => () => server.data("revise_decision", { id, ...args });
    const ours = revise({ status: "accepted", title: "New", applies_when: "a" });
    const theirs = revise({ status: "rejected", decision: "New", applies_when: "b" });
    assert.equal(await mergeBranches(project, server, start, ours, theirs), 0);
    const { record } = await server.data("search_state", { id });
    assert.deepEqual([record.title, record.decision, record.applies_when, record.revisions.length], ["New", "New", [
      "b",
      "a",
    ], 2]);
    assert.match(record.uncertain, /revised its status differently/);
    assert.deepEqual([(await cli(project, "check")).code, (await cli(project, "check", "--strict")).code], [0, 1]);
    await revise({ status: record.status })();
    assert.equal((await cli(project, "check", "--strict")).code, 0);
  },
);

projectTest(
  "rival successors show in check and the brief, and a clone's timeline has every record once",
  async (project) => {
    const server = await project.connect(NAME);
    const ids = [];
    const decide = (title) => async () => {
      ids.push((await server.data("record_decision", { title, decision: title, supersedes: ids.slice(0, 1) })).id);
    };
    await mergeBranches(project, server, decide("On Redis"), decide("On SQS"), decide("On Postgres"));
    const strict = await project.run(NAME, ["check", "--strict"]);
    assert.deepEqual([strict.code, ids.filter((id) => strict.stdout.includes(id))], [1, ids]);
    const brief = async () => (await project.run("throughline", ["brief"])).stdout;
    assert.match(await brief(), /On Postgres.* and .*On SQS.* each supersede .*On Redis/);
    await server.data("revise_decision", { id: ids[1], status: "rejected" });
    assert.doesNotMatch(await brief(), /each supersede/);

    await project.git("add", ".");
    await project.git("commit", "-qm", "Settle");
    await project.git("clone", "-q", ".", "../clone");
    const timeline = async (cwd) => (await project.run("throughline", ["events"], { cwd })).stdout;
    assert.equal(await timeline("../clone"), await timeline("."));
    assert.equal((await timeline("../clone")).match(/decision\.(recorded|revised)/g).length, 4);
  },
);
