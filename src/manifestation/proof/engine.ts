// Says which tests fail without a change's source and pass with it, from commits alone.
import { listed } from "../text.ts";
import { isDependencyManifest } from "../workspace/mod.ts";
import { type ChangedFile, classifyChange, pathsOf, type SplitOptions, withSourceOf } from "./change.ts";
import { compareRuns, type Comparison } from "./comparison.ts";
import { missingDependency } from "./dependencies.ts";
import { newOutput, type RedKind, whyNoTests, whyNotRun, withoutOldErrors } from "./diagnosis.ts";
import { stoppedByOldFailure } from "./early_stop.ts";
import { findEvasion } from "./evasion.ts";
import { checkOldTests, type OldTests } from "./old_tests.ts";
import { isCode } from "./paths.ts";
import { findProof, type Proof } from "./red.ts";
import { common, executed, failures, type TestRun, without } from "./results.ts";
import type { TestRunner } from "./test_runner.ts";

export interface ProofRequest extends SplitOptions {
  base: string;
  head: string;
  /** The commit whose source RED has. The default is `base`. */
  redBase?: string;
  command: string;
  /** Seeks no RED: it is enough that what passed still passes. */
  refactor?: boolean;
  /** Tests that may go, each by its name, its title, its group or its file. */
  allowRemoved?: readonly string[];
}

export type Verdict = "proven" | "unchanged" | "unproven" | "failing" | "weakened" | "inconclusive";

export interface ProofResult {
  verdict: Verdict;
  /** One sentence. */
  reason: string;
  /** The run that shows a bad verdict. */
  evidence?: TestRun;
  files: ChangedFile[];
  /** Empty even for a proven change, if the runner names no tests. */
  failToPass: string[];
  redKind?: RedKind;
  newlyFailing: string[];
  oldFailures: string[];
  flaky: string[];
  /** Passed at the base, and are now gone or skipped. */
  removed: string[];
  /** Tests that are gone or skipped, and that the new source does not pass. */
  weakened: string[];
  /** Tests that pass now, but not as they were written at the base. */
  changedExpectations: string[];
  runs: { base?: TestRun; red?: TestRun; green: TestRun };
}

type Finding = Pick<ProofResult, "verdict" | "reason" | "evidence">;

/**
 * Runs `command` at the base, at RED (the head's tests on the base's source) and at the head, and judges the change.
 *
 * @example
 * ```ts ignore
 * const { verdict, failToPass } = await proveChange(new TestRunner(workspace), { base, head, command: "npm test" });
 * ```
 * @throws {ToolError} Whatever the runner throws.
 */
export async function proveChange(runner: TestRunner, request: ProofRequest): Promise<ProofResult> {
  const { base, head, redBase = base, command, refactor = false } = request;
  const { store } = runner.workspace;
  const files = await classifyChange(runner.workspace, base, head, { commands: command, ...request });
  const source = sourceOf(files);
  const runRed = async (reverted: readonly ChangedFile[]): Promise<TestRun> =>
    await runner.run(command, await withSourceOf(store, { base: redBase, head }, reverted), { purpose: "red" });

  const before = await runner.run(command, base, { purpose: "base" });
  let red = refactor || source.length === 0 ? undefined : await runRed(revertedAtRed(files, source));
  // The base's source may need a dependency that the change drops.
  if (red && red.code !== 0 && await missingDependency(store, request, newOutput(red, before))) {
    red = await runRed(source);
  }
  const comparison = await compareRuns(runner, before, await runner.run(command, head, { purpose: "green" }));
  const { run: green, newlyFailing, oldFailures, flaky } = comparison;
  const result = {
    files,
    failToPass: [],
    newlyFailing,
    oldFailures,
    flaky,
    removed: [],
    weakened: [],
    changedExpectations: [],
    runs: { base: before, red, green },
  };
  const fault = await judgeHead(runner, files, { before, red, comparison });
  if (fault) return { ...result, ...fault };

  const old = await checkOldTests(runner, request, files, { before, green });
  const proof = red && await findProof(runner, files, { before, red, green, flaky });
  const weakened = [...new Set([...old.weakened, ...proof?.silenced ?? []])];
  return {
    ...result,
    ...conclude({ ...old, weakened }, proof, {
      green,
      refactor,
      hasSource: files.some(({ kind }) => kind === "source"),
    }),
    failToPass: proof?.failToPass ?? [],
    redKind: proof?.kind,
    flaky: [...flaky, ...proof?.flaky ?? []],
    removed: old.removed,
    weakened,
    changedExpectations: old.changedExpectations,
  };
}

