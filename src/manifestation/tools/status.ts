import * as z from "zod";
import { defineTool, READ_ONLY } from "../../shared/tools/define_tool.ts";
import { clip, messageOf } from "../../shared/values.ts";
import type { Context } from "../context.ts";
import { removeAbandonedWorkspaces } from "../workspace/mod.ts";
import { viewProject } from "./project_access.ts";
import { branchOf } from "../project/next.ts";
import { openChunks, type Project, projectExists, readLog, readProject } from "../project/project.ts";
import { knownProjects } from "../project/registry.ts";
import { planSchema, type Task, taskSchema } from "../model/plan.ts";
import { attemptSchema, progressSchema, stepSchema } from "../model/progress.ts";
import { spendingSchema } from "../model/spending.ts";
import { phaseSchema, progressOf, stateSchema } from "../model/state.ts";
import {
  baselineWarnings,
  fitting,
  flagsOf,
  pageOfTasks,
  reply,
  REPLY_CHARACTERS,
  replySchema,
  stepOf,
  summarize,
  taskSummarySchema,
  totalsOf,
  totalsSchema,
} from "../project/views.ts";
import { excerpt } from "../text.ts";
import { projectId, taskNamed } from "./fields.ts";
import { renderProjects, renderStatus } from "./rendering.ts";

const offset = z.int().min(0).optional().describe("next_offset of the last reply");

const fullTaskSchema = taskSummarySchema.extend({
  ...taskSchema.shape,
  guidance: z.array(z.string()),
  ...progressSchema.pick({ allow_files: true, quality: true }).shape,
  ...spendingSchema.shape,
  history: z.array(attemptSchema),
  red_output: z.string().nullable(),
  green_output: z.string().nullable(),
});

export const status = defineTool({
  name: "status",
  description: "Where a project stands: approvals, totals and tasks. Answers during a run.",
  annotations: READ_ONLY,
  input: z.object({ project_id: projectId, task_id: z.string().optional().describe("Show this task in full"), offset }),
  output: replySchema.extend({
    repo_path: z.string(),
    branch: z.string(),
    questions: z.array(z.string()).optional(),
    spec: z.object({ approved: z.number(), total: z.number() }),
    plan_approved: z.boolean(),
    quality_commands: z.array(z.string()),
    setup_command: z.string().nullable(),
    ...planSchema.pick({ copy_files: true, parallel_tests: true }).shape,
    totals: totalsSchema,
    running: z.boolean(),
    step: stepSchema.nullable(),
    in_hand: z.array(z.object({ id: z.string(), step: stepSchema })),
    last_run: stateSchema.shape.last_run,
    tasks: z.array(taskSummarySchema),
    task: fullTaskSchema.optional(),
    next_offset: z.number().optional(),
  }),
  run: async ({ project_id, task_id, offset = 0 }, context: Context, call) => {
    const project = await viewProject(context, project_id, call);
    const { state, chunks } = project;
    const flags = await flagsOf(context.env, project);
    if (!flags.running) context.runs.forgetResult(project);
    const warnings = baselineWarnings(state);
    if (flags.problem && ["EXECUTE", "DONE"].includes(state.phase)) warnings.push(`${flags.problem}.`);
    if (flags.interrupted) warnings.push("The last run was killed. Call run to resume it.");
    for (const warning of warnings) call.warn(warning);
    const inHand = state.progress.flatMap((progress) => {
      const step = stepOf(progress);
      return step ? [{ id: progress.task_id, step }] : [];
    });
    const rest = {
      ...reply(project, flags),
      repo_path: project.root,
      branch: branchOf(project),
      questions: state.phase === "DISCOVERY" ? state.interview.at(-1)?.questions : undefined,
      spec: { approved: chunks.length - openChunks(project).length, total: chunks.length },
      plan_approved: !flags.unapproved && !flags.planPageEdited,
      quality_commands: state.plan?.quality_commands ?? [],
      setup_command: state.plan?.setup_command ?? null,
      copy_files: state.plan?.copy_files,
      parallel_tests: state.plan?.parallel_tests,
      totals: totalsOf(state),
      running: flags.running,
      step: inHand[0]?.step ?? null,
      in_hand: inHand,
      last_run: state.last_run,
    };
    if (!task_id) return { ...rest, ...pageOfTasks(state, offset, [rest, warnings]) };
    const task = taskNamed(project, task_id);
    const shown = { ...rest, tasks: [summarize(state, task, 1)] };
    return { ...shown, task: inFull(project, task, REPLY_CHARACTERS - JSON.stringify([shown, warnings]).length) };
  },
  render: renderStatus,
});

/** Findings and test output are shortened until it fits. state.json and logs/ have all of them. */
function inFull(project: Project, task: Task, characters: number): z.infer<typeof fullTaskSchema> {
  const { guidance, allow_files, quality, cost_usd, tokens, history, red_log, green_log } = progressOf(
    project.state,
    task.id,
  );
  const [red, green] = [red_log, green_log].map((log) => readLog(project, log));
  for (let each = 1600;; each /= 2) {
    const full = {
      ...summarize(project.state, task, each < 400 ? 2 : undefined),
      ...task,
      guidance: guidance.slice(-3).map((text) => clip(text, each)),
      allow_files,
      quality,
      cost_usd,
      tokens,
      history: history.slice(-9).map((a) => ({ ...a, findings: a.findings.slice(0, 5).map((f) => clip(f, each)) })),
      red_output: red ? excerpt(red, each) : red ?? null,
      green_output: green ? excerpt(green, each) : green ?? null,
    };
    if (each <= 50 || JSON.stringify(full).length <= characters) return full;
  }
}

const listedProjectSchema = z.object({
  project_id: z.string(),
  repo_path: z.string(),
  phase: phaseSchema.nullable(),
  brief: z.string().optional(),
  updated_at: z.string().optional(),
  totals: totalsSchema.optional(),
  missing: z.boolean(),
  problem: z.string().optional(),
});

export const listProjects = defineTool({
  name: "list_projects",
  description: "The projects of this repository and this machine, latest first.",
  annotations: READ_ONLY,
  input: z.object({ offset }),
  output: z.object({ projects: z.array(listedProjectSchema), next: z.string(), next_offset: z.number().optional() }),
  run: async ({ offset = 0 }, { env, cwd }: Context, call) => {
    const refs = knownProjects(env, cwd, (error) => call.warn(messageOf(error)));
    // A killed start_project leaves an agent and no project.
    await removeAbandonedWorkspaces(env);
    const all = refs.map((ref): z.infer<typeof listedProjectSchema> => {
      const known = { project_id: ref.id, repo_path: ref.root, phase: null, missing: false };
      try {
        if (!projectExists(ref)) return { ...known, missing: true, problem: "Its repository or folder is gone." };
        const { state } = readProject(ref);
        const { phase, brief, updated_at } = state;
        return { ...known, phase, brief: clip(brief, 120), updated_at, totals: totalsOf(state) };
      } catch (error) {
        return { ...known, problem: messageOf(error) };
      }
    }).sort((left, right) => (right.updated_at ?? "").localeCompare(left.updated_at ?? ""));
    const projects = fitting(all.slice(offset), REPLY_CHARACTERS);
    const end = offset + projects.length;
    const next = all.length > 0
      ? "Call status with a project_id to see how to go on, or start_project for new work."
      : "There are no projects: call start_project to begin one.";
    return { projects, next, next_offset: end < all.length ? end : undefined };
  },
  render: renderProjects,
});
