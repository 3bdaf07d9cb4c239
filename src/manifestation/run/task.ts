// Takes one task through its steps, with a checkpoint after each.
import { isShuttingDown } from "../../shared/process/shutdown.ts";
import type { Plan, Task } from "../model/plan.ts";
import { headOf, newWork, type Step, STEP_DESCRIPTIONS, type Work } from "../model/progress.ts";
import type { Proof } from "../model/proof.ts";
import { approveProof } from "../project/approval.ts";
import { recordBlocked } from "../trail.ts";
import { cancelled } from "../workspace/mod.ts";
import { nextAttempt, setbackFor } from "./attempts.ts";
import type { Journal } from "./journal.ts";
import type { Services } from "./services.ts";
import { checkBaseline } from "./steps/baseline.ts";
import { runGate } from "./steps/gate.ts";
import { fitsOn, prepareLanding } from "./steps/land.ts";
import { proveGreen, proveRed } from "./steps/prove.ts";
import { rebaseWork } from "./steps/rebase.ts";
import { reviewTask } from "./steps/review.ts";
import type { StepInput, StepResult } from "./steps/step.ts";
import { commitImplementation, commitTests, writeImplementation, writeTests } from "./steps/write.ts";

export interface Job {
  readonly services: Services;
  readonly journal: Journal;
  readonly plan: Plan;
  readonly task: Task;
  /** The name of its agent workspace. */
  readonly workspace: string;
}

const STEPS: Record<Exclude<Step, "land">, (input: StepInput) => Promise<StepResult>> = {
  baseline: checkBaseline,
  tests: writeTests,
  commit_tests: commitTests,
  red: proveRed,
  implementation: writeImplementation,
  commit_implementation: commitImplementation,
  green: proveGreen,
  gate: runGate,
  review: reviewTask,
};

/** After this many clashes a task keeps the turn to land, so that quicker tasks cannot overtake it until it is BLOCKED. */
const CLASHES_BEFORE_PRIORITY = 2;

/** Returns when the task is DONE or BLOCKED. */
export async function workOn(job: Job): Promise<void> {
  const { services, journal, task } = job;
  let hasTurn = false;
  let isProven = false;
  try {
    await begin(job);
    for (let work = workInHand(job); work; work = workInHand(job)) {
      if (services.signal.aborted || isShuttingDown()) throw cancelled();
      announce(job, STEP_DESCRIPTIONS[work.step]);
      isProven ||= work.step === "green";
      if (work.step !== "land") {
        await record(job, await STEPS[work.step](await stepInput(job, work)));
        continue;
      }
      hasTurn ||= await services.landing.acquire() === "turn";
      await land(job, work, isProven);
      hasTurn = (workInHand(job)?.clashes ?? 0) >= CLASHES_BEFORE_PRIORITY;
      if (!hasTurn) services.landing.release("turn");
    }
    announce(job, journal.progress(task.id).status);
  } finally {
    if (hasTurn) services.landing.release("turn");
    journal.dismiss(task.id);
  }
}

/** @param base The commit whose DONE tasks count. Others may have landed since the work left the branch. */
export async function stepInput(job: Job, work: Work, base: string = work.base): Promise<StepInput> {
  const { services, journal, plan, task, workspace } = job;
  const shared_files = [...task.shared_files, ...journal.progress(task.id).allow_files ?? []];
  const proven = plan.tasks.flatMap((other) => {
    const { status, proof } = journal.progress(other.id);
    return status === "DONE" && proof && other !== task ? [{ ...other, proof }] : [];
  });
  const later = proven.length > 0 ? await services.branch.commitsAfter(base) : [];
  const done = proven.filter(({ proof }) => !later.includes(proof.green));
  return { services, journal, plan, task: { ...task, shared_files }, work, done, workspace };
}

/** Stores a proof. This machine's approval learns of it first, so that no stored proof is ever unknown to it. */
export async function markDone(
  { services, journal, task }: Job,
  proof: Proof,
  step?: "land" | "replay",
): Promise<void> {
  await approveProof(services.env, journal.project, task, proof);
  const progress = journal.progress(task.id);
  const history = step ? [...progress.history, nextAttempt(progress, step, [])] : progress.history;
  journal.updateTask(task.id, { status: "DONE", proof, history, work: undefined });
}

