// Has the planner make or revise a project's plan.
import { restartUnfinishedTasks, tasksWith } from "../model/state.ts";
import { editedPlanPage, pageHash } from "../project/approval.ts";
import { renderPlan } from "../project/pages.ts";
import { listed } from "../text.ts";
import { consult, type DesignSession } from "./consult.ts";
import { mergeTexts } from "./hand_edits.ts";
import { draftProblems, planFrom, planWarnings } from "./plan_rules.ts";
import { planPrompt } from "./prompts.ts";
import { planner } from "./roles.ts";

export interface PlanningResult {
  /** The text for plan.md. */
  page: string;
  /** Whether that text holds an edit that the user made while the planner worked. */
  wasEdited: boolean;
  warnings: string[];
}

/** Puts the new plan in the project's state, which the caller saves. */
export async function makeNewPlan(session: DesignSession, feedback?: string): Promise<PlanningResult> {
  const { env, project } = session;
  const { id, state, chunks, root } = project;
  const done = tasksWith(state, "DONE");
  const editedPage = await editedPlanPage(project);
  const base = editedPage ?? (state.plan ? renderPlan(id, state.plan) : "");
  const draft = await consult(session, planner, {
    prompt: await planPrompt(session, { feedback, editedPage }),
    problems: (draft) => draftProblems(draft, done, root),
  });
  const edited = await editedPlanPage(project);

  const plan = state.plan = planFrom(draft, done, chunks);
  // The spec of a quick project is the brief alone, which every task serves.
  if (state.quick) { for (const task of plan.tasks.slice(done.length)) task.covers = chunks.map(({ id }) => id); }
  restartUnfinishedTasks(state);
  const result = renderPlan(id, plan);
  state.phase = "PLAN";
  state.plan_page_hash = await pageHash(result);

  const warnings = planWarnings(plan, chunks);
  const rewritten = done.filter((task) => draft.tasks.some(({ id, body }) => id === task.id && body !== task.body));
  if (rewritten.length > 0) {
    const ids = listed(rewritten.map(({ id }) => id));
    warnings.push(`The planner rewrote DONE tasks, which stay as they were: ${ids}. Ask for new tasks.`);
  }
  if (edited === undefined || edited === editedPage) return { page: result, wasEdited: false, warnings };
  warnings.push("plan.md was edited while the planner worked. It now holds the new plan with that edit.");
  return { page: await mergeTexts(env, { edited, base, result }), wasEdited: true, warnings };
}
