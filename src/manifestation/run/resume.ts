// Brings the checkout and the checkpoint back into agreement, after a crash or after the user has been at work.
import { changedPaths, isAncestor } from "../checkout/history.ts";
import { commitWith, restoreFrom, rewind, straighten } from "../checkout/rewind.ts";
import { giveUpWork } from "../project/leftovers.ts";
import { progressOf, type Work } from "../model/state.ts";
import { AGENT_COMMITTER } from "../settings.ts";
import type { Run } from "./run.ts";
import { anchorOf, commitMessage, type Job, trailers } from "./step.ts";
import { restart } from "./task_loop.ts";

interface Commit {
  id: string;
  parent: string;
  maker: "tests" | "implementation" | "agent" | "user";
}

export async function resume(run: Run): Promise<void> {
  const { state } = run.project;
  const { work } = state;
  if (!work) return;
  const task = run.plan.tasks.find(({ id }) => id === work.task_id);
  if (!task || work.plan_hash !== run.planHash || progressOf(state, task.id).status === "BLOCKED") {
    const commits = await commitsSince(run, work, work.base);
    const { head } = await run.checkout.lastSight();
    await undo(run, work, commits.length > 0 && commits.every(({ maker }) => maker !== "user") ? work.base : head);
    giveUpWork(run.project);
    return;
  }
  await reconcile({ run, task, work });
  run.log("task.resumed", { step: work.step, interrupted: work.interrupted });
  work.interrupted = true;
}

/** Whether a finished agent's work lies uncommitted in the tree. */
export function awaitsCommit({ step }: Work): boolean {
  return step === "commit_tests" || step === "commit_implementation";
}

/** Saves and undoes whatever is not in `commit`, and says where it went. */
export async function undo(run: Run, work: Work, commit: string): Promise<void> {
  const saved = await rewind(run.checkout, commit, `${work.task_id}-interrupted`);
  if (!saved) return;
  run.log("work.saved", { saved_as: saved });
  run.warn(
    `Unfinished changes, any of your own included, were saved as ${saved} and undone. ` +
      `To get a file back: git show ${saved}:PATH`,
  );
}

async function reconcile(job: Job): Promise<void> {
  const { run, task, work } = job;
  const { head } = await run.checkout.lastSight();
  const isIntact = head === anchorOf(work) || await isAncestor(run.checkout.git, anchorOf(work), head);
  const commits = head === anchorOf(work) ? [] : await commitsSince(run, work, anchorOf(work));
  const usersFirst = commits.find(({ maker }) => maker === "user" || !work.interrupted);

  if (!isIntact && (usersFirst || !work.interrupted)) {
    await undo(run, work, head);
    if (followRewrite(work, commits)) return await reconcile(job);
    work.tests_in_base ||= work.red !== undefined;
    if (work.step !== "baseline") restart(work, task, false);
    work.base = head;
  } else if (usersFirst) await rebuildOn(job, head, usersFirst.parent);
  else if (!awaitsCommit(work)) await undo(run, work, anchorOf(work));
  else if (commits.length === 1 && `commit_${commits[0]?.maker}` === work.step) {
    await undo(run, work, head);
    run.orphanCommit = head;
  }
}

/** After the user's rebase, finds this task's commits again by their trailers. */
function followRewrite(work: Work, commits: readonly Commit[]): boolean {
  const [red, green] = ["tests", "implementation"].map((step) => commits.findLast(({ maker }) => maker === step));
  const first = work.red ? red : green;
  if (!first || (work.green && !green) || (!work.red && !work.green)) return false;
  work.base = first.parent;
  work.red &&= red?.id;
  work.green &&= green?.id;
  if (work.green) work.step = "green";
  else if (work.step === "commit_implementation") work.step = "implementation";
  work.interrupted = false;
  return true;
}

/**
 * The user's commits become the base. To keep the proof's shape, a commit on top of them takes out the unproven work
 * that lies beneath them, and a finished implementation is then committed again.
 *
 * @param ours The last commit before the user's.
 */
async function rebuildOn(job: Job, head: string, ours: string): Promise<void> {
  const { run, task, work } = job;
  const { checkout } = run;
  const { git } = checkout;
  const start = work.red ?? work.base;
  const unproven = await changedPaths(git, start, ours);
  const differing = await changedPaths(git, start, head);
  const takenOut = unproven.filter((path) => differing.includes(path));
  if (!awaitsCommit(work)) await undo(run, work, head);

  const message = work.red ? commitMessage(job, "tests") : `Take out the unproven work on task ${task.id}`;
  const clean = work.red || takenOut.length > 0
    ? await commitWith(checkout, head, restoreFrom(start, "--staged"), takenOut, message)
    : head;
  work.tests_in_base ||= work.red !== undefined;
  work.base = work.red ? head : clean;
  work.red &&= clean;
  work.green &&= await git.run([
    "commit-tree",
    "-p",
    clean,
    "-m",
    commitMessage(job, "implementation"),
    `${head}^{tree}`,
  ]);
  if (work.green) {
    work.step = "green";
    work.source_paths = takenOut;
  } else if (work.step === "implementation" && work.red) work.step = "red";
  if (awaitsCommit(work)) await straighten(checkout, await checkout.look(), clean);
  else await rewind(checkout, anchorOf(work), `${task.id}-rebuilt`);
  run.log("task.rebased", { base: work.base });
}

/** Oldest first. */
async function commitsSince({ checkout, project }: Run, { task_id }: Work, commit: string): Promise<Commit[]> {
  const range = ["--first-parent", "--reverse", "-z", "--format=%H%n%P%n%ce%n%B", `${commit}..HEAD`, "--"];
  const { stdout } = await checkout.git.attempt(["log", ...range]);
  return stdout.split("\0").filter(Boolean).map((entry) => {
    const [id = "", parents = "", committer] = entry.split("\n");
    const step = (["tests", "implementation"] as const).find((s) => entry.includes(trailers(project.id, task_id, s)));
    return { id, parent: parents.split(" ")[0] ?? "", maker: committer === AGENT_COMMITTER ? "agent" : step ?? "user" };
  });
}
