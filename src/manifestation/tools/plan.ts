import * as z from "zod";
import { ToolError } from "../../shared/errors.ts";
import { ADDITIVE, type Call, defineTool, DESTRUCTIVE } from "../../shared/tools/define_tool.ts";
import type { Context } from "../context.ts";
import { saveDesign } from "../design/hand_edits.ts";
import { makeNewPlan } from "../design/planning.ts";
import { commandsOf, planSchema, taskSchema } from "../model/plan.ts";
import { taskStatusSchema } from "../model/progress.ts";
import { progressOf, tasksWith } from "../model/state.ts";
import {
  approvalProblem,
  editedPlanPage,
  pageHash,
  PLAN_PAGE_EDITED,
  planHash,
  recordApproval,
} from "../project/approval.ts";
import { requirePhase, wrongPhase } from "../project/next.ts";
import { renderPlan } from "../project/pages.ts";
import { logEvent, type Project, saveProject } from "../project/project.ts";
import { NO_APPROVAL, writeApproval } from "../project/registry.ts";
import { fitting, reply, REPLY_CHARACTERS, replySchema } from "../project/views.ts";
import { recordPlan } from "../trail.ts";
import { changeDesign, type DesignReply, designReplySchema, waitSeconds, withoutSecrets } from "./design_call.ts";
import { projectId, words } from "./fields.ts";
import { changeProject } from "./project_access.ts";
import { renderPlanReply } from "./rendering.ts";

export const planDataSchema = planSchema.extend({
  tasks: z.array(taskSchema.extend({ status: taskStatusSchema })),
  total_tasks: z.number(),
  next_offset: z.number().optional(),
});

type PlanData = z.infer<typeof planDataSchema>;

const NO_PLAN: PlanData = { tasks: [], total_tasks: 0, quality_commands: [], setup_command: null };

export const makePlan = defineTool({
  name: "make_plan",
  description: "Turn the approved spec into test-first tasks, or revise them. Starts nothing.",
  annotations: { ...DESTRUCTIVE, openWorldHint: true },
  input: z.object({
    project_id: projectId,
    feedback: words.optional().describe("What the user wants changed"),
    wait_seconds: waitSeconds,
  }),
  output: designReplySchema.extend(planDataSchema.shape),
  waits: true,
  run: ({ project_id, feedback = "", wait_seconds }, context: Context, call) =>
    changeDesign<PlanData>(context, call, {
      tool: "make_plan",
      projectId: project_id,
      input: feedback,
      waitSeconds: wait_seconds,
      meanwhile: NO_PLAN,
    }, async (session) => {
      const { env, project, call } = session;
      requirePhase(project, "make_plan", "PLAN", "EXECUTE");
      const wish = withoutSecrets(call, feedback) || undefined;
      const { page, wasEdited, warnings } = await makeNewPlan(session, wish);
      // First, so that a call that fails has not replaced the plan.
      await writeApproval(env, project, NO_APPROVAL);
      saveDesign(project, { "plan.md": page });
      logEvent(project, "plan.made", { tasks: project.state.plan?.tasks.map(({ id }) => id), feedback: wish });
      const data = planReply(project, call, warnings);
      return wasEdited ? { ...data, ...reply(project, { planPageEdited: true }) } : data;
    }),
  render: renderPlanReply,
});

/** Everything that an approval covers, with as many tasks as fit beside the warnings, which it passes on. */
export function planReply(project: Project, call: Call, warnings: readonly string[]): DesignReply & PlanData {
  const { state } = project;
  const plan = state.plan ?? NO_PLAN;
  for (const warning of warnings) call.warn(warning);
  const rest = { ...reply(project), ...plan, tasks: [], total_tasks: plan.tasks.length };
  const all = plan.tasks.map((task) => ({ ...task, status: progressOf(state, task.id).status }));
  const tasks = call.via === "cli" ? all : fitting(all, REPLY_CHARACTERS - JSON.stringify([rest, warnings]).length);
  if (tasks.length === all.length) return { ...rest, tasks };
  const next = `Get the other tasks from status (offset ${tasks.length}, then each task_id) or plan.md, show the ` +
    "user all tasks and commands, and call approve_plan if they agree.";
  return { ...rest, next, tasks, next_offset: tasks.length };
}

export const approvePlan = defineTool({
  name: "approve_plan",
  description: "Record that the user approved the plan and its commands. Never approve for them.",
  annotations: { ...ADDITIVE, openWorldHint: true },
  input: z.object({ project_id: projectId }),
  output: replySchema.extend({ commands: z.array(z.string()) }),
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
