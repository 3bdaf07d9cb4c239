// What the steps of a task have in common.
import { redactText } from "../../shared/storage/redact.ts";
import { oneLine } from "../../shared/values.ts";
import { rewind } from "../checkout/rewind.ts";
import type { Sources } from "../gate/green.ts";
import { matcher } from "../gate/paths.ts";
import { type Ran, readSource } from "../gate/shell.ts";
import type { Task } from "../model/plan.ts";
import type { Step, Work } from "../model/state.ts";
import { listed, tail } from "../text.ts";
import type { Run } from "./run.ts";

export interface Job {
  run: Run;
  task: Task;
  /** The checkpoint, which a step changes in place. It is saved when the step returns. */
  work: Work;
}

export interface Failure {
  findings: string[];
  /** Whether the next attempt may keep the tests and start from RED. */
  testsSound: boolean;
  /** Set when more attempts would not help without the user. */
  needsUser?: boolean;
}

export type Outcome = Step | "done" | Failure;

export function firstStep(task: Task): Step {
  return task.kind === "tdd" ? "tests" : "implementation";
}

export function badTests(...findings: string[]): Failure {
  return { findings, testsSound: false };
}

export function badImplementation(...findings: string[]): Failure {
  return { findings, testsSound: true };
}

/** A finding with the end of the output that led to it, for the next attempt to learn from. */
export function withEvidence(finding: string, { output }: Ran): string {
  const telling = output.split("\n").filter((line) => !NOISE.test(line)).join("\n").trim();
  return redactText(telling ? `${finding}.\nOutput:\n${tail(telling, 1500)}` : `${finding}.`);
}

const NOISE = /^\s*$|node:(internal|async_hooks)|duration_ms|^\s*(---|\.\.\.)$/;

/** The commit at which the finished steps left the branch. */
export function anchorOf({ base, red, green }: Work): string {
  return green ?? red ?? base;
}

export function trailers(projectId: string, taskId: string, step: "tests" | "implementation"): string {
  return `Manifestation-Project: ${projectId}\nManifestation-Task: ${taskId}\nManifestation-Step: ${step}`;
}

export function commitMessage({ run, task }: Job, step: "tests" | "implementation"): string {
  const type = step === "tests" ? "test" : task.kind === "tdd" ? "feat" : task.kind;
  return `${type}: ${oneLine(task.title).replaceAll("\0", "")}\n\n${trailers(run.project.id, task.id, step)}`;
}

export async function testPathsOf({ run, work }: Job, task: Task): Promise<string[]> {
  const tracked = (await run.checkout.index()).paths.filter(matcher(task.test_files));
  return [...new Set([...tracked, ...task.id === work.task_id ? work.test_paths : []])];
}

export async function sourcesOf(job: Job, task: Task = job.task): Promise<Sources> {
  const read = (path: string): string | undefined => readSource(job.run.project.root, path);
  return { read, tests: await testPathsOf(job, task), changed: job.work.source_paths };
}

/**
 * Call it after a command has run in place. New untracked files are its by-products; anything else is undone.
 *
 * @returns what had to be undone.
 */
export async function tidyAfterCommand({ run, task, work }: Job): Promise<string[]> {
  const { checkout } = run;
  const sight = await checkout.look();
  checkout.keepAsByproducts(sight.changes.filter(({ kind }) => kind === "added").map(({ path }) => path));
  const touched = [...sight.tracked.map(({ path }) => path), ...sight.newFlags];
  if (sight.head !== anchorOf(work) || sight.branch !== checkout.branch) touched.push("HEAD");
  const saved = touched.length > 0 && await rewind(checkout, anchorOf(work), `${task.id}-command`);
  if (saved) run.log("work.saved", { saved_as: saved });
  if (saved) run.warn(`${listed(touched, 3)} changed while a command ran. That was saved as ${saved} and undone.`);
  return touched;
}
