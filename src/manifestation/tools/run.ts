import { isAbsolute, relative } from "node:path";
import * as z from "zod";
import { ToolError } from "../../shared/errors.ts";
import { redactText } from "../../shared/storage/redact.ts";
import { finishesWithin, LONGEST_TIMER_MS } from "../../shared/time.ts";
import { type Call, defineTool, DESTRUCTIVE } from "../../shared/tools/define_tool.ts";
import { clip, quote } from "../../shared/values.ts";
import type { Context } from "../context.ts";
import { HEARTBEAT_MS } from "../design/background_call.ts";
import { isUsablePath, tidyPath } from "../design/plan_rules.ts";
import { changeProject, viewProject, withProjectLock } from "./project_access.ts";
import { requirePhase } from "../project/next.ts";
import { logEvent, readProject, saveProject } from "../project/project.ts";
import { locateProject } from "../project/registry.ts";
import { spendingSchema } from "../model/spending.ts";
import { progressOf, stoppedSchema } from "../model/state.ts";
import {
  baselineWarnings,
  flagsOf,
  pageOfTasks,
  reply,
  replySchema,
  summarize,
  taskSummarySchema,
} from "../project/views.ts";
import type { Ending } from "../run/run.ts";
import type { StartedRun } from "../run/runs.ts";
import { projectId, taskNamed, words } from "./fields.ts";
import { renderRun } from "./rendering.ts";

const DEFAULT_AGENT_CALLS = 60;
const DEFAULT_JOBS = 3;
const MAX_WARNINGS = 8;

/** Some clients cut a call at 300 s, whatever progress it reports. */
const DEFAULT_WAIT_SECONDS = 240;

export const run = defineTool({
  name: "run",
  description: "Work through the approved plan on its own branch, verifying every test, or resume. " +
    "While `stopped` is null the run goes on: call again to wait.",
  annotations: { ...DESTRUCTIVE, openWorldHint: true },
  input: z.object({
    project_id: projectId,
    until: words.optional().describe("A task id, next or done (default)"),
    jobs: z.int().min(1).optional().describe(`Tasks at once. Default ${DEFAULT_JOBS}`),
    max_agent_calls: z.int().min(0).optional().describe(`Default ${DEFAULT_AGENT_CALLS}`),
    max_budget_usd: z.number().min(0).optional(),
    wait_seconds: z.number().min(0).optional().describe(`Default ${DEFAULT_WAIT_SECONDS}`),
  }),
  output: replySchema.extend({
    stopped: stoppedSchema.nullable(),
    reason: z.string(),
    code: z.string().optional(),
    agent_calls: z.number(),
    ...spendingSchema.shape,
    tasks: z.array(taskSummarySchema),
    next_offset: z.number().optional(),
  }),
  waits: true,
  run: async ({ project_id, until, jobs, max_agent_calls, max_budget_usd, wait_seconds }, context: Context, call) => {
    const { runs, env } = context;
    const ref = locateProject(env, context.cwd, project_id);
    const limits = {
      until: until?.replace(/^(next|done)$/i, (word) => word.toLowerCase()) || "done",
      jobs: jobs ?? DEFAULT_JOBS,
      maxAgentCalls: max_agent_calls ?? DEFAULT_AGENT_CALLS,
      maxBudgetUsd: max_budget_usd,
    };
    const started = await withProjectLock(
      ref,
      call,
      async () => await runs.current(ref) ?? await runs.start(context, readProject(ref), limits),
    );
    const setsLimits = [until, jobs, max_agent_calls, max_budget_usd].some((value) => value !== undefined);
    if (setsLimits && JSON.stringify(limits) !== JSON.stringify(started.limits)) {
      call.warn("This run had already begun, and keeps the limits that it began with.");
    }
    call.stepAside();
    await follow(started, call, call.via === "cli" ? Infinity : wait_seconds ?? DEFAULT_WAIT_SECONDS);

    const { journal, budget, ending } = started;
    if (ending) runs.forgetResult(ref);
    const project = ending?.code === "PLAN_NOT_APPROVED" ? readProject(ref) : journal.project;
    const warnings = [...baselineWarnings(project.state), ...firstFew(journal.takeWarnings())];
    for (const warning of warnings) call.warn(warning);
    const rest = {
      ...reply(project, ending ? await flagsOf(env, project) : { running: true }),
      ...ending ? { ...ending, ...advice(ending) } : { stopped: null, reason: journal.activity },
      agent_calls: budget.calls,
      ...budget.spent,
    };
    return { ...rest, ...pageOfTasks(project.state, undefined, [rest, warnings]) };
  },
  render: renderRun,
  exitCode: ({ stopped }) => stopped === "done" || stopped === "until" ? 0 : 1,
});

