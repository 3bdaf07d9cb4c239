// One run, from its first checkpoint to its report.
import { ToolError } from "../../shared/errors.ts";
import { isShuttingDown } from "../../shared/process/shutdown.ts";
import { redactText } from "../../shared/storage/redact.ts";
import { clip, messageOf } from "../../shared/values.ts";
import type { Agent } from "../agents/agent.ts";
import { taskGraph, withDependencies } from "../model/graph.ts";
import type { Plan, Task } from "../model/plan.ts";
import { headOf } from "../model/progress.ts";
import { readyTasks, type State, type Stopped, tasksWith } from "../model/state.ts";
import { refuseEditedPages } from "../project/approval.ts";
import { renderReport } from "../project/report.ts";
import { listed } from "../text.ts";
import { recordDone } from "../trail.ts";
import { type Repository, Workspaces } from "../workspace/mod.ts";
import { type Budget, type Caps, LimitReached } from "./budget.ts";
import type { Journal } from "./journal.ts";
import { recordBaseline } from "./preflight.ts";
import { finalReviewPrompt } from "./prompts.ts";
import { reproveRewrittenTasks } from "./reprove.ts";
import { reviewer } from "./roles.ts";
import { runJobs } from "./schedule.ts";
import { createServices, type Services } from "./services.ts";
import { reviewOf } from "./steps/review.ts";
import { settleUnprovenCommits, workOn } from "./task.ts";

export interface Limits extends Caps {
  /** A task id, `next` or `done`. */
  until: string;
  jobs: number;
}

export interface RunInput {
  readonly repository: Repository;
  readonly plan: Plan;
  readonly limits: Limits;
  readonly agent: Agent;
  readonly journal: Journal;
  readonly budget: Budget;
  readonly signal: AbortSignal;
}

export interface Ending {
  stopped: Stopped;
  reason: string;
  /** With `error`, the code of what went wrong. */
  code?: string;
}

export const ALL_DONE: Ending = { stopped: "done", reason: "Every task is DONE." };

/** Never rejects: whatever goes wrong is how the run ended. */
export async function executeRun(input: RunInput): Promise<Ending> {
  const { limits, agent, journal, signal } = input;
  const ending = await (async () => {
    journal.update({ run_started_at: new Date().toISOString() });
    journal.event("run.started", { ...limits, agent: agent.name });
    return await inWorkspaces(input);
  })().catch((error) => endingFor(error, signal));
  return await recordEnding(input, ending).then(() => ending, (error) => endingFor(error, signal));
}

async function inWorkspaces(input: RunInput): Promise<Ending> {
  const { repository, plan, limits, journal, signal } = input;
  const workspaces = await Workspaces.open(repository, journal.project.id, {
    setupCommand: plan.setup_command ?? undefined,
    copyFiles: plan.copy_files,
    onProgress: journal.tell,
    signal,
  });
  const services = createServices({ ...input, workspaces, jobs: Math.min(limits.jobs, plan.tasks.length) });
  const warn = (error: unknown): void => journal.warn(messageOf(error));
  let ending: Ending | undefined;
  try {
    return ending = await workThroughPlan(input, services);
  } finally {
    await putWorkAway(input, services).catch(warn);
    await (ending?.stopped === "done" ? workspaces.remove() : workspaces.close()).catch(warn);
  }
}

async function workThroughPlan(input: RunInput, services: Services): Promise<Ending> {
  const { plan, limits: { until, jobs }, journal, budget } = input;
  const { project } = journal;
  await settleUnprovenCommits(services, journal);
  await reproveRewrittenTasks(services, journal, plan);

  const tasks = tasksToRun(input);
  if (readyTasks(project.state).some((task) => tasks.includes(task))) await recordBaseline({ ...input, services });
  // A task that is on the branch must be DONE before another lands on it, or its tests would not guard that landing.
  for (const batch of [await interruptedLandings(input, services), tasks]) {
    await runJobs({
      state: project.state,
      tasks: batch,
      jobs,
      budget,
      beforeStarting: () => refuseEditedPages(project),
      workOn: (task, workspace) => workOn({ services, journal, plan, task, workspace }),
    });
  }
  // The user may have rebased the branch while the jobs ran.
  await reproveRewrittenTasks(services, journal, plan);

  const isDone = ({ id }: Task): boolean => journal.progress(id).status === "DONE";
  if (plan.tasks.every(isDone)) {
    if (plan.tasks.length > 1 && project.state.phase !== "DONE") await reviewWholeChange(input, services);
    return ALL_DONE;
  }
  if (tasks.length > 0 && tasks.every(isDone)) {
    return { stopped: "until", reason: until === "next" ? "One more task is DONE." : `Task ${until} is DONE.` };
  }
  const blocked = tasksWith(project.state, "BLOCKED");
  return {
    stopped: "blocked",
    reason: blockedReason(journal, [...blocked.filter((t) => tasks.includes(t)), ...blocked]),
  };
}

