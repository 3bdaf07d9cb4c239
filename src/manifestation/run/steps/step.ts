// A step reads a task's checkpoint and gives the next one. It stores nothing itself.
import { ToolError } from "../../../shared/errors.ts";
import type { Plan, Task } from "../../model/plan.ts";
import type { Progress, Step, Work, Writer } from "../../model/progress.ts";
import type { Proof } from "../../model/proof.ts";
import { errorExcerpt, type TestRun } from "../../proof/mod.ts";
import { tail } from "../../text.ts";
import type { Journal } from "../journal.ts";
import type { Services } from "../services.ts";

export interface DoneTask extends Task {
  proof: Proof;
}

export interface StepInput {
  readonly services: Services;
  readonly journal: Pick<Journal, "project" | "progress" | "event" | "warn" | "logOf">;
  readonly plan: Plan;
  /** With the files that the user allowed among its `shared_files`. */
  readonly task: Task;
  readonly work: Readonly<Work>;
  readonly done: readonly DoneTask[];
  /** The name of the agent workspace that this task has to itself. */
  readonly workspace: string;
}

export interface Finding {
  /** Its first line says what was wrong. Output may follow. */
  text: string;
  /** Who has to put it right. */
  writers: readonly Writer[];
}

export interface Failure {
  step: Step;
  findings: Finding[];
  /** Set when more attempts would not help without the user. */
  needsUser?: boolean;
  /** Set when the work was sound until other work landed beneath it. */
  isClash?: boolean;
  /** The work as the writer left it, where the checkpoint lacks what had to be undone. */
  asWritten?: string;
}

export interface StepResult {
  /** After a failure, what the next attempt starts from. */
  work: Work;
  failure?: Failure;
  /** What the step observed, for `status` and the report. */
  observed?: Pick<Progress, "red_log" | "red_exit_code" | "green_log" | "green_exit_code" | "quality" | "review">;
}

export function failed(work: Work, ...findings: Finding[]): StepResult {
  return { work, failure: { step: work.step, findings } };
}

/** A finding, with the error that the command printed. */
export function finding(writers: readonly Writer[], problem: string, run?: TestRun): Finding {
  const evidence = run ? errorExcerpt(run, EVIDENCE_CHARACTERS) : "";
  return { writers, text: `${problem.replace(/\.$/, "")}.${evidence && `\nOutput:\n${evidence}`}` };
}

const EVIDENCE_CHARACTERS = 1500;

export function isSetupFailure(error: unknown): error is ToolError {
  return error instanceof ToolError && error.code === "SETUP_FAILED";
}

/** The set-up worked at the task's base, so a failure on a writer's commit is that writer's to mend. */
export async function blamingSetupOn(writer: Writer, work: Work, step: () => Promise<StepResult>): Promise<StepResult> {
  try {
    return await step();
  } catch (error) {
    if (!isSetupFailure(error)) throw error;
    const output = tail(String(error.context?.output ?? error.message), EVIDENCE_CHARACTERS);
    return failed(work, { writers: [writer], text: `The setup_command fails with this work.\nOutput:\n${output}` });
  }
}

/** The step at which the work goes on once its commits are in order. */
export function firstOpenStep(task: Task, { red, green, repairs }: Work): Step {
  if (task.kind === "tdd" && (!red || repairs.includes("tester"))) return "tests";
  return !green || repairs.length > 0 ? "implementation" : "green";
}
