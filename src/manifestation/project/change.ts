// Changes to a project queue on its lock, and are refused while it runs.
import { ToolError } from "../../shared/errors.ts";
import { withLock } from "../../shared/storage/lock.ts";
import { hasUnfinishedChanges, recoverChanges } from "../../shared/storage/transaction.ts";
import { LONGEST_TIMER_MS } from "../../shared/time.ts";
import type { Call } from "../../shared/tools/define_tool.ts";
import { localPath } from "../checkout/local_files.ts";
import type { Context } from "../context.ts";
import { clearOrphanedAgents } from "../design/agent_marks.ts";
import { liveRun, runInProgress } from "../run/run_record.ts";
import { type Place, type Project, readProject, transactionArea } from "./project.ts";
import { locateProject } from "./registry.ts";

/** A longer wait means that the holder is waiting on an agent, which must not hold up the connection. */
const PATIENCE_MS = 250;

export async function withProjectLock<T>(place: Place, call: Call, work: () => T | Promise<T>): Promise<T> {
  const impatience = setTimeout(call.stepAside, PATIENCE_MS);
  try {
    // The holder's agent has a time limit of its own.
    return await withLock(localPath(place.root, `${place.id}.lock`), async () => {
      clearTimeout(impatience);
      await clearOrphanedAgents(place.root);
      if (call.signal.aborted) throw cancelled();
      recoverChanges(transactionArea(place));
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
  const place = locateProject(context.env, context.cwd, projectId);
  return withProjectLock(place, call, async () => {
    const run = await liveRun(place.root);
    if (run?.project_id === place.id) throw runInProgress(run);
    context.runs.forgetResult(place);
    return await change(readProject(place));
  });
}

/** Reads without waiting, unless a change that spans files is under way or was cut short. */
export async function viewProject(context: Context, projectId: string, call: Call): Promise<Project> {
  const place = locateProject(context.env, context.cwd, projectId);
  await clearOrphanedAgents(place.root);
  const isSettled = !hasUnfinishedChanges(transactionArea(place)) || await liveRun(place.root);
  return isSettled ? readProject(place) : await withProjectLock(place, call, () => readProject(place));
}

export function cancelled(): ToolError {
  return new ToolError("operation_failed", "CANCELLED", "The call was cancelled. Make it again to go on.");
}
