// What a failed step costs a task, and where the task goes on.
import { redactText } from "../../shared/storage/redact.ts";
import type { Task } from "../model/plan.ts";
import type { Attempt, Progress, Work } from "../model/progress.ts";
import { type Failure, firstOpenStep } from "./steps/step.ts";

const MAX_ATTEMPTS = 3;

export interface Setback {
  /** The checkpoint from which the writers repair the work. */
  work: Work;
  /** Absent if the failure costs no attempt. */
  attempt?: Attempt;
  isBlocked: boolean;
}

export function setbackFor(task: Task, progress: Progress, failedWork: Work, failure: Failure): Setback {
  const { step, isClash = false, needsUser = false } = failure;
  const findings = failure.findings.map(({ text }) => redactText(text));
  const writers = failure.findings.flatMap(({ writers }) => task.kind === "tdd" ? writers : ["implementer" as const]);
  const repairing = {
    ...failedWork,
    repairs: [...new Set([...failedWork.repairs, ...writers])],
    clashes: failedWork.clashes + Number(isClash),
    proof: undefined,
  };
  const work = { ...repairing, step: firstOpenStep(task, repairing) };
  // Stronger tests are meant to fail an implementation that was written before them.
  const isExpected = step === "green" && failedWork.tests_are_newer && !writers.includes("tester");
  if (isExpected || (isClash && work.clashes === 1)) {
    return { work: { ...work, notes: [...work.notes, ...findings] }, isBlocked: false };
  }
  const attempt = nextAttempt(progress, step, findings);
  return { work, attempt, isBlocked: needsUser || attempt.number - progress.forgiven >= MAX_ATTEMPTS };
}

export function nextAttempt({ history }: Progress, step: Attempt["step"], findings: string[]): Attempt {
  return { number: history.length + 1, step, findings, ended_at: new Date().toISOString() };
}
