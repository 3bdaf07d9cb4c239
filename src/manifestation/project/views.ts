// A project as replies show it.
import * as z from "zod";
import { clip } from "../../shared/values.ts";
import type { Variables } from "../settings.ts";
import { listed } from "../text.ts";
import { liveRun } from "./run_record.ts";
import { approvalProblem, editedPlanPage } from "./approval.ts";
import { nextSentence, type ProjectFlags } from "./next.ts";
import { type Project, readProject } from "./project.ts";
import type { Task } from "../model/plan.ts";
import { type Progress, type Step, stepSchema, taskStatusSchema } from "../model/progress.ts";
import { type Proof, proofSchema } from "../model/proof.ts";
import { spendingSchema } from "../model/spending.ts";
import { phaseSchema, progressOf, type State, tasksWith } from "../model/state.ts";

/** Clients cut a reply at about 10,000 characters. */
export const REPLY_CHARACTERS = 9000;

/** Enough for the error below the finding that a task has still to deal with. */
const OPEN_FINDING_CHARACTERS = 1000;

export const replySchema = z.object({ project_id: z.string(), phase: phaseSchema, next: z.string() });

export const taskSummarySchema = z.object({
  id: z.string(),
  title: z.string(),
  status: taskStatusSchema,
  step: stepSchema.optional(),
  attempts: z.number(),
  findings: z.array(z.string()),
  saved_as: z.string().optional(),
  proof: proofSchema.nullable(),
});

export const totalsSchema = z.object({
  tasks: z.number(),
  done: z.number(),
  blocked: z.number(),
  agent_calls: z.number(),
  ...spendingSchema.shape,
});

export type TaskSummary = z.infer<typeof taskSummarySchema>;

export function reply(project: Project, flags?: ProjectFlags): z.infer<typeof replySchema> {
  return { project_id: project.id, phase: project.state.phase, next: nextSentence(project, flags) };
}

export async function flagsOf(
  env: Variables,
  project: Project,
): Promise<Required<ProjectFlags> & { interrupted: boolean; problem?: string }> {
  const problem = await approvalProblem(env, project);
  const running = (await liveRun(project.root))?.project_id === project.id;
  // Read again, since the run may have ended in good order after the project was read.
  const interrupted = !running && project.state.run_started_at !== undefined &&
    readProject(project).state.run_started_at === project.state.run_started_at;
  return {
    running,
    interrupted,
    unapproved: problem !== undefined,
    planPageEdited: project.state.plan !== null && await editedPlanPage(project) !== undefined,
    problem,
  };
}

export function totalsOf(state: State): z.infer<typeof totalsSchema> {
  return {
    tasks: state.plan?.tasks.length ?? 0,
    done: tasksWith(state, "DONE").length,
    blocked: tasksWith(state, "BLOCKED").length,
    agent_calls: state.agent_calls,
    cost_usd: state.cost_usd,
    tokens: state.tokens,
  };
}

/** The step of a task in hand. */
export function stepOf({ status, work }: Progress): Step | undefined {
  return status === "IN_PROGRESS" ? work?.step : undefined;
}

/** The quality commands that failed when the latest run began. */
export function baselineWarnings({ baseline }: State): string[] {
  return (baseline?.runs ?? []).filter(({ exit_code }) => exit_code !== 0).map(({ command, exit_code, failed }) =>
    `The quality command \`${command}\` already failed (exit ${exit_code}) before the work began` +
    `${failed.length > 0 ? `: ${listed(failed)}` : ""}. Only a new failure counts against a task.`
  );
}

/** Each finding once, the latest last. */
export function findingsOf(state: State, taskId: string): string[] {
  return [...new Set(progressOf(state, taskId).history.flatMap(({ findings }) => findings).reverse())].reverse();
}

export function summarize(state: State, { id, title }: Task, mostFindings: number = 6): TaskSummary {
  const progress = progressOf(state, id);
  const { status, history, proof } = progress;
  return {
    id,
    title: clip(title, 120),
    status,
    step: stepOf(progress),
    attempts: history.length,
    findings: findingsOf(state, id).slice(-mostFindings).map((finding, at, all) =>
      clip(finding, status !== "DONE" && at === all.length - 1 ? OPEN_FINDING_CHARACTERS : 400)
    ),
    saved_as: status === "BLOCKED" ? history.findLast(({ saved_as }) => saved_as)?.saved_as : undefined,
    proof: proof && shortened(proof),
  };
}

/** state.json and the report have the whole lists. */
function shortened({ fail_to_pass, pass_to_pass: _passed, untested, warnings, ...proof }: Proof): Proof {
  const clipped = (texts: string[] | undefined): string[] | undefined =>
    texts?.slice(0, 5).map((text) => clip(text, 300));
  return {
    ...proof,
    fail_to_pass: clipped(fail_to_pass),
    untested: untested?.slice(0, 5),
    warnings: clipped(warnings),
  };
}

/** The first items that fit in `characters` as JSON; always at least one. */
export function fitting<Item>(items: readonly Item[], characters: number): Item[] {
  let left = characters;
  return items.filter((item, at) => (left -= JSON.stringify(item).length + 1) >= 0 || at === 0);
}

/**
 * The tasks from `offset` on that fit in a reply beside `rest`, and where the next page starts. Without an offset, a
 * plan that is too long is shown from the latest finished task, since that is where things happen.
 */
export function pageOfTasks(
  state: State,
  offset: number | undefined,
  rest: unknown,
): { tasks: TaskSummary[]; next_offset?: number } {
  const all = (state.plan?.tasks ?? []).map((task) => summarize(state, task));
  const room = REPLY_CHARACTERS - JSON.stringify(rest).length;
  const front = Math.max(0, all.findIndex(({ status }) => status !== "DONE") - 1);
  const start = offset ?? (fitting(all, room).length > front + 1 ? 0 : front);
  const tasks = fitting(all.slice(start), room);
  return start + tasks.length < all.length ? { tasks, next_offset: start + tasks.length } : { tasks };
}
