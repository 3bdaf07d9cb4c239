import { assert } from "../../support/assert.ts";
import { SAMPLE, serveState, STATE, stateAt } from "../../support/gdd_state.ts";
import { projectTest } from "../../support/project.ts";

const SAMPLE_STATE = {
  frontmatter: {
    pipeline_state_version: "1.0",
    stage: "plan",
    cycle: "tide-tables",
    wave: 2,
    started_at: "2026-02-01T08:00:00.000Z",
    last_checkpoint: "2026-02-03T12:00:00.000Z",
    audiences: "",
  },
  position: {
    stage: "plan",
    wave: 2,
    task_progress: "1/4",
    status: "in_progress",
    handoff_source: "",
    handoff_path: "",
    skipped_stages: "",
  },
  decisions: [
    { id: "D-01", text: "Heights are in metres", status: "locked" },
    { id: "D-07", text: "Show the moon phase", status: "tentative" },
  ],
  must_haves: [
    { id: "M-01", text: "Works with no signal", status: "pass" },
    { id: "M-02", text: "The chart layout fits a phone", status: "pending" },
  ],
  prototyping: {
    sketches: [{
      slug: "curve",
      cycle: "tide-tables",
      decision: "D-01",
      status: "resolved",
      extra_attrs: { colour: "teal" },
    }],
    spikes: [{
      slug: "offline",
      cycle: "tide-tables",
      decision: "D-07",
      status: "resolved",
      verdict: "yes",
      extra_attrs: {},
    }],
    skipped: [{ at: "explore", cycle: "tide-tables", reason: "nothing open", extra_attrs: {} }],
  },
  quality_gate: {
    run: {
      started_at: "c",
      completed_at: "d",
      status: "pass",
      iteration: 2,
      commands_run: "lint,test",
      extra_attrs: {},
    },
  },
  connections: { figma: "available", preview: "not_configured" },
  blockers: [{ stage: "plan", date: "2026-02-02", text: "Gauge data: licence unclear" }],
  parallelism_decision: null,
  todos: "<!-- kept as written -->\n  pending: 2",
  timestamps: { plan_started_at: "2026-02-02T09:00:00.000Z", plan_completed_at: "~" },
  body_preamble: "\n# Tide tables\n\n",
  body_trailer: "\nNotes follow the blocks.\n",
};

projectTest("the frozen sample of format 1.0 opens whole, and reading writes nothing", async (project) => {
  const server = await serveState(project);
  assert.deepEqual(await server.data("get"), { state: SAMPLE_STATE, path: STATE });
  assert.deepEqual([...Deno.readDirSync(project.path(".design"))].map(({ name }) => name), ["STATE.md"]);
});

projectTest("a BOM, CRLF, CR, UTF-16 or a blank first line reads the same, and survives a write", async (project) => {
  const utf16 = (text) => new Uint8Array(Uint16Array.from(`\ufeff${text}`.split(""), (c) => c.charCodeAt(0)).buffer);
  const utf8 = (text) => new TextEncoder().encode(text);
  const savers = [
    (t) => utf8(`\ufeff${t}`),
    (t) => utf8(t.replaceAll("\n", "\r\n")),
    (t) => utf8(`\n${t}`),
    (t) => utf8(t.replaceAll("\n", "\r")),
    utf16,
  ];
  const server = await serveState(project);
  for (const save of savers) {
    project.write(STATE, save(SAMPLE));
    assert.deepEqual((await server.data("get")).state, SAMPLE_STATE);
    await server.data("add_decision", { text: "Été" });
    const expected = save(SAMPLE.replace("</decisions>", "D-8: Été (tentative)\n</decisions>"));
    assert.deepEqual(Deno.readFileSync(project.path(STATE)), expected);
  }
});

projectTest("free lines and incomplete tags are kept as notes, with a warning unless indented", async (project) => {
  const text = stateAt("plan", {
    blockers: "ask the port\n  indented note",
    prototyping: '<sketch slug="half"/>',
    connections: "figma: perhaps",
  }).replace("</position>", "wave: two\n</position>");
  const { state, warnings } = await (await serveState(project, text)).data("get");
  assert.deepEqual([state.blockers, state.prototyping.sketches, state.connections], [[], [], {}]);
  assert.equal(state.position.wave, 1);
  assert.deepEqual(warnings.map(({ line }) => text.split("\n")[line - 1]), [
    "wave: two",
    "ask the port",
    '<sketch slug="half"/>',
    "figma: perhaps",
  ]);
});

