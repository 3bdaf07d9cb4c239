// The entry of a program that is compiled like the product's own, from the product's own code. It holds what cannot be
// done to a binary from outside: replacing its disk, and calling a parser a million times. It prints one tally.
import { printRaw } from "../../src/shared/cli/output.ts";
import { SCENARIOS } from "./faults/scenarios/mod.ts";
import { sweep } from "./faults/sweep.ts";
import { fuzzTarget } from "./fuzz/fuzz_target.ts";
import { TARGETS } from "./fuzz/targets/mod.ts";

const [job, name, ...rest] = Deno.args;
const [seed = 0, amount = 0] = rest.map(Number);

function named<T extends { name: string }>(candidates: readonly T[]): T {
  const found = candidates.find((candidate) => candidate.name === name);
  if (!found) throw new Error(`Nothing is named ${name}.`);
  return found;
}

const tally = job === "faults" ? await sweep(named(SCENARIOS), seed) : await fuzzTarget(named(TARGETS), seed, amount);
printRaw(JSON.stringify(tally));
Deno.exit(0);
