/**
 * What other executables may use of manifestation. Nothing here changes a file in a repository.
 *
 * @module
 */
import { join } from "node:path";
import { ToolError } from "../shared/errors.ts";
import { realLocation } from "../shared/storage/paths.ts";
import { messageOf } from "../shared/values.ts";
import { chooseAgent } from "./agents/choose.ts";
import { type ProjectView, readProjectView } from "./project/overview.ts";
import { PROJECTS_FOLDER, projectsIn } from "./project/project.ts";
import type { ConversationEvent, ConversationVerdict } from "./prove/conversation.ts";
import type { Variables } from "./settings.ts";

export type { Attempt, Review, Step } from "./model/progress.ts";
export { STEP_DESCRIPTIONS } from "./model/progress.ts";
export type { Proof } from "./model/proof.ts";
export type { Phase } from "./model/state.ts";
export type { NextCall } from "./project/next.ts";
export type { ProjectView, TaskView } from "./project/overview.ts";
export { PROJECTS_FOLDER };
export { hideCopiedSecrets } from "./workspace/mod.ts";
export { type HookOptions, OptIn } from "./prove/opt_in.ts";
export { homeFolder } from "./settings.ts";
export { SKILL_TEXT, skillPath } from "./skills/host.ts";

/** A project whose files cannot be read. */
export interface BrokenProject {
  id: string;
  /** Names the file and the remedy. */
  problem: string;
}

/** What {@linkcode readProjects} reads. */
export interface ReadOptions {
  /** Where `MANIFESTATION_HOME` is looked up. The default is this process's environment. */
  env?: Variables;
  /** How much of each RED, GREEN and quality output to give: its start and its end. The default, 0, reads none. */
  outputCharacters?: number;
  /** Read only the project with this id. */
  only?: string;
}

/**
 * The projects in the repository at `root`, the latest first.
 *
 * @example
 * ```ts
 * const { projects } = await readProjects(Deno.cwd());
 * for (const task of projects.flatMap(({ tasks }) => tasks)) console.log(task.id, task.status, task.step);
 * ```
 */
export async function readProjects(
  root: string,
  { env = Deno.env.toObject(), outputCharacters = 0, only }: ReadOptions = {},
): Promise<{ projects: ProjectView[]; broken: BrokenProject[] }> {
  const projects: ProjectView[] = [];
  const broken: BrokenProject[] = [];
  for (const ref of projectsIn(realLocation(root)).filter(({ id }) => id === (only ?? id))) {
    try {
      projects.push(await readProjectView(ref, { env, outputCharacters }));
    } catch (error) {
      broken.push({ id: ref.id, problem: messageOf(error) });
    }
  }
  return { projects: projects.sort((left, right) => right.updated_at.localeCompare(left.updated_at)), broken };
}

/**
 * Each project's audit trail, which need not exist yet.
 *
 * @example
 * ```ts
 * eventLogPaths("/repo"); // ["/repo/.manifestation/export-invoices-1a2b3c/events.jsonl"]
 * ```
 */
export function eventLogPaths(root: string): string[] {
  return projectsIn(root).map(({ id }) => join(root, PROJECTS_FOLDER, id, "events.jsonl"));
}

/**
 * Whether the agent that `env` selects is installed and logged in. It calls no model.
 *
 * @example
 * ```ts
 * const result = await checkAgent(Deno.cwd());
 * console.log(result.ok ? result.agent : result.problem);
 * ```
 */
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
