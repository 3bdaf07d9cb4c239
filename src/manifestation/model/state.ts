// The shape of state.json.
import * as z from "zod";
import { taskGraph } from "./graph.ts";
import { idSchema, planSchema, type Task } from "./plan.ts";
import { type Progress, progressSchema, reviewSchema } from "./progress.ts";
import { commitSchema } from "./proof.ts";
import { NOTHING_SPENT, spendingSchema } from "./spending.ts";

export const FORMAT = 2;

const texts = z.array(z.string());

export const phaseSchema = z.enum(["DISCOVERY", "SPEC", "PLAN", "EXECUTE", "DONE"]);
export const stoppedSchema = z.enum([
  "done",
  "until",
  "blocked",
  "max_agent_calls",
  "max_budget_usd",
  "cancelled",
  "error",
]);

export const stateSchema = z.looseObject({
  format: z.literal(FORMAT),
  project_id: idSchema,
  brief: z.string(),
  /** The folder that the user named inside a larger repository, relative to its root, with `/`. */
  subfolder: z.string().optional(),
  /** Set when the brief is the spec. */
  quick: z.boolean().optional(),
  phase: phaseSchema,
  created_at: z.string(),
  updated_at: z.string(),
  /** The last round has no answers while the phase is DISCOVERY. */
  interview: z.array(z.object({ questions: texts, answers: z.string().optional() })),
  /** The exact text of each chunk that the user approved. */
  approved_chunks: z.array(z.object({ title: z.string(), text: z.string() })),
  plan: planSchema.nullable(),
  /** The hash of plan.md as last written, to notice a hand edit. */
  plan_page_hash: z.string().nullable(),
  /** The decision that was recorded in decision-state when the plan was approved. */
  decision: z.object({ id: z.string(), plan_hash: z.string() }).optional(),
  progress: z.array(progressSchema.extend({ task_id: idSchema })),
  /** How each quality command ended when the latest run began, with the tests that failed. */
  baseline: z.object({
    runs: z.array(z.object({ command: z.string(), exit_code: z.number(), failed: texts.default([]) })),
  }).nullable(),
  /** The commit hooks that the repository had during the latest run. The server runs none. */
  skipped_hooks: texts.optional(),
  /** The commits after `base` up to `head`, which release 0.1.0 put on the branch before it had proved them. */
  unproven: z.object({ base: commitSchema, head: commitSchema }).optional(),
  /** The review of the whole change, as it was at `commit`. */
  final_review: reviewSchema.extend({ commit: commitSchema }).optional(),
  agent_calls: z.number(),
  ...spendingSchema.shape,
  /** The branch's last commit when the latest run ended. */
  tip: commitSchema.optional(),
  /** Set from the start of a run to its end, so a run that was killed leaves it set. */
  run_started_at: z.string().optional(),
  last_run: z.object({ stopped: stoppedSchema, reason: z.string(), code: z.string().optional(), ended_at: z.string() })
    .nullable(),
});

export type State = z.infer<typeof stateSchema>;
export type Phase = z.infer<typeof phaseSchema>;
export type Stopped = z.infer<typeof stoppedSchema>;

export function newState(projectId: string, brief: string): State {
  const now = new Date().toISOString();
  return {
    format: FORMAT,
    project_id: projectId,
    brief,
    phase: "DISCOVERY",
    created_at: now,
    updated_at: now,
    interview: [],
    approved_chunks: [],
    plan: null,
    plan_page_hash: null,
    progress: [],
    baseline: null,
    agent_calls: 0,
    ...NOTHING_SPENT,
    last_run: null,
  };
}

/** A task's progress, which is part of `state`: change it in place. */
export function progressOf(state: State, taskId: string): Progress {
  const found = state.progress.find(({ task_id }) => task_id === taskId);
  if (found) return found;
  const fresh: State["progress"][number] = {
    task_id: taskId,
    status: "PENDING",
    history: [],
    forgiven: 0,
    guidance: [],
    proof: null,
    ...NOTHING_SPENT,
  };
  state.progress.push(fresh);
  return fresh;
}

/** After a new plan, every task that is not DONE starts afresh. Its history stays. */
export function restartUnfinishedTasks(state: State): void {
  state.progress = state.progress.filter(({ task_id }) => state.plan?.tasks.some(({ id }) => id === task_id));
  for (const progress of state.progress.filter(({ status }) => status !== "DONE")) {
    progress.status = "PENDING";
    progress.forgiven = progress.history.length;
    progress.work = undefined;
  }
}

export function tasksWith(state: State, status: Progress["status"]): Task[] {
  const statuses = new Map(state.progress.map(({ task_id, status }) => [task_id, status]));
  return state.plan?.tasks.filter(({ id }) => (statuses.get(id) ?? "PENDING") === status) ?? [];
}

/** The tasks that can be worked on now, since all that they depend on is DONE. Those that have begun come first. */
export function readyTasks(state: State): Task[] {
  const graph = taskGraph(state.plan?.tasks ?? []);
  const done = new Set(tasksWith(state, "DONE").map(({ id }) => id));
  return [...tasksWith(state, "IN_PROGRESS"), ...tasksWith(state, "PENDING")]
    .filter(({ id }) => graph.get(id)?.every((other) => done.has(other)));
}
