import * as fc from "fast-check";
import { undoUpdate } from "../../src/decision_state/writes/update_state.ts";
import { assert } from "../support/assert.ts";
import { snapshot, STATE, toolsIn, warningsOf } from "../support/decision_state.ts";
import { projectTest } from "../support/project.ts";

/** Appendix A of RFC 7386: target, patch and result, wherever target and patch are both objects. */
const RFC_EXAMPLES = [
  [{ a: "b" }, { a: "c" }, { a: "c" }],
  [{ a: "b" }, { b: "c" }, { a: "b", b: "c" }],
  [{ a: "b" }, { a: null }, {}],
  [{ a: "b", b: "c" }, { a: null }, { b: "c" }],
  [{ a: ["b"] }, { a: "c" }, { a: "c" }],
  [{ a: "c" }, { a: ["b"] }, { a: ["b"] }],
  [{ a: { b: "c" } }, { a: { b: "d", c: null } }, { a: { b: "d" } }],
  [{ a: [{ b: "c" }] }, { a: [1] }, { a: [1] }],
  [{ e: null }, { a: 1 }, { e: null, a: 1 }],
  [{}, { a: { bb: { ccc: null } } }, { a: { bb: {} } }],
];

projectTest("patch gives the result of each example in RFC 7386", async (project) => {
  const tools = toolsIn(project);
  for (const [target, patch, result] of RFC_EXAMPLES) {
    project.write(STATE, JSON.stringify(target));
    await tools.data("update_state", { patch });
    assert.deepEqual((await tools.data("get_state")).state, { format: 1, ...result });
  }
});

projectTest("undo reverses any update", async (project) => {
  const tools = toolsIn(project);
  const key = fc.constantFrom("a", "b", "", "x/y", "~0", "7", "__proto__", "constructor");
  const objectOf = (value) => fc.array(fc.tuple(key, value), { maxLength: 3 }).map(Object.fromEntries);
  const leaf = fc.oneof(fc.constantFrom(null, true, 0, 1.5, "", "é"), fc.array(fc.nat(3), { maxLength: 3 }));
  const object = objectOf(fc.oneof(leaf, objectOf(fc.oneof(leaf, objectOf(leaf)))));
  const lists = fc.record({ risks: fc.array(fc.constantFrom("p", "q", { r: 1 }), { maxLength: 3 }) });
  let undone = 0;
  await fc.assert(
    fc.asyncProperty(
      object,
      lists,
      object,
      lists,
      lists,
      fc.constantFrom(0, 2, 4),
      async (start, risks, patch, append, remove, indent) => {
        const before = JSON.parse(JSON.stringify({ format: 1, ...start, ...risks }));
        project.write(STATE, JSON.stringify(before, null, indent));
        const { update_id } = await tools.data("update_state", { patch, append, remove });
        if (update_id) await tools.store.write([], (draft) => undoUpdate(draft, update_id)).then(() => undone++);
        assert.deepEqual(JSON.parse(project.read(STATE)), before);
      },
    ),
    { seed: 7386, numRuns: 80 },
  );
  assert.ok(undone > 60);
});

projectTest("undo refuses once the value has changed again, and ignores changes elsewhere", async (project) => {
  const tools = toolsIn(project);
  const undo = ({ update_id }) => tools.store.write([], (draft) => undoUpdate(draft, update_id));
  const first = await tools.data("update_state", { patch: { owner: "web", port: 1 } });
  const second = await tools.data("update_state", { patch: { port: 2 } });
  await tools.data("update_state", { append: { goals: "Ship" } });
  await assert.rejects(undo(first), { code: "UNDO_CONFLICT", message: /\/port changed/ });
  await undo(second);
  await undo(first);
  assert.deepEqual(Object.keys((await tools.data("get_state")).state).slice(6), []);
  assert.deepEqual((await tools.data("get_state", { path: "/goals" })).state, ["Ship"]);
});

projectTest("an update reports what it changed and each item it dropped", async (project) => {
  const tools = toolsIn(project);
  await tools.data("update_state", { append: { risks: ["a", "b", "a"], "/team/names": "x" } });
  const reply = await tools.data("update_state", {
    patch: { risks: ["b", "c"], team: null },
    append: { risks: ["b", "d"] },
    remove: { risks: ["c", "never there"] },
    reason: "Tidy",
  });
  assert.deepEqual(reply.changed, ["/risks", "/team"]);
  assert.deepEqual(reply.removed, [{ path: "/risks", item: "a" }, { path: "/team/names", item: "x" }]);
  assert.match(warningsOf(reply), /no item "never there"/);
  const { record } = await tools.data("search_state", { id: reply.update_id });
  assert.equal(record.reason, "Tidy");
  assert.deepEqual(record.changes[0], { path: "/risks", before: ["a", "b"], after: ["b", "d"] });
});

