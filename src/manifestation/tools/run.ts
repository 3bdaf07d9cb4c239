import * as z from "zod";
import { ToolError } from "../../shared/errors.ts";
import { finishesWithin, LONGEST_TIMER_MS } from "../../shared/time.ts";
import { type Call, defineTool, DESTRUCTIVE } from "../../shared/tools/define_tool.ts";
import type { Context } from "../context.ts";
import { HEARTBEAT_MS } from "../design/background_call.ts";
import { changeProject, viewProject, withProjectLock } from "./project_access.ts";
import { requirePhase } from "../project/next.ts";
import { logEvent, readProject, saveProject } from "../project/project.ts";
import { locateProject } from "../project/registry.ts";
import { progressOf, stoppedSchema } from "../model/state.ts";
import { pageOfTasks, reply, replySchema, standingOf, summarize, taskSummarySchema } from "../project/views.ts";
import { baselineWarnings } from "../run/quality_steps.ts";
import type { Ending } from "../run/run.ts";
import type { Started } from "../run/runs.ts";
import { projectId, taskNamed, words } from "./fields.ts";
import { renderRun } from "./rendering.ts";

const DEFAULT_AGENT_CALLS = 60;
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
    max_agent_calls: z.int().min(0).optional().describe(`Default ${DEFAULT_AGENT_CALLS}`),
    max_budget_usd: z.number().min(0).optional(),
    wait_seconds: z.number().min(0).optional().describe(`Default ${DEFAULT_WAIT_SECONDS}`),
  }),
  output: replySchema.extend({
    stopped: stoppedSchema.nullable(),
    reason: z.string(),
    code: z.string().optional(),
    agent_calls: z.number(),
    cost_usd: z.number(),
    tasks: z.array(taskSummarySchema),
    next_offset: z.number().optional(),
  }),
  waits: true,
  run: async ({ project_id, until, max_agent_calls, max_budget_usd, wait_seconds }, context: Context, call) => {
    const { runs, env } = context;
    const ref = locateProject(env, context.cwd, project_id);
    const limits = {
      until: until?.replace(/^(next|done)$/i, (word) => word.toLowerCase()) || "done",
      maxAgentCalls: max_agent_calls ?? DEFAULT_AGENT_CALLS,
      maxBudgetUsd: max_budget_usd,
    };
    const started = await withProjectLock(
      ref,
      call,
      async () => await runs.current(ref) ?? await runs.start(context, readProject(ref), limits),
    );
    const setsLimits = [until, max_agent_calls, max_budget_usd].some((value) => value !== undefined);
    if (setsLimits && JSON.stringify(limits) !== JSON.stringify(started.run.limits)) {
      call.warn("This run had already begun, and keeps the limits that it began with.");
    }
    call.stepAside();
    await follow(started, call, call.via === "cli" ? Infinity : wait_seconds ?? DEFAULT_WAIT_SECONDS);

    const { run, ending } = started;
    if (ending) runs.forgetResult(ref);
    const project = ending?.code === "PLAN_NOT_APPROVED" ? readProject(ref) : run.project;
    const warnings = [...baselineWarnings(project.state), ...run.warnings.splice(0).slice(0, MAX_WARNINGS)];
    for (const warning of warnings) call.warn(warning);
    const rest = {
      ...reply(project, ending ? await standingOf(env, project) : { running: true }),
      ...ending ? { ...ending, ...advice(ending) } : { stopped: null, reason: run.activity },
      agent_calls: run.agentCalls,
      cost_usd: run.costUsd,
    };
    return { ...rest, ...pageOfTasks(project.state, undefined, [rest, warnings]) };
  },
  render: renderRun,
});

/** Reports progress until the run ends or the time is up. Cancelling the call stops the run. */
async function follow({ run, ended }: Started, call: Call, seconds: number): Promise<void> {
  const stop = (): void => run.control.abort();
  const heartbeat = setInterval(() => call.progress(run.activity), HEARTBEAT_MS);
  run.listeners.add(call.progress);
  call.progress(run.activity);
  if (call.signal.aborted) stop();
  call.signal.addEventListener("abort", stop);
  await (seconds * 1000 > LONGEST_TIMER_MS ? ended : finishesWithin(ended, seconds * 1000));
  call.signal.removeEventListener("abort", stop);
  run.listeners.delete(call.progress);
  clearInterval(heartbeat);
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
    return { ...reply(project, await standingOf(context.env, project)), was_running: wasRunning };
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
  }),
  output: replySchema.extend({ task: taskSummarySchema }),
  run: ({ project_id, task_id, guidance }, context: Context, call) =>
    changeProject(context, project_id, call, (project) => {
      requirePhase(project, "reset_task", "EXECUTE");
      const task = taskNamed(project, task_id);
      const progress = progressOf(project.state, task.id);
      if (progress.status !== "BLOCKED") {
        const message = `Task ${task.id} is ${progress.status}, and only a BLOCKED task can be reset. ` +
          "Call run to go on, or make_plan to change the plan.";
        throw new ToolError("state_conflict", "TASK_NOT_BLOCKED", message, { task_id: task.id });
      }
      progress.status = "PENDING";
      progress.forgiven = progress.history.length;
      if (guidance) progress.guidance.push(guidance);
      saveProject(project);
      logEvent(project, "task.reset", { task_id: task.id, guidance });
      return { ...reply(project), task: summarize(project.state, task) };
    }),
});
