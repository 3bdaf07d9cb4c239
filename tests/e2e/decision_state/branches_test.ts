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
