import { mutate, nextGate, read, transition } from "../../src/gdd_state/mod.ts";
import { assert } from "../support/assert.ts";
import { EVENTS, SAMPLE, STATE, stateAt } from "../support/gdd_state.ts";
import { projectTest } from "../support/project.ts";

projectTest("mutate rewrites only the lines that differ, and logs nothing", async (project) => {
  project.write(STATE, SAMPLE);
  await mutate(project.path(STATE), (state) => state);
  assert.equal(project.read(STATE), SAMPLE);
  await mutate(project.path(STATE), (state) => {
    state.decisions[1].status = "locked";
    state.decisions.unshift({ id: "D-0", text: "Two\nlines", status: "locked" });
    state.must_haves.shift();
    state.blockers = [];
    state.position.handoff_source = "sketches";
    state.prototyping.skipped.push({ at: "plan", cycle: "c", reason: 'said "no"', extra_attrs: {} });
    state.quality_gate.run.iteration = 3;
    delete state.connections.preview;
    return { ...state, todos: null, parallelism_decision: "serial", body_trailer: "End" };
  });
  assert.equal(
    project.read(STATE),
    SAMPLE.replace("moon phase", "moon phase (locked)")
      .replace("D-01: H", "D-0: Two lines (locked)\nD-01: H")
      .replace(/M-01.*\n/, "")
      .replace(/\[plan\].*\n<\/blockers>\n/, "</blockers>\n\n<parallelism_decision>\nserial\n</parallelism_decision>\n")
      .replace('source: ""', "source: sketches")
      .replace("</prototyping>", `<skipped at="plan" cycle="c" reason='said "no"'/>\n</prototyping>`)
      .replace('iteration="2"', 'iteration="3"')
      .replace("preview: not_loaded\n", "")
      .replace(/<todos>[^]*<\/todos>\n/, "")
      .replace("\nNotes follow the blocks.\n", "End"),
  );
  assert.equal(project.exists(EVENTS), false);
});

projectTest(
  "mutate refuses a state that would not read back, and passes on the caller's own error",
  async (project) => {
    project.write(STATE, SAMPLE);
    const path = project.path(STATE);
    for (
      const change of [
        () => undefined,
        (state) => ({ ...state, decisions: [{ id: "D-9", status: "locked" }] }),
        (state) => ({ ...state, decisions: [{ id: "D-9", text: "x", status: "maybe" }] }),
        (state) => ({ ...state, connections: { figma: "maybe" } }),
        (state) => ({ ...state, frontmatter: { ...state.frontmatter, owner: { name: "x" } } }),
        (state) => ({ ...state, position: { ...state.position, wave: "two" } }),
        (state) => ({ ...state, prototyping: { sketches: [{}], spikes: [], skipped: [] } }),
        (state) => ({ ...state, quality_gate: { run: {} } }),
        (state) => ({ ...state, decisions: [{ id: "one", text: "x", status: "locked" }] }),
        (state) => ({ ...state, blockers: [{ stage: "a]b", date: "d", text: "x" }] }),
        (state) => ({ ...state, todos: "a\n</todos>\nb" }),
        (state) => ({ ...state, timestamps: { "a:b": "c" } }),
        (state) => ({ ...state, body_trailer: "<position>\n</position>\n" }),
      ]
    ) await assert.rejects(mutate(path, change), { kind: "validation" });
    const own = new RangeError("mine");
    await assert.rejects(
      mutate(path, () => {
        throw own;
      }),
      own,
    );
    assert.equal(project.read(STATE), SAMPLE);
  },
);

projectTest("concurrent mutations are all kept, and a returned state is the caller's own copy", async (project) => {
  project.write(STATE, stateAt("brief"));
  const path = project.path(STATE);
  await Promise.all(Array.from({ length: 50 }, () =>
    mutate(path, (state) => {
      state.decisions.push({ id: `D-${state.decisions.length + 1}`, text: "x", status: "locked" });
      return state;
    })));
  (await read(path)).decisions[49].text = "changed";
  assert.deepEqual((await read(path)).decisions[49], { id: "D-50", text: "x", status: "locked" });
});

projectTest("mutate is redone on the new text when a hook writes in between", async (project) => {
  project.write(STATE, stateAt("brief"));
  let calls = 0;
  await mutate(project.path(STATE), (state) => {
    if (calls++ === 0) project.write(STATE, stateAt("plan"));
    return { ...state, todos: state.position.stage };
  });
  assert.equal(project.read(STATE), stateAt("plan", { todos: "plan" }));
});

projectTest("transition judges the gate, with the tools' error codes", async (project) => {
  const path = project.path(STATE);
  await assert.rejects(read(path), { code: "OPERATION_STATE_NOT_FOUND", kind: "operation_failed" });
  project.write(STATE, stateAt("brief"));
  const { state, pass, blockers } = await transition(path, "explore");
  assert.deepEqual([pass, blockers], [true, []]);
  const { to, needs } = nextGate(state);
  await assert.rejects(transition(path, to), {
    code: "TRANSITION_GATE_FAILED",
    context: { toStage: "plan", blockers: needs },
    blockers: needs,
  });
  await assert.rejects(transition(path, "ship"), { code: "VALIDATION_STAGE_INVALID" });
  assert.equal(project.exists(EVENTS), false);
});

projectTest(
  "a script outside the repository can use the library with no packages or configuration",
  async (project) => {
    project.write(STATE, stateAt("brief"));
    project.write(
      "script.js",
      `import { mutate, transition } from "${import.meta.resolve("../../src/gdd_state/mod.ts")}";
    await mutate("${STATE}", (state) => ({ ...state, todos: "pending: 2" }));
    await transition("${STATE}", "explore");`,
    );
    const args = ["run", "-A", "--no-config", "--no-npm", "script.js"];
    const { success, stderr } = await new Deno.Command(Deno.execPath(), { args, cwd: project.root }).output();
    assert.ok(success, new TextDecoder().decode(stderr));
    const { todos, position } = await read(project.path(STATE));
    assert.deepEqual([todos, position.stage], ["pending: 2", "explore"]);
  },
);
