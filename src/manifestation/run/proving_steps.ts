// RED, GREEN and the replay: the server runs the tests itself.
import { join } from "node:path";
import { borrowingCommand } from "../checkout/borrowing.ts";
import { STATE_FOLDERS } from "../checkout/build_output.ts";
import { MOST_HIDDEN_WRITES, writtenSinceMark } from "../checkout/hidden_writes.ts";
import { withFilesFrom } from "../checkout/rewind.ts";
import { fileSignature } from "../checkout/watch.ts";
import { failedTests, judgeGreen } from "../gate/green.ts";
import { judgeRed } from "../gate/red.ts";
import { type Replayed, replayInWorktree } from "../gate/replay.ts";
import type { Ran } from "../gate/shell.ts";
import { progressOf } from "../project/state.ts";
import { listed } from "../text.ts";
import {
  anchorOf,
  badImplementation,
  badTests,
  type Job,
  type Outcome,
  sourcesOf,
  testPathsOf,
  tidyAfterCommand,
  withEvidence,
} from "./step.ts";

const CODE_FILE = /\.([cm]?[jt]sx?|py|sh|rb|go|rs|php|java|c|h)$/;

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
  const touched = await tidyAfterCommand(job);
  const problem = touched.length > 0
    ? `the test command changed tracked files or HEAD: ${listed(touched)}`
    : judgeGreen(ran, work.red_run, await sourcesOf(job));
  run.log("green.judged", { problem });
  if (problem) return badImplementation(withEvidence(`Not GREEN: ${problem}`, ran));
  work.green_run = { exit_code: ran.code, counts: ran.results?.counts ?? null };
  return "replay";
}

export async function replay(job: Job): Promise<Outcome> {
  const { run, task, work } = job;
  const confirm = (how: NonNullable<typeof work.replay>): Outcome => {
    work.replay = work.red ? how : "not_applicable";
    run.log("replay.judged", { replay: work.replay });
    return "review";
  };
  if (!task.test_command) return confirm("not_applicable");
  const replayed = await replayWith(job, run.plan.setup_command, "");
  if (replayed.problem === undefined) return confirm("confirmed");

  const doubt = await reasonToDoubt(job);
  if (doubt) {
    const finding = `Replay not confirmed: ${doubt}, and in a clean worktree ${replayed.problem}`;
    return badImplementation(withEvidence(finding, replayed.evidence));
  }
  if (!work.red) return confirm("not_applicable");
  const ran = await withFilesFrom(
    run.checkout,
    { commit: work.red, head: anchorOf(work), paths: work.source_paths },
    () => run.command(task.test_command, run.project.root, "replay-in-place"),
  );
  await tidyAfterCommand(job);
  const verdict = judgeRed(ran, work.test_paths);
  if ("kind" in verdict) return confirm("confirmed_in_place");
  const finding = `Replay not confirmed: with the implementation commit taken out again, ${verdict.problem}. ` +
    "The tests depend on something that is not committed, such as ignored files or stale build output";
  return badImplementation(withEvidence(finding, ran));
}

async function replayWith(job: Job, setup: string | null, logPrefix: string): Promise<Replayed> {
  const { run, task, work } = job;
  return await replayInWorktree(run.checkout.git, run.record.scratch, {
    red: work.red,
    green: anchorOf(work),
    command: task.test_command,
    setup,
    testPaths: await testPathsOf(job, task),
    sourcePaths: work.source_paths,
  }, (command, cwd, purpose) => run.command(command, cwd, logPrefix + purpose));
}

/** Why the checkout may pass for a reason that no commit holds. */
async function reasonToDoubt(job: Job): Promise<string | undefined> {
  const { run, work } = job;
  // No commit holds the state folders either. Other programs write records there at any time, but never code.
  const inState = await writtenSinceMark(run.project.root, run.shell.bash, STATE_FOLDERS);
  work.hidden_writes = [...new Set([...work.hidden_writes, ...inState.filter((path) => CODE_FILE.test(path))])];
  const hidden = work.hidden_writes.filter((path) => fileSignature(join(run.project.root, path)) !== "absent");
  const rulesChanged = work.ignore_rules_changed || work.source_paths.some((path) => /(^|\/)\.gitignore$/.test(path));
  if (!rulesChanged && hidden.length > 0 && await areHarmlessLeftovers(job, hidden)) return undefined;
  const reasons = [
    rulesChanged && "changed the ignore rules",
    hidden.length > 0 && `wrote ignored files, which no commit holds (${listed(hidden)})`,
  ].filter(Boolean);
  return reasons.length > 0 ? `an agent ${reasons.join(" and ")}` : undefined;
}

/** Whether the tester or an earlier attempt wrote all these files, and the work holds without them. */
async function areHarmlessLeftovers(job: Job, hidden: readonly string[]): Promise<boolean> {
  const { run: { project: { root }, shell, checkout }, work } = job;
  if (work.hidden_writes.length >= MOST_HIDDEN_WRITES) return false;
  if ((await writtenSinceMark(root, shell.bash, hidden)).length > 0) return false;
  const setup = borrowingCommand(root, (await checkout.look()).unseen, hidden);
  return setup !== undefined && (await replayWith(job, setup, "borrowing-")).problem === undefined;
}

/** A hidden file that the tests themselves write again is their by-product, not an agent's work. */
async function runInPlace({ run, task, work }: Job, purpose: string): Promise<Ran & { log: string }> {
  const signature = (path: string): string => fileSignature(join(run.project.root, path));
  const before = work.hidden_writes.map(signature);
  const ran = await run.command(task.test_command, run.project.root, purpose);
  work.hidden_writes = work.hidden_writes.filter((path, at) => signature(path) === before[at]);
  return ran;
}
