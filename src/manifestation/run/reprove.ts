// After the user rewrites the branch, the DONE tasks are proved again on their new commits.
import { redactText } from "../../shared/storage/redact.ts";
import type { Plan } from "../model/plan.ts";
import { newWork, type Work } from "../model/progress.ts";
import type { Proof } from "../model/proof.ts";
import { passesByName } from "../proof/mod.ts";
import { nextAttempt } from "./attempts.ts";
import type { Journal } from "./journal.ts";
import type { Services } from "./services.ts";
import { proveGreen } from "./steps/prove.ts";
import { finding } from "./steps/step.ts";
import { type Job, markDone, stepInput } from "./task.ts";

/** Does nothing for a task whose proof names commits of the branch. A task whose proof is lost becomes BLOCKED. */
export async function reproveRewrittenTasks(services: Services, journal: Journal, plan: Plan): Promise<void> {
  const tip = await services.branch.tip();
  for (const task of plan.tasks) await reproveIfRewritten({ services, journal, plan, task, workspace: "" }, tip);
}

async function reproveIfRewritten(job: Job, tip: string): Promise<void> {
  const { services: { store, branch }, journal, task } = job;
  const { status, proof, work, history } = journal.progress(task.id);
  // The user may have mended the branch since the proof was lost.
  const wasLost = status !== "DONE" && !work && history.at(-1)?.step === "replay";
  const isStale = status === "DONE" && proof && !await store.isAncestor(proof.green, tip);
  if (!wasLost && !isStale) return;

  journal.announce(undefined, `Proving task ${task.id} again, since the branch was rewritten`);
  const commits = await branch.findCommits(task, tip);
  if (!commits) return proof ? await checkAtTip(job, proof, tip) : undefined;
  const found: Work = { ...newWork(commits.base), ...commits, step: "green", proof: proof ?? undefined };
  const result = await proveGreen(await stepInput(job, found), { probe: false });
  if (result.failure || !result.work.proof) {
    if (!wasLost) loseProof(job, result.failure?.findings.map(({ text }) => text) ?? []);
    return;
  }
  await markDone(job, result.work.proof, wasLost ? "replay" : undefined);
  journal.event("task.reproved", { task_id: task.id, proof: result.work.proof });
}

/** A squash leaves no commits to prove, but the task's tests can still be run. */
async function checkAtTip(job: Job, proof: Proof, tip: string): Promise<void> {
  const { services, journal, task } = job;
  const absent = `The commits of task ${task.id} are not on ${services.branch.name}`;
  const run = task.test_command &&
    await services.judge(task.id, (runner) => runner.run(task.test_command, tip, { purpose: "replay" }));
  if (run && run.code !== 0 && !passesByName(run, proof.fail_to_pass ?? [])) {
    return loseProof(job, [
      finding([], `${absent}, and its command fails there. They ended at ${proof.green}`, run).text,
    ]);
  }
  journal.warn(`${absent}, as after a squash. Its proof names the old ones${run ? ", and its tests still pass" : ""}.`);
}

function loseProof({ journal, task }: Job, problems: readonly string[]): void {
  const progress = journal.progress(task.id);
  const findings = problems.map((problem) => redactText(`Its proof does not hold on the rewritten branch. ${problem}`));
  const history = [...progress.history, nextAttempt(progress, "replay", findings)];
  journal.updateTask(task.id, { status: "BLOCKED", proof: null, history });
  journal.event("task.blocked", { task_id: task.id, title: task.title, findings });
}
