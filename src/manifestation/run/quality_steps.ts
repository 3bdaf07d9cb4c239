// The quality gate, and the baseline that it is measured against.
import { changedPaths } from "../checkout/history.ts";
import { withFilesFrom } from "../checkout/rewind.ts";
import { ownsTest } from "../gate/change_rules.ts";
import { failure, judgeGreen, silencedTests } from "../gate/green.ts";
import { looksLikeTest, matcher } from "../gate/paths.ts";
import type { Ran } from "../gate/shell.ts";
import type { Task } from "../model/plan.ts";
import { type Counts, EXIT_CODE_ONLY, progressOf, type State, tasksWith } from "../model/state.ts";
import {
  anchorOf,
  badImplementation,
  firstStep,
  type Job,
  type Outcome,
  sourcesOf,
  tidyAfterCommand,
  withEvidence,
} from "./step.ts";

export async function recordBaseline(job: Job): Promise<Outcome> {
  const { run, task } = job;
  const runs = [];
  for (const [at, command] of run.plan.quality_commands.entries()) {
    const { code, results } = await run.command(command, run.project.root, `baseline-${at + 1}`);
    await tidyAfterCommand(job);
    runs.push({ command, exit_code: code, counts: results?.counts ?? null });
  }
  run.project.state.baseline = { plan_hash: run.planHash, runs };
  return firstStep(task);
}

export function baselineWarnings({ baseline }: State): string[] {
  return (baseline?.runs ?? []).filter(({ exit_code }) => exit_code !== 0).map(({ command, exit_code }) =>
    `The quality command \`${command}\` already failed (exit ${exit_code}) before the work began. ` +
    "It counts against a task only if more tests fail than did."
  );
}

export async function qualityGate(job: Job): Promise<Outcome> {
  const findings = [...await qualityFindings(job), ...await earlierTaskFindings(job)];
  job.run.log("gate.judged", { passed: findings.length === 0 });
  return findings.length > 0 ? badImplementation(...findings) : "done";
}

async function qualityFindings(job: Job): Promise<string[]> {
  const { run } = job;
  const findings = [];
  for (const [at, command] of run.plan.quality_commands.entries()) {
    const ran = await run.command(command, run.project.root, `quality-${at + 1}`);
    await tidyAfterCommand(job);
    const before = run.project.state.baseline?.runs.find((before) => before.command === command);
    const tests = (await run.checkout.index()).paths.filter(looksLikeTest);
    const silenced = silencedTests(ran, { ...await sourcesOf(job), tests });
    const problem = silenced ? `proves less than before, since ${silenced}` : regression(ran, before);
    if (problem) findings.push(withEvidence(`Quality gate: the quality command \`${command}\` ${problem}`, ran));
  }
  return findings;
}

function regression(ran: Ran, before?: { exit_code: number; counts: Counts | null }): string | undefined {
  const counts = ran.results?.counts;
  if (before?.counts?.total && !counts) {
    return ran.code === 0 ? "exits with 0 before its tests run" : `no longer runs its tests: ${failure(ran)}`;
  }
  if (ran.code === 0) return undefined;
  if (!before || before.exit_code === 0) return `no longer passes: ${failure(ran)}`;
  const [failed, failedBefore] = [counts?.failed ?? 0, before.counts?.failed ?? 0];
  return failed > failedBefore ? `has more failing tests than before: ${failed}, up from ${failedBefore}` : undefined;
}

/** DONE tasks must still pass, both with their tests as they are now and as they were before this task. */
async function earlierTaskFindings(job: Job): Promise<string[]> {
  const { run, task, work } = job;
  const { checkout, project } = run;
  const done = tasksWith(project.state, "DONE").filter(({ test_command }) => test_command);
  const superseded = [...done, task].flatMap(({ supersedes }) => supersedes);
  const findings: string[] = [];
  const check = async (other: Task, ran: Ran, when: string): Promise<void> => {
    const problem = await lapse(job, other, ran, superseded.includes(other.id));
    const subject = other === task ? "its own tests" : `the earlier task ${other.id}`;
    if (problem) findings.push(withEvidence(`Quality gate: this work breaks ${subject}${when}: ${problem}`, ran));
  };

  const ranBefore = new Map<string, Ran>();
  for (const other of done) {
    // A task whose tests were superseded and removed has nothing left to run.
    if (superseded.includes(other.id) && (await sourcesOf(job, other)).tests.length === 0) continue;
    const ran = ranBefore.get(other.test_command) ??
      await run.command(other.test_command, project.root, `of-${other.id}`);
    ranBefore.set(other.test_command, ran);
    await check(other, ran, "");
  }
  if (ranBefore.size > 0) await tidyAfterCommand(job);

  // A task without RED may edit the tests that it lists, so it must also pass them as they were.
  const guarded = [...done, ...task.kind !== "tdd" && task.test_command ? [task] : []];
  const isExempt = matcher([
    ...task.shared_files,
    ...done.filter(({ id }) => task.supersedes.includes(id)).flatMap(({ test_files }) => test_files),
  ]);
  const touched = [...work.test_paths, ...work.source_paths]
    .filter((path) => !isExempt(path) && guarded.some((other) => ownsTest(other, path)));
  if (findings.length > 0 || touched.length === 0) return findings;
  const paths = (await changedPaths(checkout.git, work.base, anchorOf(work), "DMT")).filter((p) => touched.includes(p));
  if (paths.length === 0) return findings;
  await withFilesFrom(checkout, { commit: work.base, head: anchorOf(work), paths }, async () => {
    for (const other of guarded.filter((other) => paths.some((path) => ownsTest(other, path)))) {
      const ran = await run.command(other.test_command, project.root, `as-before-${other.id}`);
      await check(other, ran, ", with the test files as they were before this task");
    }
  });
  await tidyAfterCommand(job);
  return findings;
}

async function lapse(job: Job, other: Task, ran: Ran, isSuperseded: boolean): Promise<string | undefined> {
  const proven = progressOf(job.run.project.state, other.id).proof?.green_counts;
  const counts = proven && proven !== EXIT_CODE_ONLY ? proven : null;
  const problem = judgeGreen(ran, { counts }, await sourcesOf(job, other));
  const now = ran.results?.counts;
  if (problem || isSuperseded || !counts || !now) return problem;
  const skipped = now.skipped - counts.skipped;
  return skipped > 0 && now.passed < counts.passed ? `${skipped} of its tests are now skipped` : undefined;
}
