import { clip } from "../../../shared/values.ts";
import { headOf, type Review, type Writer } from "../../model/progress.ts";
import { reviewerPrompt } from "../prompts.ts";
import { reviewer, type ReviewerOutput } from "../roles.ts";
import { failed, type StepInput, type StepResult } from "./step.ts";

export async function reviewTask(input: StepInput): Promise<StepResult> {
  const { services, journal, task, work } = input;
  const workspace = services.agentWorkspace(input.workspace);
  const output = await services.ask(reviewer, workspace, async () => {
    await workspace.checkout(headOf(work));
    return { task, prompt: await reviewerPrompt(input, workspace.root) };
  });
  const review = reviewOf(output);
  journal.event("review.judged", { task_id: task.id, ...review });
  if (review.verdict === "PASS") return { work: { ...work, step: "land" }, observed: { review } };

  const tests = work.red ? await services.store.changes(work.base, work.red) : [];
  const label = output.verdict === "PASS"
    ? "The reviewer said PASS with findings, a contradiction that fails"
    : "Review";
  const findings = review.findings.map((text) => {
    const isAboutTests = output.tests_unsound || tests.some(({ path }) => text.includes(path));
    // Whether the code is at fault too cannot be told from the words, so the implementer always gets its turn.
    const writers: Writer[] = isAboutTests ? ["tester", "implementer"] : ["implementer"];
    return { writers, text: `${label}: ${text}` };
  });
  return { ...failed(work, ...findings), observed: { review } };
}

/** A pass is a PASS with nothing against it. */
export function reviewOf({ verdict, findings, tests_unsound }: ReviewerOutput): Review {
  if (verdict === "PASS" && findings.length === 0 && !tests_unsound) return { verdict, findings };
  const reasons = findings.length > 0 ? findings : ["the reviewer failed the work without giving a reason"];
  return { verdict: "FAIL", findings: reasons.slice(0, 20).map((text) => clip(text, 1500)) };
}
