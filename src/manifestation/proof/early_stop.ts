// Whether a failure keeps tests from running, so that a regression in them could not show.
import { clip } from "../../shared/values.ts";
import { listed } from "../text.ts";
import { executed, failures, type TestRun } from "./results.ts";
import { type ScriptGraph, scriptsBehind } from "./script_graph.ts";
import type { TestRunner } from "./test_runner.ts";

/** Not every runner says that such a flag has stopped it. */
const FAIL_FAST = / --?(fail-?fast|stop-on-(failure|defect))(\s|$)| -m unittest\b.* -f\b/;

/** At the end of a line: npm and make also print the command, in which more follows. */
const MARK = /throughline-step-(\d+)\s*$/gm;

/**
 * Why the failures of a run keep it from showing a regression, if they do. It may run the command once more.
 *
 * @example
 * ```ts ignore
 * await stoppedByOldFailure(runner, await runner.run("pytest -x", base)); // "an old failure (…) stops the run early, …"
 * ```
 */
export async function stoppedByOldFailure(runner: TestRunner, run: TestRun): Promise<string | undefined> {
  const { results, code, timedOut } = run;
  if (code === 0 || timedOut) return undefined;
  if (results && executed(results) === 0 && results.broken.length > 0) {
    return `no test runs, because ${listed(results.broken)} already fails to build or load`;
  }
  if (results?.stoppedEarly) return describeStop(run);
  if (run.skippedStep) return describeStop(run, run.skippedStep);

  const graph = await scriptsBehind(runner, run);
  const hasFlag = [run.command, ...graph.stepsDueWith([]).map(({ text }) => text)].some((text) => FAIL_FAST.test(text));
  if (hasFlag && failures(run).length > 0) return describeStop(run);
  const [skipped] = await skippedTestSteps(runner, run, graph);
  return skipped && describeStop(run, skipped);
}

function describeStop(run: TestRun, skipped?: string): string {
  const names = failures(run).length > 0 ? ` (${listed(failures(run))})` : "";
  const before = skipped ? `, before \`${clip(skipped, 120)}\`` : "";
  return `an old failure${names} stops the run early${before}, so it could show no regression. ` +
    "Fix or deselect it, or have the command go on after a failure";
}

/**
 * A script ends at its first failed step, and does not say what it left out. So the command runs again with an `echo`
 * before each step, in a commit of its own. Nothing runs that would not have run anyway.
 */
async function skippedTestSteps(runner: TestRunner, run: TestRun, graph: ScriptGraph): Promise<string[]> {
  const tests = graph.steps.filter(({ isTest }) => isTest);
  // With one such step, it is enough that some test has run.
  if (tests.length <= Math.min(executed(run.results), 1)) return [];

  const { command, files } = graph.withPrefixes((index) => `echo throughline-step-${index} && `);
  const again = await runner.run(command, await runner.withFiles(run.commit, files), { purpose: "steps" });
  if (again.code === 0 || executed(again.results) < executed(run.results)) return [];
  const reached = [...again.output.matchAll(MARK)].flatMap(([, index]) => graph.steps[Number(index)] ?? []);
  const due = graph.stepsDueWith(reached);
  return tests.filter((step) => due.includes(step) && !reached.includes(step)).map(({ text }) => text);
}
