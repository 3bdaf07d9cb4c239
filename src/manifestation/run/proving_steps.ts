// RED and GREEN: the server runs the tests itself.
import { join } from "node:path";
import { fileSignature } from "../checkout/watch.ts";
import { failedTests, judgeGreen } from "../gate/green.ts";
import { judgeRed } from "../gate/red.ts";
import type { Ran } from "../gate/shell.ts";
import { progressOf } from "../model/state.ts";
import { listed } from "../text.ts";
import {
  anchorOf,
  badImplementation,
  badTests,
  type Job,
  type Outcome,
  sourcesOf,
  tidyAfterCommand,
  withEvidence,
} from "./step.ts";

export async function proveRed(job: Job): Promise<Outcome> {
  const { run, task, work } = job;
  const ran = await runInPlace(job, "red");
  progressOf(run.project.state, task.id).red_log = ran.log;
  await tidyAfterCommand(job);
  const verdict = judgeRed(ran, work.test_paths);
  run.log("red.judged", verdict);
  if ("problem" in verdict) return badTests(withEvidence(`Not RED: ${verdict.problem}`, ran));
  const { kind } = verdict;
  work.red_run = { exit_code: ran.code, counts: ran.results?.counts ?? null, kind, failed_names: failedTests(ran) };
  return "implementation";
}

export async function proveGreen(job: Job): Promise<Outcome> {
  const { run, task, work } = job;
  if (!task.test_command) return "replay";
  const ran = await runInPlace(job, "green");
  progressOf(run.project.state, task.id).green_log = ran.log;
  // Made while the tree is looked at: no agent's code runs between here and the replay.
  if (ran.code === 0) run.worktrees.prepare(work.red ?? anchorOf(work));
  const touched = await tidyAfterCommand(job);
  const problem = touched.length > 0
    ? `the test command changed tracked files or HEAD: ${listed(touched)}`
    : judgeGreen(ran, work.red_run, await sourcesOf(job));
  run.log("green.judged", { problem });
  if (problem) {
    await run.worktrees.clear();
    return badImplementation(withEvidence(`Not GREEN: ${problem}`, ran));
  }
  work.green_run = { exit_code: ran.code, counts: ran.results?.counts ?? null };
  return "replay";
}

/** A hidden file that the tests themselves write again is their by-product, not an agent's work. */
async function runInPlace({ run, task, work }: Job, purpose: string): Promise<Ran & { log: string }> {
  const signature = (path: string): string => fileSignature(join(run.project.root, path));
  const before = work.hidden_writes.map(signature);
  const ran = await run.command(task.test_command, run.project.root, purpose);
  work.hidden_writes = work.hidden_writes.filter((path, at) => signature(path) === before[at]);
  return ran;
}
