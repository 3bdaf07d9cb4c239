// Compares a command's run at the head with its run at the base, test by test.
import { listed } from "../text.ts";
import { whyNotRun } from "./diagnosis.ts";
import { common, executed, failures, namesEveryPass, type TestRun, without } from "./results.ts";
import type { TestRunner } from "./test_runner.ts";

export interface Comparison {
  /** The head's run, or its second where a failure was tried again. */
  run: TestRun;
  /** Why the head fails where the base did not, if it does. */
  regression?: string;
  newlyFailing: string[];
  oldFailures: string[];
  /** Failed in one of two runs at the head. The command stands for tests that have no names. */
  flaky: string[];
}

/** Runs the head again if it has a new failure, so that only one that shows twice counts. */
export async function compareRuns(runner: TestRunner, base: TestRun, first: TestRun): Promise<Comparison> {
  const newIn = (run: TestRun): string[] => without(failures(run), failures(base));
  const oldFailures = common(failures(first), failures(base));
  const regression = unnamedRegression(base, first);
  if (first.timedOut || (!regression && newIn(first).length === 0)) {
    return { run: first, regression, newlyFailing: [], oldFailures, flaky: [] };
  }

  const run = await runner.run(first.command, first.commit, { purpose: "rerun", fresh: true });
  const newlyFailing = common(newIn(first), newIn(run));
  // A failure is flaky only if the second run got as far as that test.
  const isComplete = executed(run.results) >= executed(first.results) && !whyNotRun(run);
  if (!isComplete || newlyFailing.length > 0) {
    const failing = isComplete ? newlyFailing : newIn(first);
    const flaky = without(newIn(first), failing);
    return { run: first, regression: failureOf(first, failing), newlyFailing: failing, oldFailures, flaky };
  }
  const flaky = [...newIn(first), ...newIn(run)];
  const again = newIn(run).length > 0 ? undefined : unnamedRegression(base, run);
  return {
    run,
    regression: again,
    newlyFailing,
    oldFailures,
    flaky: again || flaky.length > 0 ? flaky : [run.command],
  };
}

/** A failure that no test's name accounts for, such as that of a linter or of a runner that names none. */
function unnamedRegression(base: TestRun, head: TestRun): string | undefined {
  const [before, now] = [base.results?.counts, head.results?.counts];
  if (before?.total && !now) {
    return head.code === 0
      ? "it exits with 0 but reports no tests, as it did before: something exits before the tests run"
      : `it no longer runs its tests: ${failureOf(head)}`;
  }
  if (now && now.failed > (before?.failed ?? 0) && now.failed > (head.results?.failed.length ?? 0)) {
    return `it has more failing tests than before: ${now.failed}, up from ${before?.failed ?? 0}`;
  }
  return head.code !== 0 && base.code === 0 ? failureOf(head) : undefined;
}

export function failureOf(run: TestRun, names: readonly string[] = failures(run)): string {
  const ending = run.code === 0 ? "it exits with 0, yet tests failed" : `it fails with exit ${run.code}`;
  return whyNotRun(run) ?? (names.length > 0 ? `${ending} (${listed(names)})` : ending);
}

/** Those of `names` that the run passed. Where a runner names only its failures, it is those that did not fail. */
export function passing({ results }: TestRun, names: readonly string[]): string[] {
  if (!results) return [];
  return namesEveryPass(results) ? common(names, results.passed) : without(names, results.failed, results.skipped);
}
