// Takes one task through its steps, with a checkpoint after each.
import { isShuttingDown } from "../../shared/process/shutdown.ts";
import { giveHeadStart } from "../../shared/time.ts";
import { rewind } from "../checkout/rewind.ts";
import { recordApproval } from "../project/approval.ts";
import { cancelled } from "../workspace/mod.ts";
import { giveUpWork, leftoversIn } from "../project/leftovers.ts";
import type { Task } from "../model/plan.ts";
import { EXIT_CODE_ONLY, progressOf, type Proof, type Step, type Work } from "../model/state.ts";
import { recordBlocked } from "../trail.ts";
import { proveGreen, proveRed } from "./proving_steps.ts";
import { qualityGate, recordBaseline } from "./quality_steps.ts";
import { replay } from "./replay_step.ts";
import { review } from "./review_step.ts";
import type { Run } from "./run.ts";
import { anchorOf, type Failure, firstStep, type Job, type Outcome } from "./step.ts";
import { commitImplementation, commitTests, writeImplementation, writeTests } from "./writing_steps.ts";

export const MAX_ATTEMPTS = 3;

const STEPS: Record<Step, [doing: string, take: (job: Job) => Promise<Outcome>]> = {
  baseline: ["recording which quality commands already fail", recordBaseline],
  tests: ["the tester is writing the tests", writeTests],
  commit_tests: ["checking and committing the tests", commitTests],
  red: ["running the tests for RED", proveRed],
  implementation: ["the implementer is working", writeImplementation],
  commit_implementation: ["checking and committing the implementation", commitImplementation],
  green: ["running the tests for GREEN", proveGreen],
  replay: ["replaying RED and GREEN in a clean worktree", replay],
  review: ["the reviewer is reading the change", review],
  gate: ["running the quality gate", qualityGate],
};

/** Returns when the task is DONE or BLOCKED. */
export async function workOn(run: Run, task: Task): Promise<void> {
  const { state } = run.project;
  const progress = progressOf(state, task.id);
  run.checkout.listed = [...task.test_files, ...task.shared_files];
  progress.status = "IN_PROGRESS";
  if (!state.work) {
    state.work = await freshWork(run, task);
    run.log("task.started", { title: task.title, base: state.work.base });
  }
  const place = `Task ${task.id} (${run.plan.tasks.indexOf(task) + 1}/${run.plan.tasks.length})`;

  for (let work: Work | null = state.work; work; work = state.work) {
    if (run.control.signal.aborted || isShuttingDown()) throw cancelled();
    run.callsBeforeStep = run.agentCalls;
    const job = { run, task, work };
    const outcome = await takeStep(job, `${place}, attempt ${progress.history.length + 1}`);
    if (isStep(outcome)) work.step = outcome;
    else if (outcome === "done") await finish(job);
    else await failAttempt(job, outcome);
  }
  run.say(`${place}: ${progress.status}`);
}

/** The others start a process while the checkpoint is written. It is harmless, or follows a step that is free to repeat. */
const SAVE_FIRST: readonly Step[] = ["baseline", "tests", "implementation"];

async function takeStep(job: Job, place: string): Promise<Outcome> {
  const { run, work } = job;
  const [doing, take] = STEPS[work.step];
  // To announce a step is to say that the one before it is finished, which must then survive a crash.
  function checkpoint(): void {
    run.save();
    run.say(`${place}: ${doing}`);
  }
  if (SAVE_FIRST.includes(work.step)) {
    checkpoint();
    return await take(job);
  }
  const [outcome, saved] = await Promise.allSettled([take(job), giveHeadStart().then(checkpoint)]);
  if (saved.status === "rejected") {
    // The run saves once more as it ends, and a commit that was made must not be asked for again.
    if (outcome.status === "fulfilled" && isStep(outcome.value)) work.step = outcome.value;
    throw saved.reason;
  }
  if (outcome.status === "rejected") throw outcome.reason;
  return outcome.value;
}

function isStep(outcome: Outcome): outcome is Step {
  return typeof outcome === "string" && outcome !== "done";
}

async function freshWork(run: Run, task: Task): Promise<Work> {
  await run.checkout.noteIgnored();
  return {
    task_id: task.id,
    plan_hash: run.planHash,
    step: run.project.state.baseline?.plan_hash === run.planHash ? firstStep(task) : "baseline",
    interrupted: true,
    base: (await run.checkout.lastSight()).head,
    test_paths: [],
    source_paths: [],
    hidden_writes: leftoversIn(run.project),
    ignore_rules_changed: false,
    findings: [],
  };
}

/** Makes the checkpoint that of a new attempt, which starts from RED or else from the base. */
export function restart(work: Work, task: Task, keepTests: boolean): void {
  const cleared = { green: undefined, green_run: undefined, replay: undefined, source_paths: [], findings: [] };
  Object.assign(work, cleared, keepTests ? {} : { red: undefined, red_run: undefined, test_paths: [] });
  work.step = keepTests ? "implementation" : firstStep(task);
}

async function failAttempt({ run, task, work }: Job, { findings, testsSound, needsUser }: Failure): Promise<void> {
  const { state } = run.project;
  const progress = progressOf(state, task.id);
  const number = progress.history.length + 1;
  const attempt: typeof progress.history[number] = { number, step: work.step, findings, ended_at: now() };
  progress.history.push(attempt);
  const isBlocked = needsUser === true || number - progress.forgiven >= MAX_ATTEMPTS;
  if (isBlocked) progress.status = "BLOCKED";
  restart(work, task, testsSound && !isBlocked);
  // Saved first: after a crash, resuming does the same undoing.
  run.save();
  attempt.saved_as = await rewind(run.checkout, anchorOf(work), `${task.id}-attempt-${number}`);
  run.log("attempt.failed", { attempt: number, step: attempt.step, findings, saved_as: attempt.saved_as });
  run.say(`Task ${task.id}: attempt ${number} failed: ${findings[0]?.split("\n")[0]}`);
  if (!isBlocked) return;
  run.log("task.blocked", { title: task.title, findings });
  giveUpWork(run.project);
  run.save();
  await recordBlocked(run, run.project, task);
}

async function finish({ run, task, work }: Job): Promise<void> {
  const { project } = run;
  const progress = progressOf(project.state, task.id);
  const attempt = { number: progress.history.length + 1, step: "gate", findings: [], ended_at: now() };
  const done = { status: "DONE", proof: proofOf(work), history: [...progress.history, attempt] };
  // On a copy, so that nobody is told of a DONE that is not stored, nor is one stored that this machine does not know.
  const proven = structuredClone({ ...project.state, work: null });
  Object.assign(progressOf(proven, task.id), done);
  await recordApproval(run.env, { ...project, state: proven });
  run.save({}, proven);
  Object.assign(progress, done);
  project.state.work = null;
  run.log("task.done", { task_id: task.id, title: task.title, proof: progress.proof });
}

function proofOf(work: Work): Proof {
  const { base, red, red_run, green_run } = work;
  return {
    base,
    red: red ?? null,
    green: anchorOf(work),
    red_exit_code: red_run?.exit_code ?? null,
    green_exit_code: green_run?.exit_code ?? null,
    red_counts: red_run ? red_run.counts ?? EXIT_CODE_ONLY : null,
    green_counts: green_run ? green_run.counts ?? EXIT_CODE_ONLY : null,
    red_kind: red_run?.kind ?? null,
    replay: work.replay ?? "not_applicable",
  };
}

function now(): string {
  return new Date().toISOString();
}
