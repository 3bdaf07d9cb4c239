import { assert } from "../../support/assert.ts";
import { EVENTS, SAMPLE, serveState, STATE, stateAt } from "../../support/gdd_state.ts";
import { projectTest } from "../../support/project.ts";

projectTest("a failed or unclear must-have keeps the gate shut until a tool sets it", async (project) => {
  const must_haves =
    "M-1: Contrast | status: **failed** (3:1)\nM-2: Speed | status: mostly\nM-3: Size | status: fail ❌";
  const server = await serveState(project, stateAt("plan", { decisions: "D-1: Blue (locked)", must_haves }));
  const { state, warnings } = await server.data("get");
  assert.deepEqual(state.must_haves.map(({ status }) => status), ["fail", "unclear", "fail"]);
  assert.match(warnings[0].message, /M-2 is unclear/);
  assert.equal((await server.error("transition_stage", { to: "design" })).context.blockers.length, 3);
  await server.data("add_must_have", { id: "M-2", text: "Quick" });
  assert.match(project.read(STATE), /M-2: Quick \| status: mostly/);
  for (const id of ["M-1", "M-2", "M-3"]) await server.data("add_must_have", { id, status: "pass" });
  assert.match(project.read(STATE), /\*\*pass\*\* \(3:1\)\nM-2: Quick \| status: pass\nM-3: Size \| status: pass\n/);
  await server.data("transition_stage", { to: "design" });
  project.write(STATE, project.read(STATE).replace("Quick | status: pass", "$&?"));
  assert.match((await server.error("transition_stage", { to: "verify" })).message, /M-2 is unclear/);
});

projectTest("repeated and commented ids get a warning, and a commented id is not handed out", async (project) => {
  const server = await serveState(
    project,
    stateAt("plan", {
      decisions: "<!-- D-01: Blue (locked) -->\n<!--\n- D-03: Round\n-->",
      must_haves: "M-1: Fast\nM-01: Small\n<!-- M-2: Cheap -->",
    }),
  );
  const { warnings } = await server.data("get");
  assert.equal(warnings.length, 2);
  assert.match(warnings[0].message, /<decisions> reads as empty.*D-01 and 1 other/);
  assert.match(warnings[1].message, /M-01 repeats/);
  assert.equal((await server.data("add_decision", { text: "New" })).decision.id, "D-4");
  assert.equal((await server.data("add_must_have", { text: "New" })).must_have.id, "M-3");
  assert.match((await server.data("add_must_have", { id: "M-1", status: "pass" })).warnings[0].message, /not changed/);

  project.write(STATE, stateAt("plan", { decisions: "<!-- D-01: [decision text] (locked | tentative) -->" }));
  assert.equal((await server.data("get")).warnings, undefined);
  assert.equal((await server.data("add_decision", { text: "New" })).decision.id, "D-1");
});

projectTest("a create that is repeated within five minutes gives its first result, in any process", async (project) => {
  const [first, second] = [await serveState(project), await project.connect("gdd-state")];
  for (const tool of ["add_decision", "add_must_have", "add_blocker"]) {
    const add = (server, text) => server.data(tool, { text });
    const result = await add(first, "Again");
    const events = project.read(EVENTS);
    assert.deepEqual(await add(second, "Again"), result);
    assert.equal(project.read(EVENTS), events);
    // As after a crash between the write and its event.
    project.write(EVENTS, "");
    assert.deepEqual(await add(second, "Again"), result);

    await add(first, "Between");
    assert.equal((await add(first, "Again")).count, result.count + 2);
    const earlier = new Date(Date.now() - 301_000).toISOString();
    project.write(EVENTS, project.read(EVENTS).replace(/(?<="timestamp":")[^"]+/g, earlier));
    assert.equal((await add(first, "Again")).count, result.count + 3);
  }
  assert.equal((await first.data("add_decision", { text: "Again", status: "locked" })).decision.status, "locked");
});

projectTest("a long state comes in pages of under 40,000 characters, which hold all of it", async (project) => {
  const decisions = Array.from({ length: 900 }, (_, n) => `D-${n + 1}: ${'A "wide" margin. '.repeat(4)}(locked)`);
  const prose = "🌊 Tide notes\n".repeat(5000);
  const blocks = { decisions: decisions.join("\n"), must_haves: "M-1: Fast" };
  const server = await serveState(project, stateAt("brief", blocks) + prose);
  const pages = [await server.data("transition_stage", { to: "explore" })];
  assert.deepEqual([pages[0].state.position.stage, pages[0].state.must_haves.length], ["explore", 1]);
  assert.match(pages[0].warnings[0].message, /decisions.*call get with page 2/);
  while (pages.at(-1).next_page) pages.push(await server.data("get", { page: pages.at(-1).next_page }));
  assert.ok(pages.every((page) => JSON.stringify(page).length < 40_000 && page.pages === pages.length));
  assert.deepEqual(
    pages.flatMap(({ state }) => state.decisions ?? []).map(({ id }) => id),
    decisions.map((line) => line.split(":")[0]),
  );
  assert.equal(pages.map(({ state }) => state.body_trailer ?? "").join(""), prose);
  assert.deepEqual(Object.keys(await server.data("get", { fields: ["must_haves"] })), ["state", "path"]);
  assert.equal((await server.error("get", { page: pages.length + 1 })).code, "VALIDATION_PAGE_INVALID");
});

projectTest("handoff-sourced and summaries of several words are statuses", async (project) => {
  const server = await serveState(project, SAMPLE);
  for (const status of ["handoff-sourced", "paused:handoff-sourced", "patterns mapped: 12", "paused:plan is checked"]) {
    await server.data("update_progress", { status });
    assert.equal((await server.data("get")).state.position.status, status);
  }
  for (const status of ["running", " running ", "paused:  running"]) await server.error("set_status", { status });
});