projectTest("a call that changes nothing or is refused leaves nothing", async (project) => {
  const tools = toolsIn(project);
  const { revision } = await tools.data("get_state");
  assert.equal((await tools.data("update_state", { patch: { goals: [] } })).update_id, null);
  assert.equal((await tools.error("update_state", { patch: { format: 2 } })).code, "VALIDATION_RESERVED_KEY");
  assert.equal((await tools.error("update_state", { patch: [1] })).kind, "validation");
  assert.ok(!project.exists(".claude-state"));

  await tools.data("update_state", { patch: { name: "x" }, expected_revision: revision });
  const before = snapshot(project);
  const stale = await tools.error("update_state", { patch: { name: "y" }, expected_revision: revision });
  assert.equal(stale.kind, "state_conflict");
  assert.equal((await tools.error("update_state", { append: { name: "y" } })).code, "VALIDATION_NOT_A_LIST");
  assert.match((await tools.error("get_state", { path: "/nmae" })).message, /the keys .*name/);
  assert.deepEqual(snapshot(project), before);
});

projectTest("a state laid out by hand keeps every byte but the changed value", async (project) => {
  const text =
    '\ufeff{\r\n\t"format": 1,\r\n\t"id": 12345678901234567890,\r\n\t"goals": ["a",  "b"],\r\n\r\n\t"port": 1\r\n}';
  project.write(STATE, text);
  await toolsIn(project).data("update_state", { patch: { port: 2 } });
  assert.equal(project.read(STATE), text.replace('"port": 1', '"port": 2'));
});

projectTest("an edit beside odd text keeps it, and one that cannot is refused by name", async (project) => {
  const tools = toolsIn(project);
  const cases = [
    ['{"format":1,"ids":[1e3, 12345678901234567890]}', { append: { ids: 7 } }, ["890]", "890, 7]"]],
    ['{"format":1,"ids":[1.0,"x",12345678901234567890]}', { remove: { ids: "x" } }, ['"x",', ""]],
    ['{"format":1,"a":["one"],"a":["\\u00e9"]}\n', { patch: { b: 1 } }, ["]}", '],"b":1}']],
    ['{\r\n  "format": 1,\n  "l": []\r\n}', { append: { l: "x" } }, ["[]", '[\r\n    "x"\r\n  ]']],
  ];
  for (const [text, edit, [from, to]] of cases) {
    project.write(STATE, text);
    await tools.data("update_state", edit);
    assert.equal(project.read(STATE), text.replace(from, to));
  }
  const refused = [
    ["DUPLICATE_KEY", new TextEncoder().encode('{"l":["one"],"l":["two"]}')],
    ["FILE_ENCODING", Uint8Array.from('{"goals":["caf\xe9"]}', (letter) => letter.charCodeAt(0))],
    ["FILE_ENCODING", new Uint8Array(Uint16Array.from("\ufeff{}", (letter) => letter.charCodeAt(0)).buffer)],
  ];
  for (const [code, bytes] of refused) {
    project.write(STATE, bytes);
    const error = await tools.error("update_state", { append: { l: "x" } });
    assert.deepEqual([error.code, error.context.path, Deno.readFileSync(project.path(STATE))], [code, STATE, bytes]);
    await tools.data("get_state");
  }
});

projectTest("an edit to a long list stores only its own items, and can be undone", async (project) => {
  const tools = toolsIn(project);
  const undo = ({ update_id }) => tools.store.write([], (draft) => undoUpdate(draft, update_id));
  const facts = Array.from({ length: 90 }, (_, n) => `Fact ${n % 80}: the gauge reports every ten minutes`);
  const text = JSON.stringify({ format: 1, facts }, null, 2);
  project.write(STATE, text);
  const first = await tools.data("update_state", {
    append: { facts: "New" },
    remove: { facts: [facts[0], facts[40]] },
  });
  assert.ok(project.read(`.claude-state/updates/${first.update_id}.json`).length < 1000);
  const second = await tools.data("update_state", { append: { facts: "Newer" } });
  await assert.rejects(undo(first), { code: "UNDO_CONFLICT" });
  await undo(second);
  await undo(first);
  assert.equal(project.read(STATE), text);

  await fc.assert(
    fc.asyncProperty(fc.shuffledSubarray([...facts, "a", "b"]), async (list) => {
      await undo(await tools.data("update_state", { patch: { facts: [...list, "c"] } }));
      assert.equal(project.read(STATE), text);
    }),
    { seed: 1, numRuns: 15 },
  );
});

projectTest("a large state draws a warning, and one past the limit is refused but may shrink", async (project) => {
  const tools = toolsIn(project);
  project.write(STATE, JSON.stringify({ facts: ["x".repeat(270_000), "y"] }));
  assert.match((await tools.error("update_state", { append: { facts: "z" } })).message, /256 KiB/);
  assert.match(
    warningsOf(
      await tools.data("update_state", {
        patch: { facts: ["x".repeat(8000)], a: "y".repeat(8000), b: "z".repeat(500) },
      }),
    ),
    /16 KiB/,
  );
});

projectTest("removing a secret that was typed into the state does not copy it to the update", async (project) => {
  const fact = `The key is sk-${"a1".repeat(15)}`;
  project.write(STATE, JSON.stringify({ facts: [fact] }));
  await toolsIn(project).data("update_state", { remove: { facts: fact } });
  assert.doesNotMatch(JSON.stringify(snapshot(project)), /a1a1/);
});
