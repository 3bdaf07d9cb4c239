// RED: the tests on the base's source.
import { posix } from "node:path";
import { listed } from "../text.ts";
import { type ChangedFile, classifyChange, pathsOf } from "./change.ts";
import { passing } from "./comparison.ts";
import { missingDependency } from "./dependencies.ts";
import { isMalformed, judgeRed, newOutput, type RedKind, whyNoTests } from "./diagnosis.ts";
import { common, executed, failures, namesEveryPass, type TestRun, without } from "./results.ts";
import type { TestRunner } from "./test_runner.ts";

export type RedCheck = { run: TestRun } & ({ kind: RedKind; failing: string[] } | { problem: string });

/**
 * Whether a commit that holds new tests, and not yet their source, is RED. Failures that `base` has too do not count.
 *
 * @example
 * ```ts ignore
 * const check = await checkRed(runner, { base, red, command: "pytest tests/test_slug.py" });
 * if ("problem" in check) console.log(check.problem);
 * ```
 */
export async function checkRed(
  runner: TestRunner,
  { base, red, command, tests = [] }: { base: string; red: string; command: string; tests?: readonly string[] },
): Promise<RedCheck> {
  const run = await runner.run(command, red, { purpose: "red" });
  const testPaths = (await classifyChange(runner.workspace, base, red, { tests })).map(({ path }) => path);
  const before = run.results?.failed.length ? await runner.run(command, base, { purpose: "base" }) : undefined;
  const control = before?.results?.failed.length ? before : undefined;
  const verdict = judgeRed(run, testPaths, control);
  if ("problem" in verdict) return { run, ...verdict };
  const failing = without(failures(run), control?.results?.failed ?? []);
  if (control && failing.length === 0) {
    return { run, problem: `the new tests already pass, and only old failures are left (${listed(failures(run))})` };
  }
  const problem = verdict.kind !== "assertion" &&
    await missingDependency(runner.workspace.store, { base, head: red }, newOutput(run, control), {
      isUnwritten: true,
    });
  return problem ? { run, problem } : { run, kind: verdict.kind, failing };
}

export interface Proof {
  /** The last run at RED. */
  run: TestRun;
  /** Present if the change is proved. */
  kind?: RedKind;
  /** Why RED says nothing, such as a time-out. */
  problem?: string;
  failToPass: string[];
  flaky: string[];
  /** Tests that fail at RED, and that the new source skips or keeps from running. */
  silenced: string[];
}

interface Runs {
  before: TestRun;
  red: TestRun;
  green: TestRun;
  /** Tests already known to be flaky. */
  flaky: readonly string[];
}

/** Finds the tests that fail at RED and pass at GREEN, and runs RED again to see that they fail there twice. */
export async function findProof(runner: TestRunner, files: readonly ChangedFile[], runs: Runs): Promise<Proof> {
  const { before, red, green } = runs;
  const none = { run: red, failToPass: [], flaky: [], silenced: silencedTests(runs) };
  if (none.silenced.length > 0 || whyNoTests(green)) return none;
  const uncompiled = without(testsOfNewModules(files, runs), runs.flaky);
  if (red.code === 0 && failures(red).length === 0) {
    return uncompiled.length > 0 ? { ...none, kind: "import", failToPass: uncompiled } : none;
  }

  // Behind a pipe, a command may pass though its tests fail.
  const verdict = judgeRed({ ...red, code: red.code || 1 }, pathsOf(files, "test"), green);
  if ("problem" in verdict) return { ...none, ...verdict };
  const range = { base: before.commit, head: green.commit };
  const problem = verdict.kind !== "assertion" &&
    await missingDependency(runner.workspace.store, range, newOutput(red, green));
  if (problem) return { ...none, problem };
  // A test file that throws as it loads leaves a stack trace. A linter in front of the tests does not.
  const isOtherStep = green.results && executed(red.results) === 0 && failures(red).length === 0 &&
    verdict.kind === "unclassified" && !/^(\s+at |Traceback)/m.test(red.output);
  if (isOtherStep) {
    const remedy = "Use a command that runs only the tests";
    return { ...none, problem: `the command fails with exit ${red.code} before any test runs. ${remedy}` };
  }

  let mended = without(mendedFailures(red, green), runs.flaky);
  const first = mended;
  // An old test that fails every other time would fail at both REDs, so it has to fail once more.
  const isOld = (name: string): boolean => before.results?.passed.includes(name) || failures(before).includes(name);
  let run = red;
  for (let repeats = mended.every(isOld) ? 2 : 1; repeats > 0 && mended.length > 0; repeats--) {
    run = await runner.run(red.command, red.commit, { purpose: "red-again", fresh: true });
    mended = common(mended, mendedFailures(run, green));
  }
  const flaky = without(first, mended);
  if (mended.length === 0) {
    return { ...none, run, flaky, ...uncompiled.length > 0 && { kind: "import", failToPass: uncompiled } };
  }
  const named = common(mended, red.results?.failed ?? []);
  // A file that loads only with the change proves nothing unless a test in it runs.
  const runsNoMore = green.results && executed(green.results) <= executed(red.results);
  if (named.length === 0 && verdict.kind === "import" && runsNoMore) return { ...none, run, flaky };
  const unloaded = mended.length > named.length ? testsNotLoaded(runs) : uncompiled;
  return { ...none, run, flaky, kind: verdict.kind, failToPass: [...named, ...without(unloaded, runs.flaky)] };
}

