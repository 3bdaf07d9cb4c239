// What other executables may use. Nothing here changes a file in a repository.
import { join } from "node:path";
import { ToolError } from "../shared/errors.ts";
import { realLocation } from "../shared/storage/paths.ts";
import { messageOf } from "../shared/values.ts";
import { chooseAgent } from "./agents/choose.ts";
import { branchOf, type NextCall, nextCall } from "./project/next.ts";
import { openChunks, type ProjectRef, PROJECTS_FOLDER, projectsIn, readLog, readProject } from "./project/project.ts";
import type { Task } from "./model/plan.ts";
import { type Phase, type Progress, progressOf, type Proof, type State } from "./model/state.ts";
import type { ConversationEvent, ConversationVerdict } from "./prove/conversation.ts";
import { findingsOf, standingOf } from "./project/views.ts";
import type { Variables } from "./settings.ts";
import { excerpt } from "./text.ts";

export type { NextCall, Phase, Proof };
export { PROJECTS_FOLDER };
export { type HookOptions, OptIn } from "./prove/opt_in.ts";
export { homeFolder } from "./settings.ts";
export { SKILL_TEXT, skillPath } from "./skills/host.ts";

export interface TaskView extends Task {
  status: Progress["status"];
  /** How many have ended. */
  attempts: number;
  /** From every attempt, oldest first. The first line of each says what was wrong; test output may follow. */
  findings: string[];
  proof: Proof | null;
  cost_usd: number | null;
  /** Null until that step has run, and unless `outputCharacters` asks for it. */
  red_output: string | null;
  green_output: string | null;
}

export interface ProjectView {
  id: string;
  brief: string;
  phase: Phase;
  branch: string;
  created_at: string;
  updated_at: string;
  /** The questions that await an answer. */
  questions: string[];
  spec: { id: string; title: string; text: string; approved: boolean }[];
  plan_approved: boolean;
  tasks: TaskView[];
  running: boolean;
  last_run: State["last_run"];
  agent_calls: number;
  cost_usd: number | null;
  /** The call that continues it; null when it is DONE. */
  next: NextCall | null;
}

export interface BrokenProject {
  id: string;
  /** Names the file and the remedy. */
  problem: string;
}

export interface ReadOptions {
  /** Where `MANIFESTATION_HOME` is looked up. The default is this process's environment. */
  env?: Variables;
  /** How much of each RED and GREEN output to give: its start and its end. The default, 0, reads none. */
  outputCharacters?: number;
  /** Read only the project with this id. */
  only?: string;
}

/** The projects in the repository at `root`, the latest first. */
export async function readProjects(
  root: string,
  { env = Deno.env.toObject(), outputCharacters = 0, only }: ReadOptions = {},
): Promise<{ projects: ProjectView[]; broken: BrokenProject[] }> {
  const projects: ProjectView[] = [];
  const broken: BrokenProject[] = [];
  for (const place of projectsIn(realLocation(root)).filter(({ id }) => id === (only ?? id))) {
    try {
      projects.push(await viewOf(place, env, outputCharacters));
    } catch (error) {
      broken.push({ id: place.id, problem: messageOf(error) });
    }
  }
  return { projects: projects.sort((left, right) => right.updated_at.localeCompare(left.updated_at)), broken };
}

/** Each project's audit trail, which need not exist yet. */
export function eventLogPaths(root: string): string[] {
  return projectsIn(root).map(({ id }) => join(root, PROJECTS_FOLDER, id, "events.jsonl"));
}

/** Whether the agent that `env` selects is installed and logged in. It calls no model. */
export async function checkAgent(
  root: string,
  env: Variables = Deno.env.toObject(),
): Promise<{ ok: true; agent: string } | { ok: false; code: string; problem: string }> {
  try {
    const agent = chooseAgent(env);
    await agent.check(root);
    return { ok: true, agent: agent.name };
  } catch (error) {
    return { ok: false, code: error instanceof ToolError ? error.code : "UNKNOWN", problem: messageOf(error) };
  }
}

/**
 * Records the working tree at a conversation's start, and proves the change at each stop. It does nothing unless the
 * user has opted in for the repository.
 *
 * @example
 * ```ts
 * const verdict = await followConversation({ sessionId, cwd, isStop: true, signal }, Deno.env.toObject());
 * ```
 */
export async function followConversation(
  event: ConversationEvent,
  env: Variables,
): Promise<ConversationVerdict | undefined> {
  return await (await import("./prove/conversation.ts")).followConversation(event, env);
}

async function viewOf(place: ProjectRef, env: Variables, outputCharacters: number): Promise<ProjectView> {
  const project = readProject(place);
  const { state } = project;
  const standing = await standingOf(env, project);
  const output = (log: string | undefined): string | null => {
    const text = outputCharacters > 0 ? readLog(project, log) : null;
    return text && excerpt(text, outputCharacters);
  };
  const open = new Set(openChunks(project));
  return {
    id: project.id,
    brief: state.brief,
    phase: state.phase,
    branch: branchOf(project),
    created_at: state.created_at,
    updated_at: state.updated_at,
    questions: state.phase === "DISCOVERY" ? state.interview.at(-1)?.questions ?? [] : [],
    spec: project.chunks.map((chunk) => {
      const { id, title, text } = chunk;
      return { id, title, text, approved: !open.has(chunk) };
    }),
    plan_approved: !standing.unapproved && !standing.planPageEdited,
    tasks: (state.plan?.tasks ?? []).map((task) => {
      const { status, history, proof, cost_usd, red_log, green_log } = progressOf(state, task.id);
      const outputs = { red_output: output(red_log), green_output: output(green_log) };
      return {
        ...task,
        status,
        attempts: history.length,
        findings: findingsOf(state, task.id),
        proof,
        cost_usd,
        ...outputs,
      };
    }),
    running: standing.running,
    last_run: state.last_run,
    agent_calls: state.agent_calls,
    cost_usd: state.cost_usd,
    next: nextCall(project, standing),
  };
}
