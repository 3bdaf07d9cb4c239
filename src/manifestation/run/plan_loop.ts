// Works through the plan until something stops the run.
import { ToolError } from "../../shared/errors.ts";
import { isShuttingDown } from "../../shared/process/shutdown.ts";
import { readTextFile } from "../../shared/storage/text_file.ts";
import { clip, messageOf } from "../../shared/values.ts";
import { editedPlanPage, PLAN_PAGE_EDITED } from "../project/approval.ts";
import { giveUpWork } from "../project/leftovers.ts";
import { renderReport } from "../project/pages.ts";
import { projectPath } from "../project/project.ts";
import { finderIn, parseSpec } from "../model/spec.ts";
import type { Task } from "../model/plan.ts";
import { progressOf, type State } from "../model/state.ts";
import { recordDone } from "../trail.ts";
import { awaitsCommit, resume, undo } from "./resume.ts";
import { type Ending, LimitReached, type Run } from "./run.ts";
import { anchorOf, firstStep } from "./step.ts";
import { workOn } from "./task_loop.ts";

/** Never rejects: whatever goes wrong is how the run ended. */
export async function carryOut(run: Run): Promise<Ending> {
  const { state } = run.project;
  let isResumed = false;
  let ending: Ending;
  try {
    run.log("run.started", { ...run.limits, agent: run.desk.agent.name });
    await resume(run);
    isResumed = true;
    ending = await workThrough(run);
  } catch (error) {
    ending = endingFor(run, error);
  }
  await run.worktrees.clear().catch((error) => run.warn(messageOf(error)));
  try {
    if (!isResumed) return ending;
    // A cancelled run must end at once, so what it leaves is undone when it resumes.
    if (ending.stopped !== "cancelled") await settle(run).catch((error) => run.warn(messageOf(error)));
    state.last_run = { stopped: ending.stopped, reason: ending.reason, ended_at: new Date().toISOString() };
    const isDone = ending.stopped === "done";
    const isNews = isDone && state.phase !== "DONE";
    if (isNews) await recordDone(run, run.project);
    const ended: State = { ...state, ...isDone && { phase: "DONE" } };
    run.save(isNews ? { "report.md": renderReport({ ...run.project, state: ended }) } : {}, ended);
    Object.assign(state, ended);
    run.log("run.stopped", { ...ending, agent_calls: run.agentCalls, cost_usd: run.costUsd });
    if (isNews) run.log("project.done", { agent_calls: state.agent_calls, cost_usd: state.cost_usd });
    return ending;
  } catch (error) {
    return endingFor(run, error);
  }
}

async function workThrough(run: Run): Promise<Ending> {
  const { state } = run.project;
  const { until } = run.limits;
  const statusOf = ({ id }: Task): string => progressOf(state, id).status;
  for (let finished = 0;; finished++) {
    await refuseEditedPages(run);
    const task = run.plan.tasks.find((task) => statusOf(task) !== "DONE");
    if (!task) return { stopped: "done", reason: "Every task is DONE." };
    if (run.plan.tasks.some((task) => task.id === until && statusOf(task) === "DONE")) {
      return { stopped: "until", reason: `Task ${until} is DONE.` };
    }
    if (statusOf(task) !== "BLOCKED") {
      if (until === "next" && finished > 0) return { stopped: "until", reason: "One more task is DONE." };
      await workOn(run, task);
    }
    if (statusOf(task) !== "BLOCKED") continue;
    const finding = progressOf(state, task.id).history.at(-1)?.findings[0]?.split("\n")[0] ?? "";
    return { stopped: "blocked", reason: `Task ${task.id} is BLOCKED. ${clip(finding, 500)}` };
  }
}

/** The user may change their mind while a run goes on. The task in hand is finished first. */
async function refuseEditedPages({ project }: Run): Promise<void> {
  const chunks = parseSpec(readTextFile(projectPath(project, "spec.md")) ?? project.spec);
  const isSameSpec = chunks.length === project.chunks.length && chunks.every(finderIn(project.chunks));
  const message = isSameSpec
    ? await editedPlanPage(project) !== undefined && PLAN_PAGE_EDITED
    : "spec.md was edited, which voids the plan's approval. Call next_spec_chunk.";
  if (message) throw new ToolError("state_conflict", "PLAN_NOT_APPROVED", message);
}

/** Leaves the tree clean, so that the user's next edits are not taken for an interrupted step's. */
async function settle(run: Run): Promise<void> {
  const { state } = run.project;
  const { work } = state;
  if (!work || awaitsCommit(work)) return;
  const isAgentStep = ["tests", "implementation", "review"].includes(work.step);
  if (!isAgentStep || run.agentCalls > run.callsBeforeStep) await undo(run, work, anchorOf(work));
  work.interrupted = false;
  const progress = progressOf(state, work.task_id);
  const task = run.plan.tasks.find(({ id }) => id === work.task_id);
  if (!task || progress.history.length > progress.forgiven || work.step !== firstStep(task) || work.tests_in_base) {
    return;
  }
  progress.status = "PENDING";
  giveUpWork(run.project);
}

function endingFor(run: Run, error: unknown): Ending {
  if (run.control.signal.aborted || isShuttingDown()) {
    return { stopped: "cancelled", reason: "The run was cancelled. Call run to resume it." };
  }
  const reason = messageOf(error);
  if (error instanceof LimitReached) return { stopped: error.stopped, reason };
  const code = error instanceof ToolError ? error.code : "UNKNOWN";
  return code === "AGENT_OVER_BUDGET" ? { stopped: "max_budget_usd", reason } : { stopped: "error", reason, code };
}