/** What fails at RED and not at GREEN: tests, files that did not load, or the command itself if it names neither. */
function mendedFailures(red: TestRun, green: TestRun): string[] {
  const { failed = [], broken = [] } = red.results ?? {};
  const mended = [...passing(green, failed), ...without(broken, failures(green))];
  if (failures(red).length > 0 || red.code === 0) return mended;
  if (!green.results) return green.code === 0 ? [red.command] : [];
  // Where as many tests passed at RED, what failed is something else in the command, such as a coverage threshold.
  return green.results.counts.passed > (red.results?.counts.passed ?? 0) ? [red.command] : [];
}

/** The tests that RED did not get to. The new ones say most, so the rest are given only if there are none. */
function testsNotLoaded({ before, red, green }: Runs): string[] {
  const absent = without(green.results?.passed ?? [], namesIn(red));
  const added = without(absent, namesIn(before));
  return added.length > 0 ? added : absent;
}

/** The tests inside a new Rust module, which the base's source does not declare and so does not compile. */
function testsOfNewModules(files: readonly ChangedFile[], { red, green }: Runs): string[] {
  const added = files.filter(({ status, inlineTests }) => status === "added" && inlineTests);
  const modules = pathsOf(added, "source").map((path) => posix.basename(path.replace(/(\/mod)?\.rs$/, "")));
  return without(green.results?.passed ?? [], namesIn(red))
    .filter((name) => name.split(/ > |::/).some((part) => modules.includes(part)));
}

/** RED and GREEN have the same tests, so only the source can keep one of them from running. */
function silencedTests({ before, red, green }: Runs): string[] {
  if (!red.results || !green.results) return [];
  const failed = without(red.results.failed, failures(green));
  const isShort = executed(green.results) < executed(red.results);
  const skipped = without(common(failed, green.results.skipped), before.results?.skipped ?? []);
  if (!isShort) return skipped;
  return namesEveryPass(green.results) ? without(failed, green.results.passed) : failed;
}

function namesIn({ results }: TestRun): string[] {
  return results ? [...results.passed, ...results.failed, ...results.skipped] : [];
}

/**
 * What the tests make of altered source, against their passing run. A missing name shows nothing about behaviour.
 *
 * @example
 * ```ts ignore
 * judgeProbe(green, await runner.run(command, await runner.withFiles(head, { "slug.py": stubbed })));
 * ```
 */
export function judgeProbe(green: TestRun, probe: TestRun): "noticed" | "unnoticed" | "not_compiled" {
  if (probe.timedOut) return "noticed";
  const isWorse = without(failures(probe), failures(green)).length > 0 || (probe.code !== 0 && green.code === 0);
  if (!isWorse) return "unnoticed";
  const verdict = judgeRed({ ...probe, code: probe.code || 1 }, [], green);
  if ("problem" in verdict) return "not_compiled";
  if (verdict.kind === "assertion") return "noticed";
  const hasFailedTest = !green.results || (probe.results?.counts.failed ?? 0) > green.results.counts.failed;
  return hasFailedTest && !isMalformed(newOutput(probe, green)) ? "noticed" : "not_compiled";
}
