// The quality gate: the plan's quality commands, and the tests of every DONE task.
import { redact } from "../../../shared/storage/redact.ts";
import { headOf, type Writer } from "../../model/progress.ts";
import { provenTests } from "../../model/proof.ts";
import {
  checkRegressions,
  isDependencyManifest,
  passesByName,
  type Regressions,
  type TestRun,
  type TestRunner,
} from "../../proof/mod.ts";
import { pathMatcher } from "../../workspace/mod.ts";
import { ownsTest } from "../change_rules.ts";
import { flakyWarnings, removableTests, removalProblem } from "./prove.ts";
import {
  blamingSetupOn,
  type DoneTask,
  failed,
  type Finding,
  finding,
  type StepInput,
  type StepResult,
} from "./step.ts";

export function runGate(input: StepInput): Promise<StepResult> {
  const { services, journal, plan, task, work } = input;
  return blamingSetupOn("implementer", work, () =>
    services.judge(task.id, async (runner) => {
      const check = (command: string): Promise<Regressions> =>
        checkRegressions(runner, { base: work.base, head: headOf(work), command, allowRemoved: removableTests(input) });
      const findings: Finding[] = [];
      const quality: Regressions[] = [];
      for (const command of plan.quality_commands) {
        const result = await check(command);
        quality.push(result);
        if (result.problem) findings.push(await blame(input, `the quality command \`${command}\``, result));
      }

      const earlier: Regressions[] = [];
      // The task's own command has just run on this commit, so the runner remembers its result.
      const own = task.test_command ? [await runner.run(task.test_command, headOf(work))] : [];
      for (const other of findings.length > 0 ? [] : await guardedTasks(input)) {
        if (isCovered(other, [...own, ...[...quality, ...earlier].map(({ run }) => run)])) continue;
        const result = await check(other.test_command);
        earlier.push(result);
        const subject = `this work breaks the earlier task ${other.id}, whose command`;
        if (result.problem) findings.push(await blame(input, subject, result));
      }
      if (findings.length === 0) findings.push(...await changedExpectations(input, runner));

      journal.event("gate.judged", { task_id: task.id, passed: findings.length === 0 });
      const observed = {
        quality: quality.map(({ run, problem }) => (
          { command: run.command, exit_code: run.code, passed: !problem, log: journal.logOf(task.id, run, "quality") }
        )),
      };
      if (findings.length > 0) return { ...failed(work, ...findings), observed };
      const flaky = redact(flakyWarnings([...quality, ...earlier].flatMap(({ flaky }) => flaky)));
      const proof = work.proof && { ...work.proof, warnings: [...new Set([...work.proof.warnings ?? [], ...flaky])] };
      return { work: { ...work, proof, step: "review" }, observed };
    }));
}

/** Whether a command that has just run was the task's own, or ran the task's tests by name. */
function isCovered({ test_command, proof }: DoneTask, runs: readonly TestRun[]): boolean {
  return runs.some((run) => run.command === test_command || passesByName(run, provenTests(proof)));
}

/** The DONE tasks that have tests to run. A superseded task whose test files are gone has none. */
async function guardedTasks({ services, task, done, work }: StepInput): Promise<DoneTask[]> {
  const superseded = new Set([...done, task].flatMap(({ supersedes }) => supersedes));
  const files = superseded.size > 0 ? await services.store.files(headOf(work)) : [];
  return done.filter(({ id, test_command, test_files }) =>
    test_command && (!superseded.has(id) || files.some(pathMatcher(test_files)))
  );
}

/** A broken test is the implementer's to mend. A missing one, or a complaint about a file, is its writer's. */
async function blame({ services, work }: StepInput, subject: string, result: Regressions): Promise<Finding> {
  const { run, problem, newlyFailing, removed, files } = result;
  const written = work.red ? await services.store.changes(work.base, work.red) : [];
  const text = `Quality gate: ${subject} ${problem}`;
  if (newlyFailing.length > 0) return finding(["implementer"], text, run);
  if (removed.length > 0 && run.code === 0) {
    const writer = written.some(({ kind }) => kind !== "added") ? "tester" : "implementer";
    return finding([writer], `Quality gate, in \`${run.command}\`: ${removalProblem(removed)}`);
  }
  const implemented = await services.store.changes(work.red ?? work.base, headOf(work));
  const writers = files.map((file): Writer => implemented.some(({ path }) => path === file) ? "implementer" : "tester");
  return finding(writers.length > 0 ? [...new Set(writers)] : ["implementer"], text, run);
}

/** A DONE task's tests must also pass as they were, unless this task supersedes it or only renames what they use. */
async function changedExpectations(input: StepInput, runner: TestRunner): Promise<Finding[]> {
  const { services: { store }, journal, task, done, work } = input;
  const head = headOf(work);
  const superseded = done.filter(({ id }) => task.supersedes.includes(id)).flatMap(({ test_files }) => test_files);
  const isExempt = pathMatcher([...superseded, ...journal.progress(task.id).allow_files ?? []]);
  const edited = (await store.changes(work.base, head)).filter(({ kind }) => kind !== "added").map(({ path }) => path);
  const findings = [];
  for (const other of done.filter(({ test_command }) => test_command)) {
    const paths = edited.filter((path) => ownsTest(other, path) && !isExempt(path) && !isDependencyManifest(path));
    if (paths.length === 0 || (task.kind === "refactor" && await onlyRenames(input, paths, edited))) continue;
    const { run, problem } = await checkRegressions(runner, {
      base: work.base,
      head: await store.compose(head, { from: work.base, paths }),
      command: other.test_command,
      allowRemoved: removableTests(input),
    });
    const text = `Quality gate: this work breaks the earlier task ${other.id}, with the test files as they were ` +
      `before this task: its command ${problem}`;
    if (problem) findings.push(finding(["tester", "implementer"], text, run));
  }
  return findings;
}

/**
 * Whether every word that these test files lost is a name from the changed source, such as `add` when that becomes
 * `plus`. An expected value such as `5` is not.
 */
async function onlyRenames(
  { services: { store }, work }: StepInput,
  tests: readonly string[],
  edited: readonly string[],
): Promise<boolean> {
  const wordsAt = async (commit: string, paths: readonly string[]): Promise<string[]> =>
    (await Promise.all(paths.map((path) => store.read(commit, path)))).join("\n").match(/\w+/g) ?? [];
  const sources = edited.filter((path) => !tests.includes(path));
  const names = new Set([...await wordsAt(work.base, sources), ...sources.join(" ").match(/\w+/g) ?? []]);
  const kept = Map.groupBy(await wordsAt(headOf(work), tests), (word) => word);
  const lost = (await wordsAt(work.base, tests)).filter((word) => kept.get(word)?.pop() === undefined);
  return lost.every((word) => names.has(word) && !/^(\d.*|true|false|null|none|undefined)$/i.test(word));
}
