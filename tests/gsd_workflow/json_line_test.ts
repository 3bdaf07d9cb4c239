import * as fc from "fast-check";
import { withItem, withMember } from "../../src/gsd_workflow/json_line.ts";
import { assert } from "../support/assert.ts";

Deno.test("an edit to any JSON adds its text in one place and changes nothing else", async () => {
  const object = fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 }), { maxKeys: 4 });
  const list = fc.array(fc.jsonValue({ maxDepth: 2 }), { maxLength: 3 });
  const property = fc.property(object, object, list, fc.constantFrom("", " ", "\t"), (outer, inner, items, space) => {
    const write = (params: unknown) =>
      JSON.stringify({ ...outer, params, last: '"params":{' }, null, space).replaceAll("\n", space);
    const json = write({ ...inner, items });
    for (
      const [edited, params] of [
        [withMember(json, ["params"], "added", [1]), { ...inner, items, added: [1] }],
        [withItem(json, ["params", "items"], 7), { ...inner, items: [...items, 7] }],
      ] as const
    ) {
      assert.deepEqual(JSON.parse(edited), JSON.parse(write(params)));
      const kept = json.split("").findIndex((character, at) => character !== edited[at]);
      assert.ok(edited.endsWith(json.slice(kept)));
    }
  });
  await fc.assert(property, { seed: 5, numRuns: 300 });
});

Deno.test("of two members with one name the last is edited, however its name is spelt", () => {
  assert.equal(
    withMember('{"a":{},"\\u0061":{"b":null }}', ["a"], "b", 1),
    '{"a":{},"\\u0061":{"b":1 }}',
  );
});

Deno.test("a new member goes into the object at the path, whatever else has that name", () => {
  const cases = [
    '{"params":{^}}',
    '{"params" : {^ }}',
    '{"x":{"params":{}},"params":{^"y":1}}',
    '{"params":{^"params":{}}}',
    '{"params":{"old":1},"params":{^"y":1}}',
    '{"x":"\\"params","params":{^}}',
    '{"x\\"params":{},"params":{^}}',
    '{"x":{"params":{}},"p\\u0061rams":{^}}',
  ];
  for (const marked of cases) {
    const expected = marked.replace('^"', '^,"').replace("^", '"a\\"b":1');
    assert.equal(withMember(marked.replace("^", ""), ["params"], 'a"b', 1), expected);
  }
});
