import {
  type ChangedFile,
  isCode,
  isDependencyManifest,
  judgeProbe,
  type ProofRequest,
  type ProofResult,
  type TestRunner,
} from "../proof/mod.ts";
import { probeBudgetMs } from "../settings.ts";
import type { FileChange } from "../syntax/mod.ts";
import { findHardCoded } from "./hard_coded.ts";
import { planProbes, type Probe } from "./plan.ts";
import { describeLocation, type ProbeReport } from "./report.ts";

/** A probe can cause an endless loop. It gets this many times as long as the tests took when they passed, and a margin. */
const TIMEOUT = { factor: 3, marginMs: 10_000 };

/**
 * Probes a change that `proveChange` found `proven`. No probe but the first starts once the time budget is spent.
 *
 * @example
 * ```ts
 * const proof = await proveChange(runner, request);
 * const { proves, untested } = await probeChange(runner, request, proof);
 * ```
 */
export async function probeChange(runner: TestRunner, request: ProofRequest, proof: ProofResult): Promise<ProbeReport> {
  const { store, env } = runner.workspace;
  // Undoing a manifest would run the set-up again.
  const read = async (kind: ChangedFile["kind"]): Promise<FileChange[]> => {
    const changes: FileChange[] = [];
    for (const { path } of proof.files.filter((file) => file.kind === kind && !isDependencyManifest(file.path))) {
      const [before, after] = await Promise.all([store.read(request.base, path), store.read(request.head, path)]);
      if (!isBinary(before) && !isBinary(after)) changes.push({ path, before, after });
    }
    return changes;
  };
  const [sources, tests] = await Promise.all([read("source"), read("test")]);
  const probes = (await Promise.all(sources.map(planProbes))).flat().sort((a, b) => rank(a) - rank(b));

  const { green } = proof.runs;
  const timeoutMs = green.durationMs * TIMEOUT.factor + TIMEOUT.marginMs;
  const deadline = performance.now() + probeBudgetMs(env);
  const counts = { noticed: 0, unnoticed: 0, not_compiled: 0, not_tried: probes.length };
  const untested: ProbeReport["untested"] = [];
  for (const [index, { target, text }] of probes.entries()) {
    const purpose = `probe ${index + 1} of ${probes.length}, ${describeLocation(target)}`;
    const commit = await runner.withFiles(request.head, { [target.file]: text });
    const outcome = judgeProbe(green, await runner.run(request.command, commit, { purpose, timeoutMs }));
    counts[outcome]++;
    counts.not_tried--;
    if (outcome === "unnoticed") untested.push(target);
    if (performance.now() > deadline) break;
  }
  const provesBehaviour = proof.redKind !== "import" || counts.noticed > 0;
  const proves = provesBehaviour ? "behaviour" : counts.unnoticed > 0 ? "nothing" : "names";
  return { proves, untested, hard_coded: await findHardCoded(sources, tests), counts };
}

/** Bytes that are not UTF-8 would not survive being written back. */
function isBinary(text: string | undefined): boolean {
  return text !== undefined && /[\0\uFFFD]/.test(text);
}

/** The probes that say most come first, in case time runs out. */
function rank({ target }: Probe): number {
  return target.probe === "default_body" ? 0 : isCode(target.file) ? 1 : 2;
}