projectTest("entries inside a comment of several lines are not live", async (project) => {
  const blocks = { decisions: "<!--\nD-9: Old (locked)\n-->\n<!-- never closed\nD-1: Live", blockers: "<!-- a\nb -->" };
  const server = await serveState(project, stateAt("plan", blocks));
  const { state, warnings } = await server.data("get");
  assert.deepEqual([state.decisions.map(({ id }) => id), state.blockers, warnings], [["D-1"], [], undefined]);
  assert.equal((await server.error("add_decision", { text: "a --> b" })).code, "VALIDATION_OPEN_COMMENT");
  assert.equal((await server.data("add_decision", { text: "Next" })).decision.id, "D-2");
});

projectTest("only the final bracket or suffix is a status, in any letter case", async (project) => {
  const blocks = {
    decisions: "D-1: a (locked) b\nD-2: c (tentative) (Locked, see (2))\nD-3: d (locked-down mode)",
    must_haves: "M-1: e | status: fail | Status: PASS",
  };
  const { state } = await (await serveState(project, stateAt("plan", blocks))).data("get");
  assert.deepEqual([...state.decisions, ...state.must_haves].map(({ text, status }) => [text, status]), [
    ["a (locked) b", "tentative"],
    ["c (tentative)", "locked"],
    ["d (locked-down mode)", "tentative"],
    ["e | status: fail", "pass"],
  ]);
});

projectTest("a conflicted or broken file is named by line and never touched", async (project) => {
  const conflict = "<<<<<<< HEAD\nD-1: a\n=======\nD-1: b\n>>>>>>> other";
  const server = await serveState(project);
  for (
    const [text, line] of [
      [stateAt("plan", { decisions: conflict }), 9],
      [stateAt("plan").replace("stage: plan\n</position>", `${conflict}\n</position>`), 5],
      ["", 1],
      ["# Title\n", 1],
      ["---\nstage: plan\n", 1],
      ["---\n---\n", 1],
      [`${stateAt("plan")}<blockers>\n`, 7],
      [`${stateAt("plan")}<position>\n</position>\n`, 7],
    ]
  ) {
    project.write(STATE, text);
    for (const [tool, args] of [["get", {}], ["add_decision", { text: "x" }]]) {
      assert.partialDeepStrictEqual(await server.error(tool, args), { code: "PARSE_ERROR", context: { line } });
    }
    assert.equal(project.read(STATE), text);
  }
});

projectTest("a missing file says how to get one, and nothing is created", async (project) => {
  const server = await project.connect("gdd-state");
  for (const [tool, args] of [["get", {}], ["checkpoint", {}], ["transition_stage", { to: "plan" }]]) {
    const error = await server.error(tool, args);
    assert.partialDeepStrictEqual(error, { code: "OPERATION_STATE_NOT_FOUND", kind: "operation_failed" });
    assert.match(error.message, /init.*GDD_STATE_PATH/);
  }
  assert.deepEqual([...Deno.readDirSync(project.root)], []);
});

projectTest("fields picks parts; an empty list or a non-list means all", async (project) => {
  const server = await serveState(project);
  const parts = async (fields) => Object.keys((await server.data("get", { fields })).state);
  assert.deepEqual(await parts(["todos", "nonsense"]), ["todos"]);
  assert.deepEqual(await parts('["todos"]'), ["todos"]);
  for (const all of [[], "todos", 7, null]) assert.deepEqual(await parts(all), Object.keys(SAMPLE_STATE));
});

projectTest("a hand edit of the same size is seen by the very next call", async (project) => {
  const server = await serveState(project);
  await server.data("checkpoint");
  project.write(STATE, project.read(STATE).replace("metres", "fathom"));
  assert.equal((await server.data("get")).state.decisions[0].text, "Heights are in fathom");
});

projectTest("GDD_STATE_PATH may be absolute, but a relative one may not leave the project", async (project) => {
  project.write("../elsewhere.md", SAMPLE);
  const outside = await project.connect("gdd-state", { env: { GDD_STATE_PATH: "../elsewhere.md" } });
  const { code, context } = await outside.error("get");
  assert.equal(code, "VALIDATION_STATE_PATH_ESCAPE");
  assert.deepEqual(context, { raw: "../elsewhere.md", resolved: project.path("../elsewhere.md"), root: project.root });
  const absolute = await project.connect("gdd-state", { env: { GDD_STATE_PATH: context.resolved } });
  assert.equal((await absolute.data("get")).path, context.resolved);
});
