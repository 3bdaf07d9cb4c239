import { globMatcher } from "../../src/shared/glob.ts";
import { assert } from "../support/assert.ts";

Deno.test("a glob matches dot files, and one with more than five wildcards in a name matches nothing", () => {
  assert.ok(globMatcher(["none", "**/*.test.*"])("src/.hidden/a.test.ts"));
  assert.ok(globMatcher(["*a".repeat(5)])("a".repeat(9)));
  assert.ok(!globMatcher(["*a".repeat(6)])("a".repeat(9)));
});