/** The tasks whose commits reached the branch just before their server was killed. */
async function interruptedLandings({ plan, journal }: RunInput, { store, branch }: Services): Promise<Task[]> {
  const found = [];
  for (const task of plan.tasks) {
    const { work } = journal.progress(task.id);
    if (work?.step === "land" && await store.isAncestor(headOf(work), await branch.tip())) found.push(task);
  }
  return found;
}

function tasksToRun({ plan, limits: { until }, journal }: RunInput): Task[] {
  if (until === "done") return plan.tasks;
  if (until === "next") return readyTasks(journal.project.state).slice(0, 1);
  const needed = withDependencies(taskGraph(plan.tasks), until);
  return plan.tasks.filter(({ id }) => needed.has(id));
}

function blockedReason(journal: Journal, blocked: readonly Task[]): string {
  const [first, ...others] = new Set(blocked.map(({ id }) => id));
  if (!first) return "No task can start, since each depends on one that is not DONE. Call make_plan.";
  const { history } = journal.progress(first);
  const savedAs = history.findLast(({ saved_as }) => saved_as)?.saved_as;
  return [
    `Task ${first} is BLOCKED. ${clip(history.at(-1)?.findings[0]?.split("\n")[0] ?? "", 500)}`,
    savedAs && `Its work is kept as ${savedAs}.`,
    others.length > 0 && `Also BLOCKED: ${listed(others)}.`,
  ].filter(Boolean).join(" ");
}

/** Its findings go to the user, and undo no task. */
async function reviewWholeChange({ plan, journal }: RunInput, services: Services): Promise<void> {
  const commit = await services.branch.tip();
  if (journal.project.state.final_review?.commit === commit) return;
  journal.announce(undefined, "The reviewer is reading the whole change");
  const proofs = plan.tasks.flatMap(({ id }) => journal.progress(id).proof ?? []);
  const base = await services.branch.startOf(proofs.map(({ base }) => base), commit);
  const workspace = services.agentWorkspace("agent-1");
  const output = await services.ask(reviewer, workspace, async () => {
    await workspace.checkout(commit);
    return { prompt: await finalReviewPrompt(services, journal, { base, commit, root: workspace.root }) };
  });
  journal.update({ final_review: { ...reviewOf(output), commit } });
  journal.event("review.judged", reviewOf(output));
}

/** Copies unfinished work into the user's repository. A task that has nothing to show is PENDING again. */
async function putWorkAway({ plan, journal }: RunInput, { branch }: Services): Promise<void> {
  for (const { id } of plan.tasks) {
    const { status, work, history, forgiven } = journal.progress(id);
    if (status !== "IN_PROGRESS" || !work) continue;
    if (headOf(work) !== work.base) await branch.saveAttempt(id, history.length + 1, headOf(work));
    else if (!work.uncommitted && history.length === forgiven) {
      journal.updateTask(id, { status: "PENDING", work: undefined });
    }
  }
  journal.update({ tip: await branch.tip() });
}

async function recordEnding({ repository, plan, journal, budget }: RunInput, ending: Ending): Promise<void> {
  const { project } = journal;
  const wasDone = project.state.phase === "DONE";
  const isDone = ending.stopped === "done" ||
    (wasDone && tasksWith(project.state, "DONE").length === plan.tasks.length);
  const isNews = isDone && !wasDone;
  if (isNews) await recordDone({ env: repository.env, warn: journal.warn }, project);
  const change: Partial<State> = {
    phase: isDone ? "DONE" : "EXECUTE",
    run_started_at: undefined,
    last_run: { ...ending, ended_at: new Date().toISOString() },
  };
  const ended = { ...project, state: { ...project.state, ...change } };
  journal.update(change, ending.stopped === "done" ? { "report.md": renderReport(ended) } : {});
  journal.event("run.stopped", { ...ending, agent_calls: budget.calls, ...budget.spent });
  if (isNews) {
    journal.event("project.done", { agent_calls: project.state.agent_calls, cost_usd: project.state.cost_usd });
  }
}

function endingFor(error: unknown, signal: AbortSignal): Ending {
  if (signal.aborted || isShuttingDown()) {
    return { stopped: "cancelled", reason: "The run was cancelled. Call run to resume it." };
  }
  const reason = redactText(messageOf(error));
  if (error instanceof LimitReached) return { stopped: error.stopped, reason };
  const code = error instanceof ToolError ? error.code : "UNKNOWN";
  return code === "AGENT_OVER_BUDGET" ? { stopped: "max_budget_usd", reason } : { stopped: "error", reason, code };
}