/** Release 0.1.0 committed to the branch as it went. Those commits stay only if the work that lands builds on them. */
export async function settleUnprovenCommits(services: Services, journal: Journal): Promise<void> {
  const { unproven, progress } = journal.project.state;
  if (!unproven) return;
  if (progress.some(({ proof }) => proof?.red === unproven.head || proof?.green === unproven.head)) {
    return journal.update({ unproven: undefined });
  }
  const tip = await services.branch.tip();
  if (progress.some(({ work }) => work?.red === tip || work?.green === tip)) return;
  if (!await services.branch.takeOut(unproven)) {
    journal.warn(`The branch holds unproven work from an earlier release, up to ${unproven.head}, which you edited.`);
  }
  journal.update({ unproven: undefined });
}

function workInHand({ journal, task }: Job): Work | undefined {
  const { status, work } = journal.progress(task.id);
  return status === "IN_PROGRESS" ? work : undefined;
}

/** Starts the task at the branch's tip, or resumes it there. */
async function begin(job: Job): Promise<void> {
  const { services, journal, task } = job;
  const tip = await services.branch.tip();
  const stored = journal.progress(task.id).work;
  // A checkpoint from another machine names commits that are not here.
  const commits = [stored?.base, stored?.red, stored?.green].filter((commit) => commit !== undefined);
  if (!stored || (await Promise.all(commits.map((commit) => services.store.has(commit)))).includes(false)) {
    journal.updateTask(task.id, { status: "IN_PROGRESS", work: newWork(tip) });
    return journal.event("task.started", { task_id: task.id, title: task.title, base: tip });
  }
  const isLost = stored.uncommitted && !services.agentWorkspace(stored.uncommitted.workspace).head;
  const writing = stored.step === "commit_tests" ? "tests" : "implementation";
  const work: Work = isLost ? { ...stored, uncommitted: undefined, step: writing } : stored;
  journal.updateTask(task.id, { status: "IN_PROGRESS", work });
  journal.event("task.resumed", { task_id: task.id, step: work.step });
  // Work that is past its writers meets the tip when it lands.
  const awaitsWriter = ["baseline", "tests", "red", "implementation"].includes(work.step);
  const input = await stepInput(job, work);
  if (awaitsWriter && work.conflicted.length === 0 && !await fitsOn(input, tip)) {
    await record(job, await rebaseWork(input, tip));
  }
}

/** Hold the turn to land. If the user moves the branch meanwhile, the task stays at this step. */
async function land(job: Job, work: Work, isProven: boolean): Promise<void> {
  const { services, journal, task } = job;
  await settleUnprovenCommits(services, journal);
  const tip = await services.branch.tip();
  const result = await prepareLanding(await stepInput(job, work, tip), tip, isProven);
  await record(job, result);
  const { proof } = result.work;
  if (result.failure || !proof) return;
  if (!await services.store.isAncestor(proof.green, tip) && !await services.branch.advance(tip, proof.green)) return;
  await markDone(job, proof, "land");
  journal.event("task.done", { task_id: task.id, title: task.title, proof });
  for (const warning of proof.warnings ?? []) journal.warn(`Task ${task.id}: ${warning}`);
}

async function record(job: Job, { work, failure, observed }: StepResult): Promise<void> {
  const { services, journal, task } = job;
  if (!failure) return journal.checkpoint(task.id, { ...observed, work });
  const setback = setbackFor(task, journal.progress(task.id), work, failure);
  const { attempt, isBlocked } = setback;
  if (!attempt) return journal.checkpoint(task.id, { ...observed, work: setback.work });

  const written = failure.asWritten ?? headOf(work);
  if (written !== work.base) attempt.saved_as = await services.branch.saveAttempt(task.id, attempt.number, written);
  announce(job, `failed: ${attempt.findings[0]?.split("\n")[0]}`);
  const history = [...journal.progress(task.id).history, attempt];
  journal.checkpoint(task.id, { ...observed, work: setback.work, history, ...isBlocked && { status: "BLOCKED" } });
  const { number, step, findings, saved_as } = attempt;
  journal.event("attempt.failed", { task_id: task.id, attempt: number, step, findings, saved_as });
  if (!isBlocked) return;
  journal.event("task.blocked", { task_id: task.id, title: task.title, findings });
  await recordBlocked({ env: services.env, warn: journal.warn }, journal.project, task);
}

function announce(job: Job, activity: string): void {
  const { journal, plan, task } = job;
  const attempt = workInHand(job) ? `, attempt ${journal.progress(task.id).history.length + 1}` : "";
  const position = `${plan.tasks.indexOf(task) + 1}/${plan.tasks.length}`;
  journal.announce(task.id, `Task ${task.id} (${position})${attempt}: ${activity}`);
}
