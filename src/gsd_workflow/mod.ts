// Read-only access for other executables. Nothing here starts a process or creates a file.
import type { Environment } from "../shared/platform.ts";
import { readJsonLines } from "../shared/storage/jsonl.ts";
import { redactText } from "../shared/storage/redact.ts";
import type { JsonObject } from "../shared/values.ts";
import { discover, projectFolder } from "./discovery/discover.ts";
import { type Completion, hasLanded, judgeCompletions } from "./events/completions.ts";
import { eventLogPath } from "./events/event_log.ts";
import { decideMount, type MountStatus, statusOf } from "./mount.ts";
import { type TrustMode, trustMode } from "./settings.ts";

export type { Completion, MountStatus, TrustMode };
export { STATUS_TOOL } from "./relay/status_server.ts";

/** What `checkMount` found. */
export interface MountCheck {
  /** What `gsd-workflow discover --json` prints. */
  status: MountStatus;
  /** Set when GSD's tools should be there and are not. A folder outside GSD, or a mount switched off, is no problem. */
  problem?: { message: string; remedy: string };
  warnings: string[];
}

/** The event log, and how to pick one project's events from it. */
export interface EventSource {
  /** One JSONL file for all of this user's projects, which may not exist yet. Each event has `ts`, `type` and `root`. */
  path: string;
  /** The `root` of this project's events. */
  root: string;
  isOwn(event: JsonObject): boolean;
}

/**
 * Whether GSD's server would be mounted in `project`.
 *
 * @param trust Stands for a registered server's `--trust` flag. The default is `GSDW_TRUST`, else `strict`.
 * @example
 * ```ts
 * const { status, problem } = await checkMount(".", Deno.env.toObject());
 * console.log(problem ? problem.remedy : status.source);
 * ```
 */
export async function checkMount(project: string, env: Environment, trust?: string): Promise<MountCheck> {
  const warnings: string[] = [];
  const discovery = await decideMount(project, env, trustMode(trust, env, (message) => warnings.push(message)));
  const { refusal, trace } = discovery;
  const isFault = refusal && refusal.reason !== "disabled" && refusal.reason !== "not-a-project";
  return {
    status: statusOf(discovery),
    ...isFault && { problem: { message: redactText(refusal.problem), remedy: refusal.remedy } },
    warnings: [...warnings, ...trace.warnings],
  };
}

/**
 * Where this project's events are, or `undefined` if logging is off.
 *
 * @example
 * ```ts
 * const source = await eventSource(".", Deno.env.toObject());
 * console.log(source?.path, source?.isOwn({ type: "ready", root: Deno.cwd() }));
 * ```
 */
export async function eventSource(project: string, env: Environment): Promise<EventSource | undefined> {
  const path = eventLogPath(undefined, env, () => {});
  if (path === undefined) return undefined;
  const discovery = await discover(project, env);
  const root = projectFolder(discovery) ?? discovery.start;
  return { path, root, isOwn: (event) => event.root === root };
}

/**
 * The tasks whose completion was refused, blocked, unanswered or never sent, and has not landed since. Newest first.
 * A completion that went to GSD by another way than our relay is not seen.
 *
 * @example
 * ```ts
 * for (const { task, verdict } of await unlandedCompletions(".", Deno.env.toObject())) console.log(task, verdict);
 * ```
 */
export async function unlandedCompletions(project: string, env: Environment): Promise<Completion[]> {
  const source = await eventSource(project, env);
  if (!source) return [];
  return judgeCompletions(readJsonLines(source.path, JSON.stringify(source.root)).filter(source.isOwn))
    .filter((completion) => !hasLanded(completion) && !completion.reopened)
    .sort((a, b) => Date.parse(b.ts ?? "") - Date.parse(a.ts ?? ""));
}