/** Reports progress until the run ends or the time is up. Cancelling the call stops the run. */
async function follow({ journal, control, ended }: StartedRun, call: Call, seconds: number): Promise<void> {
  const stop = (): void => control.abort();
  // A client may give up on a silent call. A terminal needs each line only once.
  const heartbeat = setInterval(() => call.via === "mcp" && call.progress(journal.activity), HEARTBEAT_MS);
  journal.listeners.add(call.progress);
  call.progress(journal.activity);
  if (call.signal.aborted) stop();
  call.signal.addEventListener("abort", stop);
  await (seconds * 1000 > LONGEST_TIMER_MS ? ended : finishesWithin(ended, seconds * 1000));
  call.signal.removeEventListener("abort", stop);
  journal.listeners.delete(call.progress);
  clearInterval(heartbeat);
}

function firstFew(warnings: readonly string[]): string[] {
  const shown = warnings.slice(0, MAX_WARNINGS).map((warning) => clip(warning, 400));
  const more = warnings.length - shown.length;
  return more > 0 ? [...shown, `There are ${more} more warnings. status with a task_id shows a task's own.`] : shown;
}

/** After these endings, simply calling `run` again would be wrong. */
function advice({ stopped, code }: Ending): { next?: string } {
  if (stopped.startsWith("max_")) {
    return { next: "Tell the user that the limit was reached, and call run again if they agree." };
  }
  if (stopped !== "error" || code === "PLAN_NOT_APPROVED") return {};
  return { next: "Show the user the reason, and call run again once it is put right." };
}

export const stopRun = defineTool({
  name: "stop_run",
  description: "Stop the project's run at once, in whichever process it runs. run resumes it.",
  annotations: { ...DESTRUCTIVE, idempotentHint: true },
  input: z.object({ project_id: projectId }),
  output: replySchema.extend({ was_running: z.boolean() }),
  run: async ({ project_id }, context: Context, call) => {
    const wasRunning = await context.runs.stop(context.env, locateProject(context.env, context.cwd, project_id));
    const project = await viewProject(context, project_id, call);
    return { ...reply(project, await flagsOf(context.env, project)), was_running: wasRunning };
  },
});

export const resetTask = defineTool({
  name: "reset_task",
  description: "Give a BLOCKED task fresh attempts. Its history stays.",
  annotations: DESTRUCTIVE,
  input: z.object({
    project_id: projectId,
    task_id: z.string(),
    guidance: words.optional().describe("The user's advice for the agents"),
    allow_files: z.array(words).optional().describe("More files that the user lets it change"),
  }),
  output: replySchema.extend({ task: taskSummarySchema }),
  run: ({ project_id, task_id, guidance, allow_files = [] }, context: Context, call) =>
    changeProject(context, project_id, call, (project) => {
      requirePhase(project, "reset_task", "EXECUTE");
      const task = taskNamed(project, task_id);
      const progress = progressOf(project.state, task.id);
      if (progress.status !== "BLOCKED") {
        const message = `Task ${task.id} is ${progress.status}, and only a BLOCKED task can be reset. ` +
          "Call run to go on, or make_plan to change the plan.";
        throw new ToolError("state_conflict", "TASK_NOT_BLOCKED", message, { task_id: task.id });
      }
      const allowed = allow_files.map((path) => allowedPath(project.root, path));
      progress.status = "PENDING";
      progress.forgiven = progress.history.length;
      if (guidance) progress.guidance.push(redactText(guidance));
      if (allowed.length > 0) progress.allow_files = [...new Set([...progress.allow_files ?? [], ...allowed])];
      saveProject(project);
      logEvent(project, "task.reset", { task_id: task.id, guidance, allow_files: allowed });
      return { ...reply(project), task: summarize(project.state, task) };
    }),
});

/** @throws {ToolError} `INVALID_PATH` */
function allowedPath(root: string, given: string): string {
  const path = isAbsolute(given) ? relative(root, given) : given;
  if (isUsablePath(root, path)) return tidyPath(path);
  const message = `allow_files cannot hold ${
    quote(given)
  }. Give a file, folder or glob among the repository's sources.`;
  throw new ToolError("validation", "INVALID_PATH", message, { argument: "allow_files" });
}
