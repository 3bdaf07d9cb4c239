// Landing: the task's commits go on the branch's tip, and must be proved there before the branch moves.
import { headOf, type Work } from "../../model/progress.ts";
import { runGate } from "./gate.ts";
import { proveGreen } from "./prove.ts";
import { rebaseWork } from "./rebase.ts";
import type { StepInput, StepResult } from "./step.ts";

/** Whether the branch can move forward from `tip` to the work, or already holds it. */
export async function fitsOn({ services, work }: Pick<StepInput, "services" | "work">, tip: string): Promise<boolean> {
  if ([work.base, work.red, work.green].includes(tip)) return true;
  // A run that was killed as it landed the task.
  return work.step === "land" && await services.store.isAncestor(headOf(work), tip);
}

/**
 * Gives the work as it should land on `tip`, proved.
 *
 * @param isProven Whether this run has proved these very commits. A stored checkpoint could have been edited.
 */
export async function prepareLanding(input: StepInput, tip: string, isProven: boolean): Promise<StepResult> {
  if (await fitsOn(input, tip)) return isProven ? { work: input.work } : await proveAgain(input, input.work);
  const rebased = await rebaseWork(input, tip);
  if (rebased.failure) return rebased;
  const { failure, ...result } = await proveAgain(input, rebased.work);
  if (!failure) return result;
  const findings = failure.findings.map(({ writers, text }) => (
    { writers, text: `Together with what reached the branch first: ${text}` }
  ));
  return { ...result, failure: { step: "land", findings, isClash: true } };
}

async function proveAgain(input: StepInput, work: Work): Promise<StepResult> {
  const green = await proveGreen({ ...input, work: { ...work, step: "green" } }, { probe: false });
  if (green.failure) return green;
  const gate = await runGate({ ...input, work: green.work });
  return { ...gate, work: { ...gate.work, step: "land" }, observed: { ...green.observed, ...gate.observed } };
}
