// A project as replies show it.
import * as z from "zod";
import { clip } from "../../shared/values.ts";
import type { Variables } from "../settings.ts";
import { liveRun } from "../run/run_record.ts";
import { approvalProblem, editedPlanPage } from "./approval.ts";
import { nextSentence, type Standing } from "./next.ts";
import type { Project } from "./project.ts";
import type { Task } from "../model/plan.ts";
import { phaseSchema, progressOf, proofSchema, type State, taskStatusSchema, tasksWith } from "../model/state.ts";

/** Clients cut a reply at about 10,000 characters. */
export const REPLY_CHARACTERS = 9000;

export const replySchema = z.object({ project_id: z.string(), phase: phaseSchema, next: z.string() });

export const taskSummarySchema = z.object({
  id: z.string(),
  title: z.string(),
  status: taskStatusSchema,
  attempts: z.number(),
  findings: z.array(z.string()),
  proof: proofSchema.nullable(),
});

export const totalsSchema = z.object({
  tasks: z.number(),
  done: z.number(),
  blocked: z.number(),
  agent_calls: z.number(),
  cost_usd: z.number().nullable(),
});

export type TaskSummary = z.infer<typeof taskSummarySchema>;

export function reply(project: Project, standing?: Standing): z.infer<typeof replySchema> {
  return { project_id: project.id, phase: project.state.phase, next: nextSentence(project, standing) };
}

export async function standingOf(env: Variables, project: Project): Promise<Required<Standing> & { problem?: string }> {
  const problem = await approvalProblem(env, project);
  return {
    running: (await liveRun(project.root))?.project_id === project.id,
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
  };
}

/** Each finding once, oldest first. */
export function findingsOf(state: State, taskId: string): string[] {
  return [...new Set(progressOf(state, taskId).history.flatMap(({ findings }) => findings))];
}

export function summarize(state: State, { id, title }: Task, mostFindings: number = 6): TaskSummary {
  const { status, history, proof } = progressOf(state, id);
  const findings = findingsOf(state, id).slice(-mostFindings).map((finding) => clip(finding, 400));
  return { id, title: clip(title, 120), status, attempts: history.length, findings, proof };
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
