// Compares a command's run at the head with its run at the base, test by test.
import { listed } from "../text.ts";
import { whyNotRun } from "./diagnosis.ts";
import {
  common,
  executed,
  failures,
  identityOf,
  nameMatcher,
  namesEveryPass,
  type TestRun,
  without,
} from "./results.ts";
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

/** Tests that passed at the base and that the head skips or lacks. One that has only moved to another file is kept. */
export function removedTests(base: TestRun, head: TestRun, allowed: readonly string[] = []): string[] {
  const [before, now] = [base.results, head.results];
  if (!before || !now) return [];
  if (!namesEveryPass(before) || !namesEveryPass(now)) {
    const lost = executed(before) - executed(now) - allowed.length;
    return lost > 0 ? [`${lost} of the ${executed(before)} tests that ran before (the runner does not name them)`] : [];
  }
  const arrived = without(now.passed, before.passed, before.failed, before.skipped).map(identityOf);
  const isAllowed = nameMatcher(allowed);
  return without(before.passed, now.passed, now.failed).filter((name) => {
    const twin = now.skipped.includes(name) ? -1 : arrived.indexOf(identityOf(name));
    if (twin !== -1) arrived.splice(twin, 1);
    return twin === -1 && !isAllowed(name);
  });
}

/** Why old failures keep a run from showing a regression, if they do. */
export function stoppedByOldFailure(run: TestRun): string | undefined {
  const { results } = run;
  if (!results || run.code === 0) return undefined;
  if (executed(results) === 0 && results.broken.length > 0) {
    return `no test runs, because ${listed(results.broken)} already fails to build or load`;
  }
  if (!results.stoppedEarly) return undefined;
  return `an old failure (${listed(failures(run))}) stops the run early, so it could show no regression. ` +
    "Mend or deselect that test, or have the command go on after a failure";
}
