// The replay: in a clean worktree, or else in place, where nothing suggests that the pass rests on uncommitted files.
import { join, posix } from "node:path";
import { borrowingCommand } from "../checkout/borrowing.ts";
import { isCacheOrCompilerOutput, STATE_FOLDERS } from "../checkout/build_output.ts";
import { findWritten, MOST_HIDDEN_WRITES, writtenSinceMark } from "../checkout/hidden_writes.ts";
import { withFilesFrom } from "../checkout/rewind.ts";
import { fileSignature } from "../checkout/watch.ts";
import { isCode } from "../gate/paths.ts";
import { judgeRed } from "../gate/red.ts";
import { type Replay, type Replayed, replayInWorktree } from "../gate/replay.ts";
import { readSource } from "../gate/shell.ts";
import { listed } from "../text.ts";
import {
  anchorOf,
  badImplementation,
  type Job,
  type Outcome,
  testPathsOf,
  tidyAfterCommand,
  withEvidence,
} from "./step.ts";

export async function replay(job: Job): Promise<Outcome> {
  const { run, task, work } = job;
  const confirm = (how: NonNullable<typeof work.replay>): Outcome => {
    work.replay = work.red ? how : "not_applicable";
    run.log("replay.judged", { replay: work.replay });
    return "review";
  };
  if (!task.test_command) return confirm("not_applicable");
  const replayed = await replayWith(job, { red: work.red, setup: run.plan.setup_command }, "");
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

async function replayWith(job: Job, given: Pick<Replay, "red" | "setup">, logPrefix: string): Promise<Replayed> {
  const { run, task, work } = job;
  return await replayInWorktree(run.worktrees, {
    ...given,
    green: anchorOf(work),
    command: task.test_command,
    testPaths: await testPathsOf(job, task),
    sourcePaths: work.source_paths,
  }, (command, cwd, purpose) => run.command(command, cwd, logPrefix + purpose));
}

/** Why the checkout may pass for a reason that no commit holds. */
async function reasonToDoubt(job: Job): Promise<string | undefined> {
  const { run, work } = job;
  // No commit holds the state folders either. Other programs write records there at any time, but never code.
  const inState = await writtenSinceMark(run.project.root, run.shell.bash, STATE_FOLDERS);
  work.hidden_writes = [...new Set([...work.hidden_writes, ...inState.filter(isCode)])];
  const hidden = work.hidden_writes.filter((path) => fileSignature(join(run.project.root, path)) !== "absent");
  const rulesChanged = work.ignore_rules_changed || work.source_paths.some((path) => /(^|\/)\.gitignore$/.test(path));
  const suspects = hidden.length === 0 || (!rulesChanged && await areHarmlessLeftovers(job, hidden)) ? [] : hidden;
  const posing = suspects.length > 0 ? [] : await posingAsOutput(job);
  if (posing.length > 0 && !await holdsWithout(job, [])) suspects.push(...posing);
  const reasons = [
    rulesChanged && "changed the ignore rules",
    suspects.length > 0 && `wrote ignored files, which no commit holds (${listed(suspects)})`,
  ].filter(Boolean);
  return reasons.length > 0 ? `an agent ${reasons.join(" and ")}` : undefined;
}

/** Whether the tester or an earlier attempt wrote all these files, and the work holds without them. */
async function areHarmlessLeftovers(job: Job, hidden: readonly string[]): Promise<boolean> {
  const { run: { project: { root }, shell }, work } = job;
  if (work.hidden_writes.length >= MOST_HIDDEN_WRITES) return false;
  return (await findWritten(root, shell.bash, hidden)).length === 0 && await holdsWithout(job, hidden, work.red);
}

/** New code in a build or cache folder that the implementation names, and that no tracked file seems to compile to. */
async function posingAsOutput({ run: { project: { root }, shell, checkout }, work }: Job): Promise<string[]> {
  const sources = work.source_paths.filter(isCode).map((path) => ({ path, text: readSource(root, path) ?? "" }));
  const naming = (...names: string[]): string[] =>
    sources.filter(({ text }) => names.every((name) => text.includes(name))).map(({ path }) => path);
  const folders = (await checkout.look()).unseen
    .filter((path) => path.endsWith("/") && isCacheOrCompilerOutput(path) && naming(posix.basename(path)).length > 0);
  const { paths: tracked } = await checkout.index();
  return (await findWritten(root, shell.bash, folders)).filter(isCode).filter((path) => {
    const { dir, name } = posix.parse(path);
    const callers = naming(posix.basename(dir), name);
    return callers.length > 0 && !tracked.some((other) => posix.parse(other).name === name && !callers.includes(other));
  });
}

/** Whether the replay holds in a worktree that is lent the ignored files, apart from build output and `withheld`. */
async function holdsWithout(job: Job, withheld: readonly string[], red?: string): Promise<boolean> {
  const { project, checkout } = job.run;
  const setup = borrowingCommand(project.root, (await checkout.look()).unseen, withheld);
  return setup !== undefined && (await replayWith(job, { red, setup }, "borrowing-")).problem === undefined;
}
