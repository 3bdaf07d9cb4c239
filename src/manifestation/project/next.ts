// The call that moves a project on.
import { ToolError } from "../../shared/errors.ts";
import { clip, type JsonObject, oneLine } from "../../shared/values.ts";
import { uncoveredChunks } from "../model/plan.ts";
import { type Phase, readyTasks, tasksWith } from "../model/state.ts";
import { listed } from "../text.ts";
import type { Project } from "./project.ts";

export interface NextCall {
  tool: string;
  arguments: JsonObject;
  /** What to do now and what to show the user, in one sentence. */
  sentence: string;
}

/** What state.json alone does not tell. */
export interface ProjectFlags {
  running?: boolean;
  unapproved?: boolean;
  planPageEdited?: boolean;
}

/** Null when the project is finished. */
export function nextCall({ id, state }: Project, flags: ProjectFlags = {}): NextCall | null {
  const call = (tool: string, sentence: string, more: JsonObject = {}): NextCall => ({
    tool,
    arguments: { project_id: id, ...more },
    sentence,
  });
  if (flags.running) return call("run", "A run is going on: call run to wait for it, or stop_run to stop it.");
  if (state.phase === "DISCOVERY") {
    return call(
      "submit_answers",
      state.interview.at(-1)?.questions.length
        ? "Put the questions to the user, then call submit_answers with what they said."
        : "There are no questions: ask the user if they have anything to add, then call submit_answers with it.",
    );
  }
  if (state.phase === "SPEC") {
    return call("next_spec_chunk", "Call next_spec_chunk, and show the user that chunk for their decision.");
  }
  if (state.phase === "DONE") return null;
  if (flags.planPageEdited) return call("make_plan", "Call make_plan, which takes the edit to plan.md as feedback.");
  if (!state.plan) return call("make_plan", "The spec is approved: call make_plan, and show the user the plan.");
  if (state.phase === "PLAN" || flags.unapproved) {
    return call(
      "approve_plan",
      "Show the user the tasks and every command, then call approve_plan if they agree, or make_plan with their feedback.",
    );
  }
  const [blocked] = tasksWith(state, "BLOCKED");
  if (!blocked || readyTasks(state).length > 0) {
    return call("run", "Call run to work through the plan, and tell the user how it went.");
  }
  return call(
    "reset_task",
    `Show the user the findings of task ${blocked.id}, then call reset_task with their guidance, or make_plan with their feedback.`,
    { task_id: blocked.id },
  );
}

export function nextSentence(project: Project, flags?: ProjectFlags): string {
  return nextCall(project, flags)?.sentence ??
    `${openPoints(project)}Show the user .manifestation/${project.id}/report.md; ` +
      `the work is on branch ${branchOf(project)} for them to merge.`;
}

/** What the user must hear before they merge. */
function openPoints({ state, chunks }: Project): string {
  const findings = (state.final_review?.findings ?? []).map((finding) => JSON.stringify(clip(oneLine(finding), 300)));
  const more = findings.length > 3 ? ` and ${findings.length - 3} more` : "";
  const uncovered = uncoveredChunks(state.plan?.tasks ?? [], chunks).map(({ id, title }) => `${id} (${title})`);
  return [
    findings.length > 0 && `Tell the user what the final review found: ${findings.slice(0, 3).join(", ")}${more}. `,
    uncovered.length > 0 && `Tell the user that no task built these spec chunks: ${listed(uncovered)}. `,
  ].filter(Boolean).join("");
}

export function branchOf({ id }: { id: string }): string {
  return `manifestation/${id}`;
}

/** @throws {ToolError} `WRONG_PHASE` */
export function requirePhase(project: Project, tool: string, ...phases: Phase[]): void {
  if (!phases.includes(project.state.phase)) throw wrongPhase(project, tool);
}

export function wrongPhase(project: Project, tool: string): ToolError {
  const { phase } = project.state;
  const fits = nextCall(project)?.tool ?? "status";
  const message = `The project is in ${phase}, where ${fits} fits and ${tool} does not. ${nextSentence(project)}`;
  return new ToolError("state_conflict", "WRONG_PHASE", message, { project_id: project.id, phase, next_tool: fits });
}
