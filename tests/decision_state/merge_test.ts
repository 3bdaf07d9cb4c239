import { conflictSides } from "../../src/decision_state/rules/conflict_sides.ts";
import { changesBetween } from "../../src/decision_state/rules/state_changes.ts";
import { mergeSides } from "../../src/decision_state/rules/state_merge.ts";
import { assert } from "../support/assert.ts";

/** Merges two branches, each given as the states it went through after `base`. */
function merge(base, ours, theirs) {
  const changes = (states) => states.flatMap((state, at) => changesBetween(states[at - 1] ?? base, state));
  return mergeSides({ ours: ours.at(-1), theirs: theirs.at(-1) }, { branches: [changes(ours), changes(theirs)] });
}

Deno.test("lists merge as sets, and a removal on either side holds", () => {
  const { merged } = merge({ l: ["a", "b", "c"] }, [{ l: ["b", "c", "x", { o: 1 }] }], [{ l: ["a", "b", "c", "x"] }, {
    l: ["a", "c", "y", { o: 1 }],
  }]);
  assert.deepEqual(merged, { l: ["c", "x", { o: 1 }, "y"] });
});

Deno.test("a value that one side set, changed or deleted goes that side's way", () => {
  const base = { a: 1, b: 1, c: 1, d: { e: 1, f: 1 }, g: { h: 1 }, l: [1] };
  const ours = [{ ...base, a: 2, b: 5 }, { a: 3, b: 1, c: 1, d: { e: 2, f: 1 }, l: [1], ours: null }];
  const theirs = [{ a: 1, b: 2, d: { e: 1, f: 2 }, g: { h: 1 }, theirs: { x: 1 } }];
  const merged = { a: 3, b: 2, d: { e: 2, f: 2 }, ours: null, theirs: { x: 1 } };
  assert.deepEqual([merge(base, ours, theirs), merge(base, theirs, ours)], [{ merged, clashes: [] }, {
    merged,
    clashes: [],
  }]);
});

Deno.test("a value that both sides set differently is a clash", () => {
  const base = { a: 1, b: 1, c: { d: 1 }, same: 1 };
  const { clashes } = merge(base, [{ a: 2, same: 2, fresh: 1 }], [{ ...base, a: 2 }, {
    a: 3,
    b: 2,
    c: { d: 2 },
    same: 2,
    fresh: 2,
  }]);
  assert.deepEqual(clashes.sort(), ["/a", "/b", "/c", "/fresh"]);
});

Deno.test("edits by hand merge as far as the conflict itself shows who made them", () => {
  const conflict = (base) =>
    `{\n<<<<<<< HEAD\n"l": ["a", "x"], "n": 1, "new": 1,\n${base}=======\n"l": ["y"], "n": 2\n>>>>>>> b\n}`;
  const history = { branches: [] };
  assert.deepEqual(mergeSides(conflictSides(conflict("")), history), {
    merged: { l: ["a", "x", "y"], n: 1, new: 1 },
    clashes: ["/n"],
  });
  const withBase = conflictSides(conflict('||||||| base\n"l": ["a"], "n": 1\n'));
  assert.deepEqual(mergeSides(withBase, history), { merged: { l: ["x", "y"], n: 2, new: 1 }, clashes: [] });
});