/** Documents stand in for the source where there is none, since tests may check a document. */
function sourceOf(files: readonly ChangedFile[]): ChangedFile[] {
  const source = files.filter(({ kind }) => kind === "source");
  if (source.length > 0) return source;
  return files.filter(({ kind, path }) => kind === "tooling" || (kind === "prose" && !isCode(path)));
}

/** RED keeps the head's manifests, or a library that only the new tests need would make them fail there. */
function revertedAtRed(files: readonly ChangedFile[], source: readonly ChangedFile[]): ChangedFile[] {
  const code = source.filter(({ path }) => !isDependencyManifest(path));
  const keepsManifest = files.some(({ kind, path }) => kind === "config" && isDependencyManifest(path));
  return code.length > 0 || keepsManifest ? code : [...source];
}

/** Why the head is `inconclusive` or `failing`, if it is. */
async function judgeHead(
  runner: TestRunner,
  files: readonly ChangedFile[],
  { before, red, comparison }: { before: TestRun; red?: TestRun; comparison: Comparison },
): Promise<Finding | undefined> {
  const { run: green, regression } = comparison;
  const inconclusive = (cause: string): Finding => ({
    verdict: "inconclusive",
    reason: `The tests could not be run: ${cause}.`,
    evidence: green,
  });
  const failing = (cause: string): Finding => ({
    verdict: "failing",
    reason: `The tests do not pass with the change: ${cause}.`,
    evidence: withoutOldErrors(green, before),
  });
  const hasRun = executed(green.results) > 0;
  const isUnloaded = green.code !== 0 && (!hasRun || without(green.results?.broken ?? [], failures(before)).length > 0);
  const range = { base: before.commit, head: green.commit };
  const errors = hasRun ? newOutput(green, before) : green.output;
  const cause = whyNotRun(green) ?? (isUnloaded && await missingDependency(runner.workspace.store, range, errors, {
    isUnwritten: executed(before.results) > 0,
  }));
  if (cause) return inconclusive(cause);
  if (regression) return failing(regression);
  if (green.code !== 0 && !green.results && !whyNoTests(green)) {
    // With only exit codes to go on, a command that the base cannot run is new, and so is its failure.
    const isNew = whyNotRun(before) ?? whyNoTests(before);
    return isNew
      ? failing(`it fails with exit ${green.code}`)
      : inconclusive(`the command fails with exit ${green.code} with and without the change, and names no tests`);
  }
  const stopped = await stoppedByOldFailure(runner, green);
  if (stopped) return inconclusive(stopped);

  const unloaded = common(pathsOf(files, "test"), green.results?.broken ?? []);
  if (unloaded.length > 0) return inconclusive(`${listed(unloaded)} does not load, with or without the change`);

  const evasion = await findEvasion(runner.workspace.store, files, { before, red, green });
  return evasion ? failing(evasion) : undefined;
}

function conclude(
  { weakened, evidence }: OldTests,
  proof: Proof | undefined,
  { green, refactor, hasSource }: { green: TestRun; refactor: boolean; hasSource: boolean },
): Finding {
  const noTests = whyNoTests(green);
  if (hasSource && proof?.problem) {
    const reason = `The tests could not be run without the source change: ${proof.problem}.`;
    return { verdict: "inconclusive", reason, evidence: proof.run };
  }
  if (weakened.length > 0) {
    const reason = `Tests that the change does not pass were deleted or skipped: ${listed(weakened)}.`;
    return { verdict: "weakened", reason, evidence: evidence ?? green };
  }
  if (proof?.kind) {
    const names = proof.failToPass.length > 0 ? `: ${listed(proof.failToPass, 3)}` : "";
    return { verdict: "proven", reason: `Tests fail without the source change and pass with it${names}.` };
  }
  if (!hasSource) return { verdict: "unchanged", reason: "No source changed, and what passed still passes." };
  if (refactor && noTests) return { verdict: "inconclusive", reason: `Nothing checks the change: ${noTests}.` };
  if (refactor) return { verdict: "unchanged", reason: "What passed before the change still passes." };
  const cause = noTests ??
    (proof?.flaky.length
      ? `only flaky ones failed without it (${listed(proof.flaky)})`
      : "none fails without the change");
  return { verdict: "unproven", reason: `Source changed, and no test notices: ${cause}.`, evidence: proof?.run };
}
