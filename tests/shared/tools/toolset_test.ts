import { z } from "zod";
import { defineTool } from "../../../src/shared/tools/define_tool.ts";
import { jsonObject, oneOrMany } from "../../../src/shared/tools/fields.ts";
import { bindTools } from "../../../src/shared/tools/toolset.ts";
import { assert } from "../../support/assert.ts";

const echo = defineTool({
  name: "echo",
  description: "",
  input: z.object({
    text: z.string().optional(),
    count: z.int().optional(),
    flag: z.boolean().optional(),
    tags: oneOrMany(z.enum(["a", "b"])).optional(),
    patch: jsonObject().optional(),
  }),
  output: z.object({}),
  run: (args) => args,
});
const tools = bindTools([echo], undefined, {
  limits: { maxStringLength: 50, maxDepth: 3, maxBytes: 200, maxListItems: 2 },
});
const call = (args) => tools.call("echo", args, {});

Deno.test("values sent as JSON strings are decoded, but a real string is left alone", async () => {
  const { data } = await call({ text: "[1]", count: "3", flag: "false", tags: '["A"]', patch: '{"__proto__":null}' });
  assert.equal(JSON.stringify(data), '{"text":"[1]","count":3,"flag":false,"tags":["a"],"patch":{"__proto__":null}}');
});

Deno.test("null means absent, and one string is a list of one", async () => {
  assert.deepEqual((await call({ text: null, tags: "B" })).data, { tags: ["b"] });
});

Deno.test("an unknown argument is refused with the valid names, and a bad one by its path", async () => {
  assert.match((await call({ txet: "x" })).error.message, /no argument "txet".*text, count, flag, tags, patch/);
  assert.match((await call({ tags: ["a", "c"] })).error.message, /tags\[1\] cannot be "c": expected one of/);
});

Deno.test("each limit is named when it is passed", async () => {
  const long = "x".repeat(50);
  for (
    const [args, limit] of [
      [{ text: `${long}x` }, 50],
      [{ patch: { [`${long}x`]: 1 } }, 50],
      [{ patch: { a: { b: { c: 1 } } } }, 3],
      [{ tags: ["a", "a", "a"] }, 2],
      [{ patch: { a: long, b: long, c: long, d: long } }, 200],
    ]
  ) assert.match((await call(args)).error.message, new RegExp(`limit (is|of) ${limit}\\.`));
});
