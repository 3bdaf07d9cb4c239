import { assert } from "../../support/assert.ts";
import { EVENTS, SAMPLE, serveState, STATE, stateAt } from "../../support/gdd_state.ts";
import { projectTest } from "../../support/project.ts";

projectTest(
  "line breaks in a blocker are cleaned, and names that would break the file are refused",
  async (project) => {
    const server = await serveState(project, stateAt("plan"));
    const { blocker } = await server.data("add_blocker", { text: "a \r\n b\u0000c", stage: "", date: "2028-02-29" });
    assert.deepEqual(blocker, { stage: "plan", date: "2028-02-29", text: "a b c" });
    for (const stage of ["a]b", "a\nb", "x".repeat(65)]) {
      assert.equal((await server.error("add_blocker", { text: "x", stage })).code, "VALIDATION_STAGE_INVALID");
    }
    for (const item of [{ name: "a:b", status: "available" }, { name: "<a", status: "available" }, "figma"]) {
      const { code } = await server.error("probe_connections", { probe_results: [item] });
      assert.equal(code, "VALIDATION_PROBE_RESULT_NAME");
    }
    assert.deepEqual((await server.data("get")).state.blockers, [blocker]);
  },
);

projectTest("decision text cannot forge an entry or a block", async (project) => {
  const server = await serveState(project, stateAt("plan"));
  for (const [at, gap] of ["\n", "\r", "\u2028", "\u0085"].entries()) {
    await server.data("add_decision", {
      id: `D-${at + 1}`,
      text: `a${gap}D-99: forged (locked)${gap}</decisions>${gap}<decisions>`,
    });
  }
  const text = "a D-99: forged (locked) </decisions> <decisions>";
  const expected = [1, 2, 3, 4].map((n) => ({ id: `D-${n}`, text, status: "tentative" }));
  assert.deepEqual((await server.data("get")).state.decisions, expected);
});

projectTest("a patch cannot get around the gate", async (project) => {
  const server = await serveState(project);
  await server.data("frontmatter_update", { patch: { note: "x\nstage: verify" } });
  const refused = await server.error("frontmatter_update", { patch: { ok: 1, "stage ": "verify" } });
  assert.equal(refused.code, "VALIDATION_FORBIDDEN_KEY");
  assert.equal(project.read(STATE), SAMPLE.replace("coastal\n", 'coastal\nnote: "x stage: verify"\n'));
});

projectTest("adding to a block keeps its comments, notes and loose entries, and counts their ids", async (project) => {
  const server = await serveState(project);
  assert.equal((await server.data("add_decision", { text: "New" })).count, 3);
  assert.equal(project.read(STATE), SAMPLE.replace("</decisions>", "D-8: New (tentative)\n</decisions>"));
});

projectTest("a change to the frontmatter or position touches only its line", async (project) => {
  const server = await serveState(project);
  await server.data("frontmatter_update", { patch: { cycle: "tide-tables", wave: "3" } });
  await server.data("update_progress", { task_progress: "9/4" });
  assert.equal(project.read(STATE), SAMPLE.replaceAll("wave: 2", "wave: 3").replace("1/4", "9/4"));
});

projectTest("mixed endings, invalid UTF-8, block order and a missing final newline all stay", async (project) => {
  const latin1 = (text) => Uint8Array.from(text, (character) => character.charCodeAt(0));
  const text =
    "---\r\n---\n<must_haves>\nM-1: caf\xe9 | status: fail\n\n</must_haves>\r\n\xff\n<prototyping>\n<odd/>\n" +
    "</prototyping>\n<position>\n</position>";
  const server = await serveState(project, latin1(text));
  await server.data("add_must_have", { id: "M-1", status: "pass" });
  await server.data("add_must_have", { text: "b" });
  await server.data("add_decision", { text: "c" });
  const expected = text.replace("fail\n", "pass\nM-2: b | status: pending\r\n") +
    "\r\n\r\n<decisions>\r\nD-1: c (tentative)\r\n</decisions>";
  assert.deepEqual(Deno.readFileSync(project.path(STATE)), latin1(expected));
});

projectTest("the status labels that skills send are stored verbatim", async (project) => {
  const server = await serveState(project);
  const labels = [
    "brief_complete",
    "audit_done",
    "sweep_done",
    "paused:in_progress",
    "design_wave_2: serial, reason=x y",
  ];
  for (const status of labels) {
    const { position } = await server.data("update_progress", { status, task_progress: "2/4" });
    assert.partialDeepStrictEqual(position, { status, task_progress: "2/4" });
    assert.ok(project.read(STATE).includes(`\nstatus: ${status}\n`));
  }
  for (const status of ["running", "paused:running", "plan_", "plan_a\nb", `plan_${"x".repeat(252)}`, 4]) {
    assert.equal((await server.error("set_status", { status })).code, "VALIDATION_STATUS_INVALID");
  }
});

projectTest("ids compare by number, and a used decision id is never duplicated", async (project) => {
  const server = await serveState(project);
  assert.equal((await server.error("add_decision", { id: "D-1", text: "Other" })).code, "OPERATION_DUPLICATE_ID");
  assert.deepEqual(
    await server.data("add_decision", { id: "D-1", text: "Heights are in metres", status: "tentative" }),
    {
      decision: { id: "D-01", text: "Heights are in metres", status: "tentative" },
      count: 2,
      action: "update",
    },
  );
  assert.equal((await server.data("add_must_have", { id: "M-2", status: "fail" })).must_have.id, "M-02");
  assert.equal((await server.error("add_must_have", { id: "M-3", status: "fail" })).code, "VALIDATION_MISSING_FIELD");
  const expected = SAMPLE.replace("(locked —", "(tentative —").replace("a phone", "a phone | status: fail");
  assert.equal(project.read(STATE), expected);
  await server.data("add_decision", { id: "D-99999999999999999999", text: "Far" });
  assert.equal((await server.data("add_decision", { text: "On" })).decision.id, "D-100000000000000000000");
});

