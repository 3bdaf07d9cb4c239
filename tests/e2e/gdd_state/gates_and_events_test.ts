import { assert } from "../../support/assert.ts";
import { EVENTS, serveState, STATE, stateAt } from "../../support/gdd_state.ts";
import { projectTest } from "../../support/project.ts";

projectTest("a transition to the current stage resumes it, writing and logging nothing", async (project) => {
  const server = await serveState(project, stateAt("plan"));
  assert.partialDeepStrictEqual(await server.data("transition_stage", { to: "plan" }), { from: "plan", noop: true });
  assert.deepEqual([project.read(STATE), project.exists(EVENTS)], [stateAt("plan"), false]);
  project.write(STATE, stateAt("plan").replace("plan", "brief"));
  assert.equal((await server.error("transition_stage", { to: "plan" })).context.blockers.length, 1);
});

projectTest("a failed must-have counts as named only by its whole id", async (project) => {
  const blocks = { decisions: "D-1: Drop M-10, see ITEM-1 (locked)", must_haves: "M-1: Coins | status: fail" };
  const server = await serveState(project, stateAt("plan", blocks));
  const { blockers } = (await server.error("transition_stage", { to: "design" })).context;
  assert.equal(blockers.length, 1);
  assert.match(blockers[0], /M-1\b/);
  await server.data("add_decision", { text: "Accept M-01." });
  assert.equal((await server.data("transition_stage", { to: "design" })).state.frontmatter.stage, "design");
  assert.deepEqual(project.readJsonLines(EVENTS).map(({ type, stage, payload }) => [type, stage, payload.pass]), [
    ["state.transition", "plan", false],
    ["state.mutation", "plan", undefined],
    ["state.transition", "design", true],
  ]);
});

projectTest(
  "an unknown stage is vetoed with one reason, and the target stands in for it in the event",
  async (project) => {
    const server = await serveState(project, stateAt("scan"));
    assert.equal((await server.error("transition_stage", { to: "explore" })).context.blockers.length, 1);
    await server.data("checkpoint");
    const [veto, mutation] = project.readJsonLines(EVENTS);
    assert.deepEqual([veto.stage, veto.payload.from], ["explore", "explore"]);
    assert.deepEqual(Object.keys(mutation), ["type", "timestamp", "sessionId", "payload", "_meta"]);
  },
);

projectTest(
  "a secret reaches neither the state nor the events, and its blocker can still be resolved",
  async (project) => {
    const secret = `sk-ant-api03-${"aB3".repeat(20)}`;
    const text = `Rotate ${secret} before the risk-assessment-of-the-harbour`;
    const server = await serveState(project);
    assert.match((await server.data("add_decision", { text })).warnings[0].message, /secret.*anthropic/);
    await server.data("add_must_have", { text });
    await server.data("add_blocker", { text });
    await server.data("set_status", { status: text });
    await server.data("frontmatter_update", { patch: { note: text } });
    await server.error("frontmatter_update", { patch: { [secret]: 1 } });
    await server.error("checkpoint", { label: secret });
    assert.ok(!project.read(STATE).includes(secret));
    await server.data("resolve_blocker", { text });
    project.write(STATE, project.read(STATE).replace("</blockers>", `[plan] [2026-02-02]: ${text}\n$&`));
    await server.data("resolve_blocker", { text });
    assert.ok(!project.read(EVENTS).includes(secret));
    const [event] = project.readJsonLines(EVENTS);
    assert.equal(
      event.payload.diff.appended.text,
      "Rotate [REDACTED:anthropic] before the risk-assessment-of-the-harbour",
    );
    assert.match(event.sessionId, /^gdd-mcp-\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-\d{3}Z-\d+$/);
  },
);

projectTest("a deleted log folder is recreated", async (project) => {
  const server = await serveState(project);
  await server.data("checkpoint");
  Deno.removeSync(project.path(".design/telemetry"), { recursive: true });
  await server.data("set_status", { status: "blocked" });
  assert.deepEqual(project.readJsonLines(EVENTS).map(({ payload }) => payload), [
    { tool: "gdd_state__set_status", diff: { status: { before: "in_progress", after: "blocked" } } },
  ]);
});

projectTest("a log that cannot be written does not fail the call", async (project) => {
  project.write("plain-file", "");
  const server = await serveState(project, undefined, { env: { GDD_EVENTS_PATH: "plain-file/events.jsonl" } });
  await server.data("set_status", { status: "blocked" });
  await server.close();
  assert.match(server.stderr, /Could not log/);
});
