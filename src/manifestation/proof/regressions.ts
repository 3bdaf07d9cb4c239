// Judges any command, be it a test suite or a linter, by what it said before a change.
import { listed } from "../text.ts";
import { compareRuns, failureOf } from "./comparison.ts";
import { missingPackages } from "./dependencies.ts";
import { linesBeyond, newOutput, whyNotRun, withoutOldErrors } from "./diagnosis.ts";
import { removedTests } from "./old_tests.ts";
import { executed, failures, type TestRun } from "./results.ts";
import type { TestRunner } from "./test_runner.ts";

export interface RegressionRequest {
  base: string;
  head: string;
  command: string;
  allowRemoved?: readonly string[];
}

export interface Regressions {
  run: TestRun;
  /** What is wrong, in words that can follow "the command". */
  problem?: string;
  newlyFailing: string[];
  removed: string[];
  oldFailures: string[];
  flaky: string[];
  /** The changed files that the new failures or complaints name. */
  files: string[];
}

/**
 * Whether a command does worse at `head` than at `base`. One that already fails may gain no failing test, and no
 * complaint about a changed file.
 *
 * @example
 * ```ts ignore
 * const { problem } = await checkRegressions(runner, { base, head, command: "npm run lint" });
 * ```
 */
export async function checkRegressions(runner: TestRunner, request: RegressionRequest): Promise<Regressions> {
  const { base, head, command, allowRemoved } = request;
  const before = await runner.run(command, base, { purpose: "base" });
  const first = await runner.run(command, head, { purpose: "quality" });
  const { run, regression, newlyFailing, oldFailures, flaky } = await compareRuns(runner, before, first);
  const changed = (await runner.workspace.store.changes(base, head)).map(({ path }) => path);

  const removed = regression ? [] : removedTests(before, run, allowRemoved);
  // A failing test's traceback names files too, but tests are judged by name.
  const isLinting = run.code !== 0 && failures(run).length === 0;
  const complaints = isLinting ? linesBeyond(complaintsOf(run, changed), complaintsOf(before, changed)) : [];
  const blamed = isLinting || !regression
    ? complaints
    : complaintsOf({ ...run, output: newOutput(run, before) }, changed);

  let problem: string | undefined;
  if (regression) problem = `no longer passes: ${regression}`;
  else if (run.timedOut) problem = `did not finish: ${failureOf(run)}`;
  else if (complaints.length > 0) problem = `already failed, and has new complaints: ${listed(complaints, 3)}`;
  else if (removed.length > 0) {
    problem = `no longer runs tests that passed, which are gone or skipped: ${listed(removed)}`;
  }
  const files = changed.filter((path) => blamed.some((line) => line.startsWith(`${path}: `)));
  return { run: withoutOldErrors(run, before), problem, newlyFailing, removed, oldFailures, flaky, files };
}

/** Each complaint about one of `paths`, as `path: text`. */
function complaintsOf({ output }: TestRun, paths: readonly string[]): string[] {
  const lines = output.split("\n");
  let file: string | undefined;
  return lines.flatMap((line, at) => {
    // ESLint lists a file's complaints under its name.
    if (/^\s+\d+:\d+\s/.test(line)) return file ? [`${file}: ${line.trim()}`] : [];
    const words = line.replaceAll("\\", "/").split(/[\s:"'`(),]+/).map((word) => word.replace(/^\[?\.\/|^\[|\]$/g, ""));
    file = paths.find((path) =>
      words.some((word) => word === path || (word.includes(".") && path.endsWith(`/${word}`)))
    );
    if (!file || /^\s*(Check(ing)?|Compiling|PASS|[>$✓✔]) /.test(line)) return [];
    // rustc and Ruff put the complaint above its place.
    return [`${file}: ${/^\s*-->/.test(line) ? lines[at - 1]?.trim() : line.trim()}`];
  });
}

/**
 * Why a run of a command, before any change, shows that it cannot run here.
 *
 * @example
 * ```ts ignore
 * baselineProblem(await runner.run("pytest", base)); // "it cannot import numpy"
 * ```
 */
export function baselineProblem(run: TestRun): string | undefined {
  const missing = run.code !== 0 && executed(run.results) === 0 ? missingPackages(run.output) : [];
  // To the TypeScript compiler, a missing module is one complaint among others.
  if (missing.length > 0 && !/\bTS2307\b/.test(run.output)) return `it cannot import ${listed(missing)}`;
  return whyNotRun(run);
}
