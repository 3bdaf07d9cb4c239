// The shape of state.json.
import * as z from "zod";
import { idSchema as id, planSchema, type Task } from "./plan.ts";
import { NOTHING_SPENT, spendingSchema } from "./spending.ts";

export const FORMAT = 1;

const commit = z.string().regex(/^[0-9a-f]{40,64}$/);
const logName = z.string().regex(/^\w[\w.-]*\.log$/);
const texts = z.array(z.string());

export const phaseSchema = z.enum(["DISCOVERY", "SPEC", "PLAN", "EXECUTE", "DONE"]);
export const taskStatusSchema = z.enum(["PENDING", "IN_PROGRESS", "DONE", "BLOCKED"]);
export const stoppedSchema = z.enum([
  "done",
  "until",
  "blocked",
  "max_agent_calls",
  "max_budget_usd",
  "cancelled",
  "error",
]);

const countsSchema = z.object({ total: z.number(), passed: z.number(), failed: z.number(), skipped: z.number() });
export const EXIT_CODE_ONLY = "exit code only";
const countsOrNone = z.union([countsSchema, z.literal(EXIT_CODE_ONLY)]);
const redKindSchema = z.enum(["assertion", "import", "unclassified"]);
const replaySchema = z.enum(["confirmed", "confirmed_in_place", "not_applicable"]);

/** The `red` fields are null for a task that has no RED, and the `green` results for one that has no command. */
export const proofSchema = z.object({
  base: commit,
  red: commit.nullable(),
  green: commit,
  red_exit_code: z.number().nullable(),
  green_exit_code: z.number().nullable(),
  red_counts: countsOrNone.nullable(),
  green_counts: countsOrNone.nullable(),
  red_kind: redKindSchema.nullable(),
  replay: replaySchema,
});

const stepSchema = z.enum([
  "baseline",
  "tests",
  "commit_tests",
  "red",
  "implementation",
  "commit_implementation",
  "green",
  "replay",
  "review",
  "gate",
]);

export const attemptSchema = z.object({
  number: z.number(),
  /** The step at which it ended. */
  step: stepSchema,
  findings: texts,
  ended_at: z.string(),
  /** The ref under which its work is kept. */
  saved_as: z.string().optional(),
});

const progressSchema = z.object({
  status: taskStatusSchema,
  history: z.array(attemptSchema),
  /** How many of `history` came before the last `reset_task`. */
  forgiven: z.number(),
  guidance: texts,
  proof: proofSchema.nullable(),
  /** File names under logs/ of the latest RED and GREEN runs. */
  red_log: logName.optional(),
  green_log: logName.optional(),
  ...spendingSchema.shape,
});

const testRunSchema = z.object({ exit_code: z.number(), counts: countsSchema.nullable() });

/** The checkpoint of the task in hand. */
const workSchema = z.object({
  task_id: id,
  plan_hash: z.string(),
  /** The first step that is not finished. */
  step: stepSchema,
  /** False only after a run has stopped in good order, leaving nothing to undo. */
  interrupted: z.boolean(),
  base: commit,
  /** Set when the user committed on top of this task's tests, so that the base already holds them. */
  tests_in_base: z.boolean().optional(),
  red: commit.optional(),
  green: commit.optional(),
  /** The paths that the red and the green commit change. */
  test_paths: texts,
  source_paths: texts,
  red_run: testRunSchema.extend({ kind: redKindSchema, failed_names: texts }).optional(),
  green_run: testRunSchema.optional(),
  replay: replaySchema.optional(),
  /** Files that an agent wrote and that no commit holds, over all attempts. */
  hidden_writes: texts,
  ignore_rules_changed: z.boolean(),
  /** What the writer of the step in hand did wrong, noticed before its changes were read. */
  findings: texts,
});

export const stateSchema = z.looseObject({
  format: z.literal(FORMAT),
  project_id: id,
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
  progress: z.array(progressSchema.extend({ task_id: id })),
  baseline: z.object({ plan_hash: z.string(), runs: z.array(testRunSchema.extend({ command: z.string() })) })
    .nullable(),
  work: workSchema.nullable(),
  /** The hidden writes of work that was given up, each as it then was. */
  leftovers: z.array(z.object({ path: z.string(), signature: z.string() })).optional(),
  agent_calls: z.number(),
  ...spendingSchema.shape,
  last_run: z.object({ stopped: stoppedSchema, reason: z.string(), ended_at: z.string() }).nullable(),
});

export type State = z.infer<typeof stateSchema>;
export type Phase = z.infer<typeof phaseSchema>;
export type Progress = z.infer<typeof progressSchema>;
export type Proof = z.infer<typeof proofSchema>;
export type Counts = z.infer<typeof countsSchema>;
export type RedKind = z.infer<typeof redKindSchema>;
export type Step = z.infer<typeof stepSchema>;
export type Stopped = z.infer<typeof stoppedSchema>;
export type Work = z.infer<typeof workSchema>;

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
    work: null,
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
  }
}

export function tasksWith(state: State, status: Progress["status"]): Task[] {
  return state.plan?.tasks.filter(({ id }) => progressOf(state, id).status === status) ?? [];
}
