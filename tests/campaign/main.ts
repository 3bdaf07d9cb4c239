// scripts/run stress [OPTION…] [PART…]: the fault campaign. docs/guarantees.md describes the parts and the options.
import { parseArgs } from "node:util";
import { ownValue } from "../../src/shared/values.ts";
import { build } from "../../scripts/lib/build.ts";
import { executableNamed } from "../support/build.ts";
import { runScript } from "../../scripts/lib/main.ts";
import { faults } from "./faults/mod.ts";
import { fuzz } from "./fuzz/mod.ts";
import { limits } from "./limits/mod.ts";
import { model } from "./model/mod.ts";
import type { Part } from "./part.ts";
import { runs } from "./runs/mod.ts";
import { runWithout } from "./sabotage.ts";
import { sumOf, type Tally } from "./tally.ts";

const PARTS: Record<string, Part> = { model, faults, fuzz, limits, runs };

function partNamed(name: string): [string, Part] {
  const part = ownValue(PARTS, name);
  if (!part) throw new Error(`There is no part "${name}". Choose from: ${Object.keys(PARTS).join(", ")}.`);
  return [name, part];
}

function report(name: string, { counts, findings }: Tally): void {
  const figures = [...Object.entries(counts), ["findings", findings.length] as const]
    .map(([what, amount]) => `${amount.toLocaleString("en")} ${what}`);
  console.log(`${name}: ${figures.join(", ")} (${Math.round(performance.now() / 1000)} s)`);
}

await runScript(async () => {
  const { values, positionals } = parseArgs({
    options: {
      "seed": { type: "string", default: "1" },
      "quick": { type: "boolean", default: false },
      "filter": { type: "string", default: "" },
      "without": { type: "string" },
      "no-build": { type: "boolean", default: false },
    },
    allowPositionals: true,
  });
  const { seed, quick, filter } = values;
  if (!/^\d{1,15}$/.test(seed)) throw new Error(`--seed takes a whole number, not "${seed}".`);
  const parts = (positionals.length > 0 ? positionals : Object.keys(PARTS)).map(partNamed);
  if (values.without !== undefined) {
    const options = [`--seed=${seed}`, `--filter=${filter}`, ...quick ? ["--quick"] : []];
    return await runWithout(values.without, [...options, ...positionals]);
  }

  if (!values["no-build"]) await build([...new Set(parts.flatMap(([, { needs }]) => needs))].map(executableNamed));
  console.log(`${quick ? "Quick slice" : "Full campaign"}, seed ${seed}`);
  // Side by side, since each part has stretches in which it waits.
  const tallies = await Promise.all(parts.map(async ([name, part]) => {
    const tally = await part.run({ seed: Number(seed), quick, filter });
    report(name, tally);
    return tally;
  }));
  const { counts, findings } = sumOf(tallies);
  if (findings.length === 0 && Object.keys(counts).length === 0) throw new Error(`No case matches "${filter}".`);
  const headline = ["acknowledged writes", "kills", "injected faults", "fuzz inputs"].map((
    what,
  ) => [what, counts[what] ?? 0]);
  report(findings.length === 0 ? "PASSED" : "FAILED", { counts: Object.fromEntries(headline), findings });
  return findings.length === 0;
});
