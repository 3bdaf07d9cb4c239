import { delimiter, dirname } from "node:path";
import { type Scratch, withScratch } from "../../tests/support/scratch.ts";
import { chapter, exhibit, step } from "./narration.ts";

const SOURCE = `export function total(prices) {
  return prices.reduce((sum, price) => sum + price);
}
`;

const TESTS = `import assert from "node:assert/strict";
import { total } from "./cart.js";

Deno.test("prices add up", () => assert.equal(total([250, 100]), 350));
`;

const UNTESTED = `
export function withTax(amount) {
  return Math.round(amount * 1.2);
}
`;

/** Has a repository of its own, since prove needs nothing that the other parts set up. */
export function demoProve({ flavour }: Scratch): Promise<void> {
  return withScratch(flavour, async (project) => {
    const env = { PATH: [dirname(Deno.execPath()), project.env.PATH].join(delimiter) };
    async function prove(expected: string): Promise<void> {
      const { stdout, stderr } = await project.run("manifestation", ["prove"], { env });
      if (!stdout.startsWith(expected)) throw new Error(`Expected ${expected}:\n${stderr}${stdout}`);
      exhibit("manifestation prove", stdout);
      console.log();
    }

    chapter("prove: does a test fail without this change?");
    project.write("deno.json", "{}\n");
    project.write("cart.js", SOURCE);
    project.write("cart.test.js", TESTS);
    await project.git("init", "--quiet");
    await project.git("add", "--all");
    await project.git("commit", "--quiet", "--message", "Add up the cart");

    step("An agent fixes the total of an empty cart, adds withTax, and says that the tests pass. They do.");
    project.write("cart.js", SOURCE.replace("sum + price)", "sum + price, 0)") + UNTESTED);
    await prove("UNPROVEN");

    step("It adds a test for the empty cart. Nothing is committed yet.");
    project.write("cart.test.js", `${TESTS}Deno.test("an empty cart is free", () => assert.equal(total([]), 0));\n`);
    await prove("PROVEN");
  });
}
