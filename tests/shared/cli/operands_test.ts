import { parseOptions } from "../../../src/shared/cli/parse_options.ts";
import { assert } from "../../support/assert.ts";

const OPTIONS = { note: { value: "TEXT", description: "" } };

Deno.test("what follows two dashes is told apart from the other operands", () => {
  const invocation = parseOptions(["run", "prompt", "--", "agent", "--note", "--"], OPTIONS);
  assert.deepEqual(invocation.operands, ["prompt", "agent", "--note", "--"]);
  assert.deepEqual(invocation.afterDashes, ["agent", "--note", "--"]);
  assert.equal(invocation.has("note"), false);
});

Deno.test("a sentence that starts with a dash is text, not an option", () => {
  const invocation = parseOptions(["run", "- fix this", "--note", "--help is wrong", "--", "-c x"], OPTIONS);
  assert.deepEqual(invocation.operands, ["- fix this", "-c x"]);
  assert.equal(invocation.value("note"), "--help is wrong");
  assert.equal(parseOptions(["run", "--note=two words"], OPTIONS).value("note"), "two words");
});