projectTest("rewording a must-have keeps its status", async (project) => {
  const { must_have } = await (await serveState(project)).data("add_must_have", { id: "M-01", text: "Works offline" });
  assert.equal(must_have.status, "pass");
  assert.equal(project.read(STATE), SAMPLE.replace("Works with no signal", "Works offline"));
});

projectTest("a symbolic link is written through, and the mode is kept", async (project) => {
  project.write("docs/state.md", SAMPLE);
  Deno.chmodSync(project.path("docs/state.md"), 0o600);
  Deno.mkdirSync(project.path(".design"));
  Deno.symlinkSync("../docs/state.md", project.path(STATE));
  await (await project.connect("gdd-state")).data("set_status", { status: "blocked" });
  assert.ok(Deno.lstatSync(project.path(STATE)).isSymlink);
  assert.match(project.read("docs/state.md"), /status: blocked/);
  assert.equal(Deno.statSync(project.path("docs/state.md")).mode & 0o777, 0o600);
}, { ignore: Deno.build.os === "windows" });

projectTest("nonsense is refused with its field's code, and nothing is written or logged", async (project) => {
  const server = await serveState(project);
  const nested = (depth) => depth === 0 ? 1 : { a: nested(depth - 1) };
  for (
    const [tool, args, code] of [
      ["add_decision", { text: " \n " }, "MISSING_FIELD"],
      ["add_decision", { text: 5, status: 5 }, "MISSING_FIELD"],
      ["add_decision", { text: "x", id: 5 }, "ID_FORMAT"],
      ["add_must_have", { id: "X-1", status: "done" }, "MISSING_FIELD"],
      ["add_must_have", { text: "x", id: "X-1" }, "ID_FORMAT"],
      ["resolve_blocker", { index: 0.7 }, "INDEX_FORMAT"],
      ["resolve_blocker", { id: "-1" }, "INDEX_NEGATIVE"],
      ["resolve_blocker", { text: " " }, "ONEOF_REQUIRED"],
      ["add_blocker", { text: "x", date: "2026-13-45" }, "DATE_FORMAT"],
      ["add_blocker", { text: "x", date: "2026-02-30", stage: "]" }, "DATE_FORMAT"],
      ["frontmatter_update", { patch: { wave: "abc" } }, "WAVE_FORMAT"],
      ["frontmatter_update", { patch: ["a"] }, "MISSING_FIELD"],
      ["frontmatter_update", { patch: { "#a": 1 } }, "KEY_FORMAT"],
      ["checkpoint", { label: "a: b" }, "LABEL_FORMAT"],
      ["update_progress", { task_progress: 3 }, "TASK_PROGRESS_FORMAT"],
      ["transition_stage", {}, "STAGE_INVALID"],
      ["add_decision", { text: "x".repeat(8193) }, "INPUT_FIELD_TOO_LARGE"],
      ["frontmatter_update", { patch: nested(40) }, "INPUT_TOO_DEEP"],
      ["get", { fields: Array(9).fill("x".repeat(8000)) }, "INPUT_TOO_LARGE"],
    ]
  ) {
    assert.partialDeepStrictEqual(await server.error(tool, args), { code: `VALIDATION_${code}`, kind: "validation" });
  }
  assert.equal(project.read(STATE), SAMPLE);
  assert.equal(project.exists(EVENTS), false);
});

projectTest("a blocker is found by the padded text it was added with, by id, or by a unique part", async (project) => {
  const server = await serveState(project);
  for (const text of ["  Buoy down ", "Buoy adrift", "Mast bent"]) await server.data("add_blocker", { text });
  assert.partialDeepStrictEqual(await server.error("resolve_blocker", { contains: "BUOY" }), {
    code: "OPERATION_BLOCKER_AMBIGUOUS",
    context: { indexes: [1, 2] },
  });
  for (const selector of [{ text: "  Buoy down " }, { contains: "BUOY" }, { id: "1" }]) {
    await server.data("resolve_blocker", selector);
  }
  assert.equal(project.read(STATE), SAMPLE);
});

projectTest("probes store the bare status word, and any name is ordinary", async (project) => {
  const server = await serveState(project);
  const probe_results = [
    { name: "figma", status: "available" },
    { name: "__proto__", status: "unreachable" },
    { name: "__proto__", status: "available (slowly)" },
  ];
  const { updated, warnings } = await server.data("probe_connections", { probe_results });
  assert.deepEqual([updated, warnings.length], [["figma", "__proto__", "__proto__"], 1]);
  assert.equal(project.read(STATE), SAMPLE.replace("</connections>", "__proto__: available\n</connections>"));
  assert.match(project.read(EVENTS), /"__proto__":\{"before":"unavailable","after":"available"\}/);
});

projectTest("a checkpoint on a completed stage also stamps its completion", async (project) => {
  const server = await serveState(project);
  await server.data("checkpoint");
  assert.equal((await server.data("get")).state.timestamps.plan_completed_at, "~");
  await server.data("set_status", { status: "plan_complete" });
  const { last_checkpoint, timestamp_key } = await server.data("checkpoint");
  const { timestamps } = (await server.data("get")).state;
  assert.deepEqual([timestamps[timestamp_key], timestamps.plan_completed_at], [last_checkpoint, last_checkpoint]);
});
