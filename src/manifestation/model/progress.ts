// How far one task has come.
import * as z from "zod";
import { commitSchema, proofSchema } from "./proof.ts";
import { spendingSchema } from "./spending.ts";

const texts = z.array(z.string());
const logName = z.string().regex(/^\w[\w.-]*\.log$/);

export const taskStatusSchema = z.enum(["PENDING", "IN_PROGRESS", "DONE", "BLOCKED"]);

/** In the order in which a task takes them. */
export const stepSchema = z.enum([
  "baseline",
  "tests",
  "commit_tests",
  "red",
  "implementation",
  "commit_implementation",
  "green",
  "gate",
  "review",
  "land",
]);

const writerSchema = z.enum(["tester", "implementer"]);

export const attemptSchema = z.object({
  number: z.number(),
  /** The step at which it ended. `replay` is the proof of commits that were already made, as after a rebase. */
  step: z.enum([...stepSchema.options, "replay"]),
  findings: texts,
  ended_at: z.string(),
  /** The ref under which its work is kept. */
  saved_as: z.string().optional(),
});

export const reviewSchema = z.object({ verdict: z.enum(["PASS", "FAIL"]), findings: texts });

/** The checkpoint of a task that has begun and is not DONE. */
const workSchema = z.object({
  /** The first step that is not finished. */
  step: stepSchema,
  base: commitSchema,
  /** The tests, as a child of `base`. */
  red: commitSchema.optional(),
  /** The implementation. Its parent is an earlier `red` while the tester is repairing the tests. */
  green: commitSchema.optional(),
  /** During a `commit_` step: the workspace that holds the writer's files, and what the writer asked the user. */
  uncommitted: z.object({ workspace: z.string().regex(/^agent-\d+$/), question: z.string().optional() }).optional(),
  /** The writers who have findings to deal with. */
  repairs: z.array(writerSchema).default([]),
  /** What the next writer must know, besides the findings of failed attempts. */
  notes: texts.default([]),
  /** Files that hold git's conflict markers. */
  conflicted: texts.default([]),
  /** How often it has clashed with work that landed first. */
  clashes: z.number().default(0),
  /** Set while the implementer has not seen the latest tests. */
  tests_are_newer: z.boolean().optional(),
  /** It becomes the task's proof when the work lands. */
  proof: proofSchema.optional(),
});

export const progressSchema = z.object({
  status: taskStatusSchema,
  history: z.array(attemptSchema),
  /** How many of `history` came before the last `reset_task` or plan. */
  forgiven: z.number(),
  guidance: texts,
  /** Files that the user opened to both writers with `reset_task`. */
  allow_files: texts.optional(),
  proof: proofSchema.nullable(),
  work: workSchema.optional(),
  /** The latest RED and GREEN runs: their file names under logs/, and their exit codes. */
  red_log: logName.optional(),
  green_log: logName.optional(),
  red_exit_code: z.number().optional(),
  green_exit_code: z.number().optional(),
  /** The latest run of each quality command. One that failed before the task began can exit with 1 and pass. */
  quality: z.array(
    z.object({ command: z.string(), exit_code: z.number(), passed: z.boolean(), log: logName.optional() }),
  ).optional(),
  review: reviewSchema.optional(),
  ...spendingSchema.shape,
});

export type Attempt = z.infer<typeof attemptSchema>;
export type Progress = z.infer<typeof progressSchema>;
export type Review = z.infer<typeof reviewSchema>;
export type Step = z.infer<typeof stepSchema>;
export type Work = z.infer<typeof workSchema>;
export type Writer = z.infer<typeof writerSchema>;

/** What a task is doing during each step. */
export const STEP_DESCRIPTIONS: Readonly<Record<Step, string>> = {
  baseline: "running the tests as they are",
  tests: "the tester is writing the tests",
  commit_tests: "checking and committing the tests",
  red: "running the tests for RED",
  implementation: "the implementer is working",
  commit_implementation: "checking and committing the implementation",
  green: "running the tests for GREEN",
  gate: "running the quality gate",
  review: "the reviewer is reading the change",
  land: "landing on the branch",
};

export function newWork(base: string): Work {
  return { step: "baseline", base, repairs: [], notes: [], conflicted: [], clashes: 0 };
}

/** The commit that holds the most of the work. */
export function headOf({ base, red, green }: Work): string {
  return green ?? red ?? base;
}
