import { bundlePath } from "../../support/build.ts";
import { assert } from "../../support/assert.ts";

// `import { z } from "zod"` brings all of zod, which is a third more to load at every start. `import * as z` does not.
Deno.test("the bundle holds zod's English messages and none of its translations", () => {
  const bundle = Deno.readTextFileSync(bundlePath("throughline"));
  assert.ok(bundle.includes("Invalid input: expected"));
  assert.ok(!bundle.includes("Ongeldige invoer"), 'Some file has: import { z } from "zod"');
});
