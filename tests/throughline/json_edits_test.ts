import * as fc from "fast-check";
import { withoutValue, withTextReplaced, withValue } from "../../src/throughline/setup/json_edits.ts";
import { assert } from "../support/assert.ts";

const PATH = ["hooks", "SessionStart"];
const HOOK = { matcher: "startup", hooks: [{ command: "brief" }] };

const settings = fc.record({
  model: fc.string(),
  hooks: fc.record({ SessionStart: fc.array(fc.jsonValue({ maxDepth: 1 })), Stop: fc.constant([]) }, {
    requiredKeys: [],
  }),
  other: fc.jsonValue({ maxDepth: 2 }),
}, { requiredKeys: [] });

const saved = fc.tuple(
  settings,
  fc.constantFrom("", "  ", "    ", "\t"),
  fc.constantFrom("\n", "\r\n"),
  fc.constantFrom("", "\ufeff"),
  fc.constantFrom("", "\n"),
).map(([value, indent, newline, mark, end]) =>
  (mark + JSON.stringify(value, null, indent) + end).replaceAll("\n", newline)
);

Deno.test("a value that is added and taken out again leaves every byte as it was", async () => {
  await fc.assert(
    fc.property(saved, (text) => {
      const before = JSON.parse(text.trim());
      const groups = before.hooks?.SessionStart ?? [];
      const added = withValue(text, [...PATH, 0], HOOK);
      const expected = { ...before, hooks: { ...before.hooks, SessionStart: [...groups, HOOK] } };
      assert.equal(JSON.stringify(JSON.parse(added.trim())), JSON.stringify(expected));
      assert.equal(withoutValue(added, [...PATH, groups.length]), text);
    }),
    { seed: 7, numRuns: 300 },
  );
});

Deno.test("a file that was made for the value goes with it", () => {
  assert.equal(withoutValue(withValue(undefined, [...PATH, 0], HOOK), [...PATH, 0]), undefined);
});

Deno.test("an addition takes the file's indentation and line endings", () => {
  const added = withValue('{\r\n\t"a": 1e400\r\n}\r\n', ["b", "c"], 2);
  assert.equal(added, '{\r\n\t"a": 1e400,\r\n\t"b": {\r\n\t\t"c": 2\r\n\t}\r\n}\r\n');
});

Deno.test("values come out in any order, and what was added after them stays", () => {
  const original = '{ "servers": {} }';
  const three = ["a", "b", "mine"].reduce((text, name) => withValue(text, ["servers", name], 1), original);
  const one = withoutValue(withoutValue(three, ["servers", "a"]), ["servers", "b"]);
  assert.deepEqual(JSON.parse(one), { servers: { mine: 1 } });
  assert.equal(withoutValue(one, ["servers", "mine"]), original);
});

Deno.test("of two equal keys the last is edited, since that is the one a parser keeps", () => {
  assert.equal(withTextReplaced('{"a": "1", "a": "2"}', ["a"], "3"), '{"a": "1", "a": "3"}');
});
