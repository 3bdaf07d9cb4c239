// Moves a task's commits onto other work. A conflict is committed with git's markers, for a writer to resolve.
import type { Work, Writer } from "../../model/progress.ts";
import { listed } from "../../text.ts";
import { finding, firstOpenStep, type StepInput, type StepResult } from "./step.ts";

/** Puts the work on `tip`. Its step becomes the first that the new base makes necessary. */
export async function rebaseWork(input: StepInput, tip: string): Promise<StepResult> {
  const { services: { store }, journal, task, work } = input;
  journal.event("task.rebased", { task_id: task.id, base: tip });
  const tests = work.red ? await store.pick(work.red, tip) : undefined;
  const moved = { ...work, base: tip, red: tests?.commit };
  if (tests?.conflicts.length) return clash({ ...moved, conflicted: tests.conflicts }, "tester", tests.conflicts);
  // While the tester has repairs to make, the implementation waits on its old parent.
  const carried = firstOpenStep(task, moved) === "tests" ? moved : await carryImplementation(input, moved);
  const conflicts = carried.conflicted.filter((path) => !work.conflicted.includes(path));
  if (conflicts.length > 0) return clash(carried, "implementer", conflicts);
  const isUnchecked = work.step === "baseline" || work.step === "red";
  return { work: { ...carried, step: isUnchecked ? work.step : firstOpenStep(task, carried) } };
}

/** Puts the implementation, if there is one yet, on the latest tests. */
export async function carryImplementation({ services: { store } }: StepInput, work: Work): Promise<Work> {
  if (!work.green) return work;
  const { commit, conflicts } = await store.pick(work.green, work.red ?? work.base);
  if (conflicts.length === 0) return { ...work, green: commit };
  return {
    ...work,
    green: commit,
    conflicted: [...new Set([...work.conflicted, ...conflicts])],
    repairs: [...new Set<Writer>([...work.repairs, "implementer"])],
  };
}

function clash(work: Work, writer: Writer, paths: readonly string[]): StepResult {
  const problem = `This work conflicts with what reached the branch first, in ${listed(paths)}`;
  return { work, failure: { step: "land", findings: [finding([writer], problem)], isClash: true } };
}
