// Changes to a project queue on its lock, and are refused while it runs.
import { withLock } from "../../shared/storage/lock.ts";
import { hasUnfinishedChanges, recoverChanges } from "../../shared/storage/transaction.ts";
import { LONGEST_TIMER_MS } from "../../shared/time.ts";
import type { Call } from "../../shared/tools/define_tool.ts";
import { cancelled, localPath, removeAbandonedWorkspaces } from "../workspace/mod.ts";
import type { Context } from "../context.ts";
import { liveRun, runInProgress } from "../project/run_record.ts";
import { type Project, type ProjectRef, readProject, transactionArea } from "../project/project.ts";
import { locateProject } from "../project/registry.ts";

/** A longer wait means that the holder is waiting on an agent, which must not hold up the connection. */
const PATIENCE_MS = 250;

export async function withProjectLock<T>(ref: ProjectRef, call: Call, work: () => T | Promise<T>): Promise<T> {
  const impatience = setTimeout(call.stepAside, PATIENCE_MS);
  try {
    // The holder's agent has a time limit of its own.
    return await withLock(localPath(ref.root, `${ref.id}.lock`), async () => {
      clearTimeout(impatience);
      if (call.signal.aborted) throw cancelled();
      recoverChanges(transactionArea(ref));
      return await work();
    }, { timeoutMs: LONGEST_TIMER_MS });
  } finally {
    clearTimeout(impatience);
  }
}

/** @throws {ToolError} `RUN_IN_PROGRESS` */
export function changeProject<T>(
  context: Context,
  projectId: string,
  call: Call,
  change: (project: Project) => T | Promise<T>,
): Promise<T> {
  const ref = locateProject(context.env, context.cwd, projectId);
  return withProjectLock(ref, call, async () => {
    await removeAbandonedWorkspaces(context.env);
    const run = await liveRun(ref.root);
    if (run?.project_id === ref.id) throw runInProgress(run);
    context.runs.forgetResult(ref);
    return await change(readProject(ref));
  });
}

/** Reads without waiting, unless a change that spans files is under way or was cut short. */
export async function viewProject(context: Context, projectId: string, call: Call): Promise<Project> {
  const ref = locateProject(context.env, context.cwd, projectId);
  await removeAbandonedWorkspaces(context.env);
  const isSettled = !hasUnfinishedChanges(transactionArea(ref)) || await liveRun(ref.root);
  return isSettled ? readProject(ref) : await withProjectLock(ref, call, () => readProject(ref));
}
