import * as fc from "fast-check";
import { parse } from "jsonc-parser";
import { withoutValue, withValue, withValueReplaced } from "../../src/shared/json_edits.ts";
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
  assert.equal(withValueReplaced('{"a": "1", "a": "2"}', ["a"], "3"), '{"a": "1", "a": "3"}');
});

const gap = fc.constantFrom("", " ", "\n  ", ' // a note, with } and "\n', " /* a, b */ ", "\r\n\t// x\r\n\t");
const commented = fc.tuple(fc.array(gap, { minLength: 9, maxLength: 9 }), fc.constantFrom("", ","), fc.nat(2))
  .map(([g, comma, count]) => {
    const members = [`"a":${g[0]}"//"${g[1]}`, `${g[2]}"b": [1]${g[3]}`].slice(0, count).join(",");
    return `${g[4]}{${g[5]}"servers": {${g[6]}${members}${count ? comma : ""}${g[7]}}${comma}}${g[8]}`;
  });

function read(text) {
  const errors = [];
  const value = parse(text, errors, { allowTrailingComma: true });
  assert.deepEqual(errors, [], text);
  return JSON.parse(JSON.stringify(value));
}

const commentsIn = (text) => text.match(/\/\/ .*\S|\/\*.*?\*\//g) ?? [];

Deno.test("comments and trailing commas survive an addition, and its removal restores every byte", async () => {
  const paths = fc.constantFrom(["servers", "ours"], ["other", "ours"]);
  const property = fc.property(commented, paths, (text, [holder, key]) => {
    const added = withValue(text, [holder, key], HOOK);
    assert.deepEqual(read(added), { ...read(text), [holder]: { ...read(text)[holder], [key]: HOOK } });
    assert.deepEqual(commentsIn(added), commentsIn(text));
    assert.equal(withoutValue(added, [holder, key]), text);
  });
  await fc.assert(property, { seed: 3, numRuns: 1000 });
});

Deno.test("removing a value from among comments keeps them, and leaves valid text", async () => {
  const property = fc.property(commented, fc.constantFrom("a", "b"), (text, key) => {
    const { [key]: _removed, ...rest } = read(text).servers;
    const left = withoutValue(text, ["servers", key]) ?? "{}";
    assert.deepEqual(read(left).servers ?? {}, rest);
    assert.deepEqual(commentsIn(left), commentsIn(key === "a" ? text.replace(/"a":.*?"\/\/"/s, "") : text));
  });
  await fc.assert(property, { seed: 4, numRuns: 1000 });
});

Deno.test("a comment stays on the line that it describes", () => {
  assert.equal(withValue('{\n  "a": 1 // why\n}', ["b"], 2), '{\n  "a": 1, // why\n  "b": 2\n}');
  assert.equal(withValue("// Only a note", ["b"], 2), '// Only a note\n{\n  "b": 2\n} \n');
});
