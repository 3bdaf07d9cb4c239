import { posix } from "node:path";
import { compareText } from "../../shared/values.ts";
import {
  type ChangedFile,
  type FileKind,
  isCode,
  isDependencyManifest,
  judgeProbe,
  type ProofRequest,
  type ProofResult,
  type TestRun,
  type TestRunner,
} from "../proof/mod.ts";
import { probeBudgetMs } from "../settings.ts";
import type { FileChange } from "../syntax/mod.ts";
import type { Store } from "../workspace/mod.ts";
import { findHardCoded } from "./hard_coded.ts";
import { planPanics, planProbes, type Probe } from "./plan.ts";
import { narrowCommand } from "./relevant_tests.ts";
import { describeLocation, type ProbeReport } from "./report.ts";

/** A probe can cause an endless loop. It gets this many times as long as the tests took when they passed, and a margin. */
const TIMEOUT = { factor: 3, marginMs: 10_000 };

/** Benchmarks and examples, which tests seldom run. */
const SAMPLE = /(^|\/)(benches|benchmarks?|_?examples?)\/|\.bench\.\w+$/;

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
  const read = (kind: FileKind): Promise<FileChange[]> =>
    readChanges(store, request, proof.files.filter((file) => file.kind === kind));
  const [sources, tests] = await Promise.all([read("source"), read("test")]);
  const probes = inOrderOfValue((await Promise.all(sources.map(planProbes))).flat(), tests);

  const budgetMs = probeBudgetMs(env);
  const deadline = performance.now() + budgetMs;
  const { green } = proof.runs;
  const isSlow = probes.length > 1 && green.durationMs * probes.length > budgetMs;
  const controls = [...isSlow ? await runRelevantTests(runner, green, tests) : [], green];
  const counts = { noticed: 0, unnoticed: 0, not_compiled: 0, not_tried: probes.length };
  const untested: ProbeReport["untested"] = [];
  for (const [index, { target, text }] of probes.entries()) {
    const commit = await runner.withFiles(request.head, { [target.file]: text });
    const purpose = `probe ${index + 1} of ${probes.length}, ${describeLocation(target)}`;
    const outcome = await runProbe(runner, controls, commit, purpose, proof.failToPass);
    counts[outcome]++;
    counts.not_tried--;
    if (outcome === "unnoticed") untested.push(target);
    if (performance.now() > deadline) break;
  }
  const provesBehaviour = proof.redKind !== "import" || counts.noticed > 0;
  // Many Rust types have no default. A panic cannot show that a result is checked, but can show that nothing calls.
  const panics = provesBehaviour || counts.unnoticed > 0 ? {} : await planPanics(sources);
  if (Object.keys(panics).length > 0) {
    const commit = await runner.withFiles(request.head, panics);
    const run = await runner.run(green.command, commit, { purpose: "a probe in which the new functions panic" });
    if (judgeProbe(green, run) === "unnoticed") {
      counts.unnoticed++;
      const targets = probes.map(({ target }) => target);
      untested.push(...targets.filter(({ file, probe }) => file in panics && probe === "default_body"));
    }
  }
  untested.sort((a, b) => compareText(a.file, b.file) || a.line - b.line);
  const proves = provesBehaviour ? "behaviour" : counts.unnoticed > 0 ? "nothing" : "names";
  return { proves, untested, hard_coded: await findHardCoded(sources, tests), counts };
}

/** Leaves out manifests, since undoing one would run the set-up again. */
async function readChanges(
  store: Store,
  { base, head }: ProofRequest,
  files: readonly ChangedFile[],
): Promise<FileChange[]> {
  const changes: FileChange[] = [];
  for (const { path } of files.filter(({ path }) => !isDependencyManifest(path))) {
    const [before, after] = await Promise.all([store.read(base, path), store.read(head, path)]);
    if (!isBinary(before) && !isBinary(after)) changes.push({ path, before, after });
  }
  return changes;
}

/** Bytes that are not UTF-8 would not survive being written back. */
function isBinary(text: string | undefined): boolean {
  return text !== undefined && /[\0\uFFFD]/.test(text);
}

/** In case time runs out: first what the changed tests name, then new functions, then other code, then data, then samples. */
function inOrderOfValue(probes: readonly Probe[], tests: readonly FileChange[]): Probe[] {
  const words = new Set(tests.flatMap(({ after = "" }) => after.split(/\W+/)));
  const rank = ({ target: { file, name, probe } }: Probe): number =>
    (name && words.has(name.replace(/.*\./, "")) ? 0 : 2) + (probe === "default_body" ? 0 : 1) +
    (isCode(file) ? 0 : 1) +
    (SAMPLE.test(file) ? 5 : 0);
  return probes.toSorted((a, b) => rank(a) - rank(b));
}

/** A passing run of the changed tests alone, if the command can be narrowed to them. */
async function runRelevantTests(runner: TestRunner, green: TestRun, tests: readonly FileChange[]): Promise<TestRun[]> {
  const present = tests.filter(({ after }) => after !== undefined);
  const command = narrowCommand(
    green.command,
    present.map(({ path }) => posix.relative(`/${runner.folder}`, `/${path}`)),
  );
  const run = command && await runner.run(command, green.commit, { purpose: "the changed tests alone" });
  const passed = (some: TestRun): number => some.results?.counts.passed ?? 0;
  return run && run.code === 0 && passed(run) > 0 && passed(run) < passed(green) ? [run] : [];
}

/**
 * Repeats each passing run on the probe, the quickest first, until one notices it. Tests other than those that prove
 * the change may be flaky, so they have to notice it twice.
 */
async function runProbe(
  runner: TestRunner,
  controls: readonly TestRun[],
  commit: string,
  purpose: string,
  failToPass: readonly string[],
): Promise<ReturnType<typeof judgeProbe>> {
  for (const control of controls) {
    const timeoutMs = control.durationMs * TIMEOUT.factor + TIMEOUT.marginMs;
    const run = await runner.run(control.command, commit, { purpose, timeoutMs });
    const failed = run.results?.failed ?? [];
    const isDoubtful = failed.length > 0 && !failed.some((name) => failToPass.includes(name));
    let outcome = judgeProbe(control, run);
    if (outcome === "noticed" && isDoubtful) {
      outcome = judgeProbe(control, await runner.run(control.command, commit, { purpose, timeoutMs, fresh: true }));
    }
    if (outcome !== "unnoticed") return outcome;
  }
  return "unnoticed";
}
