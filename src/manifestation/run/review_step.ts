import { clip } from "../../shared/values.ts";
import { ask } from "../agents/ask.ts";
import { reviewer } from "../agents/roles.ts";
import { reviewerPrompt } from "./prompts.ts";
import type { Job, Outcome } from "./step.ts";

export async function review(job: Job): Promise<Outcome> {
  const { run, task } = job;
  const [prompt] = await Promise.all([reviewerPrompt(job), run.desk.agent.confined || run.checkout.lastSight()]);
  const { verdict, findings, tests_unsound } = await ask(run.desk, reviewer, { prompt, task });
  run.log("review.judged", { verdict, findings });
  if (verdict === "PASS" && findings.length === 0 && !tests_unsound) return "gate";
  const label = verdict === "PASS" ? "The reviewer said PASS with findings, a contradiction that fails" : "Review";
  const reasons = findings.length > 0 ? findings : ["the reviewer failed the work without giving a reason"];
  return { findings: reasons.slice(0, 20).map((text) => `${label}: ${clip(text, 1500)}`), testsSound: !tests_unsound };
}
