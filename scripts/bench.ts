// scripts/run bench [--corpus FOLDER] [EXECUTABLE…]: every speed budget, as a ratio within this one run.
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { compareWithFileBackedPeers } from "./bench/file_backed_peers.ts";
import type { BenchPart } from "./bench/measure.ts";
import { benchProve } from "./bench/prove.ts";
import { buildWhatIsPossible } from "./lib/build.ts";
import { selectExecutables } from "./lib/executables.ts";
import { runScript } from "./lib/main.ts";
import { loadPart } from "./lib/parts.ts";

await runScript(async () => {
  const { values, positionals } = parseArgs({ options: { corpus: { type: "string" } }, allowPositionals: true });
  // A bare folder is the corpus too: no executable's name holds a slash.
  const folder = values.corpus ?? positionals.find((arg) => /[\\/]/.test(arg));
  const corpus = folder && resolve(Deno.env.get("THROUGHLINE_CALLER_DIR") ?? ".", folder);
  const executables = selectExecutables(positionals.filter((arg) => arg !== folder));
  const flavours = await buildWhatIsPossible(executables);
  console.log(
    `${Deno.build.target}, ${navigator.hardwareConcurrency} cores. Figures are medians of interleaved rounds.`,
  );
  for (const { name } of executables) await (await loadPart<BenchPart>("bench", name))({ flavours, corpus });
  const built = executables.map(({ name }) => name);
  if (built.includes("manifestation")) await benchProve(flavours[0]);
  if (built.includes("gdd-state") && built.includes("decision-state")) await compareWithFileBackedPeers(flavours[0]);
});
