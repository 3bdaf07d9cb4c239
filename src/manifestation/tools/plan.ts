import * as z from "zod";
import { ToolError } from "../../shared/errors.ts";
import { ADDITIVE, defineTool, DESTRUCTIVE } from "../../shared/tools/define_tool.ts";
import { planner } from "../agents/roles.ts";
import type { Context } from "../context.ts";
import { recordPlan } from "../trail.ts";
import { consult } from "../design/consult.ts";
import { commandsOf, draftProblems, planFrom, planWarnings } from "../design/plan_rules.ts";
import { background, planPrompt } from "../design/prompts.ts";
import {
  approvalProblem,
  editedPlanPage,
  pageHash,
  PLAN_PAGE_EDITED,
  planHash,
  recordApproval,
} from "../project/approval.ts";
import { changeProject } from "./project_access.ts";
import { requirePhase, wrongPhase } from "../project/next.ts";
import { renderPlan } from "../project/pages.ts";
import { logEvent, saveProject } from "../project/project.ts";
import { NO_APPROVAL, writeApproval } from "../project/registry.ts";
import { taskSchema } from "../model/plan.ts";
import { progressOf, taskStatusSchema, tasksWith } from "../model/state.ts";
import { fitting, reply, REPLY_CHARACTERS, replySchema } from "../project/views.ts";
import { listed } from "../text.ts";
import { projectId, words } from "./fields.ts";
import { renderPlanReply } from "./rendering.ts";

const commands = z.array(z.string());

export const makePlan = defineTool({
  name: "make_plan",
  description: "Turn the approved spec into small test-first tasks, with every command that will run. " +
    "Starts nothing. Call it again to revise; DONE tasks stay.",
  annotations: { ...DESTRUCTIVE, openWorldHint: true },
  input: z.object({ project_id: projectId, feedback: words.optional().describe("What the user wants changed") }),
  output: replySchema.extend({
    tasks: z.array(taskSchema.extend({ status: taskStatusSchema })),
    total_tasks: z.number(),
    quality_commands: commands,
    setup_command: z.string().nullable(),
    next_offset: z.number().optional(),
  }),
  waits: true,
  run: ({ project_id, feedback }, context: Context, call) =>
    changeProject(context, project_id, call, async (project) => {
      requirePhase(project, "make_plan", "PLAN", "EXECUTE");
      const { state, chunks, root } = project;
      const done = tasksWith(state, "DONE");
      const editedPage = await editedPlanPage(project);
      const draft = await consult({ context, project, call }, planner, {
        prompt: planPrompt(project, await background(context, project, call), { feedback, editedPage }),
        problems: (draft) => draftProblems(draft, done, root),
      });
      if (await editedPlanPage(project) !== editedPage) {
        const message = "plan.md was edited while the planner worked. The edit is kept: call make_plan again.";
        throw new ToolError("state_conflict", "PLAN_EDITED", message);
      }

      const plan = state.plan = planFrom(draft, done, chunks);
      state.progress = state.progress.filter(({ task_id }) => plan.tasks.some(({ id }) => id === task_id));
      for (const progress of state.progress.filter(({ status }) => status !== "DONE")) {
        progress.status = "PENDING";
        progress.forgiven = progress.history.length;
      }
      const page = renderPlan(project.id, plan);
      state.phase = "PLAN";
      state.plan_page_hash = await pageHash(page);
      // First, so that a call that fails has not replaced the plan.
      await writeApproval(context.env, project, NO_APPROVAL);
      saveProject(project, { "plan.md": page });
      logEvent(project, "plan.made", { tasks: plan.tasks.map(({ id }) => id), feedback });

      const warnings = planWarnings(plan, chunks);
      const rewritten = done.filter((task) => draft.tasks.some(({ id, body }) => id === task.id && body !== task.body));
      if (rewritten.length > 0) {
        const ids = listed(rewritten.map(({ id }) => id));
        warnings.push({
          message: `The planner rewrote DONE tasks, which stay as they were: ${ids}. Ask for new tasks.`,
        });
      }
      for (const { message } of warnings) call.warn(message);
      const { quality_commands, setup_command } = plan;
      const rest = { ...reply(project), total_tasks: plan.tasks.length, quality_commands, setup_command };
      const all = plan.tasks.map((task) => ({ ...task, status: progressOf(state, task.id).status }));
      const tasks = call.via === "cli" ? all : fitting(all, REPLY_CHARACTERS - JSON.stringify([rest, warnings]).length);
      if (tasks.length === all.length) return { ...rest, tasks };
      const next = `Get the other tasks from status (offset ${tasks.length}, then each task_id) or plan.md, show the ` +
        "user all tasks and commands, and call approve_plan if they agree.";
      return { ...rest, next, tasks, next_offset: tasks.length };
    }),
  render: renderPlanReply,
});

export const approvePlan = defineTool({
  name: "approve_plan",
  description: "Record that the user approved the plan and its commands. Never approve for them.",
  annotations: { ...ADDITIVE, openWorldHint: true },
  input: z.object({ project_id: projectId }),
  output: replySchema.extend({ commands }),
  run: ({ project_id }, context: Context, call) =>
    changeProject(context, project_id, call, async (project) => {
      const { state, chunks } = project;
      const { plan } = state;
      if (!plan || state.phase === "SPEC" || !await approvalProblem(context.env, project)) {
        throw wrongPhase(project, "approve_plan");
      }
      if (await editedPlanPage(project) !== undefined) {
        throw new ToolError("state_conflict", "PLAN_EDITED", PLAN_PAGE_EDITED);
      }
      const page = renderPlan(project.id, plan);
      const hash = await pageHash(page);
      if (hash !== state.plan_page_hash) {
        call.warn("The plan in state.json differed from plan.md, which now shows it. Check the commands before run.");
      }
      state.approved_chunks = chunks.map(({ title, text }) => ({ title, text }));
      for (const progress of state.progress.filter(({ status, proof }) => status === "DONE" && !proof)) {
        progress.status = "PENDING";
        call.warn(`Task ${progress.task_id} was marked DONE in state.json with no proof, and is PENDING again.`);
      }
      const isFinished = state.phase === "DONE" && tasksWith(state, "DONE").length === plan.tasks.length;
      state.phase = isFinished ? "DONE" : "EXECUTE";
      state.plan_page_hash = hash;
      await recordApproval(context.env, project);
      await recordPlan({ env: context.env, warn: call.warn }, project, await planHash(project));
      saveProject(project, { "plan.md": page });
      logEvent(project, "plan.approved", {
        tasks: plan.tasks.map(({ id }) => id),
        commands: commandsOf(plan),
      });
      return { ...reply(project), commands: fitting(commandsOf(plan), REPLY_CHARACTERS - 1000) };
    }),
});
