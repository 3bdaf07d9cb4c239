import { read } from "../../../src/gdd_state/mod.ts";
import { sleep } from "../../../src/shared/time.ts";
import { assert } from "../../support/assert.ts";
import { deadPid, EVENTS, LOCK, lockHeldBy, serveState, STATE, stateAt } from "../../support/gdd_state.ts";
import { projectTest } from "../../support/project.ts";

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));

async function servers(project, count) {
  project.write(STATE, stateAt("brief"));
  return await Promise.all(times(count, () => project.connect("gdd-state")));
}

projectTest("8 processes each pipeline 100 writes: all are kept, in the order sent", async (project) => {
  const writers = await servers(project, 8);
  await Promise.all(
    writers.flatMap((server, w) => times(100, (n) => server.data("add_decision", { text: `${w} ${n}` }))),
  );
  const { decisions } = await read(project.path(STATE));
  assert.equal(new Set(decisions.map(({ id }) => id)).size, 800);
  for (const w of writers.keys()) {
    assert.deepEqual(
      decisions.map(({ text }) => text).filter((text) => text[0] === `${w}`),
      times(100, (n) => `${w} ${n}`),
    );
  }
  assert.deepEqual(project.readJsonLines(EVENTS).map(({ payload }) => payload.diff.appended), decisions);
});

projectTest("a pipelined read sees every write sent before it", async (project) => {
  const [server] = await servers(project, 1);
  const counts = times(30, async (n) => {
    const [, { state }] = await Promise.all([server.data("add_blocker", { text: `${n}` }), server.data("get")]);
    return state.blockers.length;
  });
  assert.deepEqual(await Promise.all(counts), times(30, (n) => n + 1));
});

projectTest("a server that was the only writer sees a hand edit, whatever its next call comes to", async (project) => {
  const [server] = await servers(project, 1);
  async function editAfterWrites(from, to) {
    for (const text of ["a", "b", "c"]) await server.data("add_must_have", { text });
    project.write(STATE, project.read(STATE).replace(from, to));
  }
  await server.data("add_blocker", { text: "Fonts" });
  await server.data("add_decision", { text: "Blue", status: "locked" });

  await editAfterWrites("D-1:", "D-7:");
  assert.equal((await server.data("add_decision", { text: "Round" })).decision.id, "D-8");
  await editAfterWrites("Fonts", "Icons");
  assert.equal((await server.data("resolve_blocker", { text: "Icons" })).count, 0);
  await editAfterWrites("Blue (locked)", "Blue (tentative)");
  await server.data("add_decision", { id: "D-7", text: "Blue", status: "locked" });
  assert.match(project.read(STATE), /D-7: Blue \(locked\)\nD-8: Round/);
});

projectTest("four processes that meet a dead holder's lock take it over one at a time", async (project) => {
  const writers = await servers(project, 4);
  const stale = lockHeldBy(await deadPid());
  for (let round = 0; round < 40; round++) {
    project.write(LOCK, stale);
    await Promise.all(writers.map((server, w) => server.data("add_decision", { text: `${round} ${w}` })));
  }
  const { decisions } = await read(project.path(STATE));
  assert.deepEqual(decisions.map(({ id }) => id), times(160, (n) => `D-${n + 1}`));
});

projectTest("the same transition from four processes passes once", async (project) => {
  const movers = await servers(project, 4);
  for (let round = 1; round <= 15; round++) {
    project.write(STATE, stateAt("brief"));
    const results = await Promise.all(movers.map((server) => server.data("transition_stage", { to: "explore" })));
    assert.equal(results.filter(({ noop }) => !noop).length, 1);
    assert.equal(project.readJsonLines(EVENTS).length, round);
  }
});

projectTest("after each of 50 kills, every acknowledged write is there and the next call works", async (project) => {
  const acknowledged = [];
  let server = await serveState(project, stateAt("brief"));
  let seed = 7;
  for (let round = 0; round < 50; round++) {
    const next = project.connect("gdd-state");
    acknowledged.push((await server.data("add_decision", { text: `first ${round}` })).decision.text);
    const pending = times(
      30,
      (n) =>
        server.data("add_decision", { text: `${round} ${n}` }).then(
          ({ decision }) => acknowledged.push(decision.text),
          () => {},
        ),
    );
    seed = seed * 48271 % 0x7fffffff;
    await sleep(seed % 25);
    await server.kill();
    await Promise.all(pending);
    server = await next;
    const kept = new Set((await server.data("get", { fields: ["decisions"] })).state.decisions.map(({ text }) => text));
    assert.deepEqual(acknowledged.filter((text) => !kept.has(text)), []);
  }
  await server.data("checkpoint");
  assert.deepEqual([...Deno.readDirSync(project.path(".design"))].map(({ name }) => name).sort(), [
    "STATE.md",
    "telemetry",
  ]);
});
