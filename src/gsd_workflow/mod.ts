// Read-only access for other executables. Nothing here starts a process or creates a file.
import type { Environment } from "../shared/platform.ts";
import { statIfPresent } from "../shared/storage/files.ts";
import type { JsonObject } from "../shared/values.ts";
import { discover, projectFolder } from "./discovery/discover.ts";
import { type Completion, hasLanded, judgeCompletions } from "./events/completions.ts";
import { eventLogPath } from "./events/event_log.ts";
import { EventReader } from "./events/event_reader.ts";
import { decideMount, type MountStatus, statusOf } from "./mount.ts";
import { type TrustMode, trustMode } from "./settings.ts";

export type { Completion, MountStatus, TrustMode };

export interface MountCheck {
  /** What `gsd-workflow discover --json` prints. */
  status: MountStatus;
  /** Set when GSD's tools should be there and are not. A folder outside GSD, or a mount switched off, is no problem. */
  problem?: { message: string; remedy: string };
  warnings: string[];
}

export interface EventSource {
  /** One JSONL file for all of this user's projects, which may not exist yet. Each event has `ts`, `type` and `root`. */
  path: string;
  isOwn(event: JsonObject): boolean;
}

/** Only this much of the log's end is judged, which keeps the cost flat. It holds some 20,000 calls. */
const RECENT_BYTES = 8 * 1024 * 1024;

/** Whether GSD's server would be mounted in `project`. `trust` stands for a registered server's `--trust` flag. */
export async function checkMount(project: string, env: Environment, trust?: string): Promise<MountCheck> {
  const warnings: string[] = [];
  const discovery = await decideMount(project, env, trustMode(trust, env, (message) => warnings.push(message)));
  const { refusal, trace } = discovery;
  const isFault = refusal && refusal.reason !== "disabled" && refusal.reason !== "not-a-project";
  return {
    status: statusOf(discovery),
    ...isFault && { problem: { message: refusal.problem, remedy: refusal.remedy } },
    warnings: [...warnings, ...trace.warnings],
  };
}

/** Where this project's events are, or `undefined` if logging is off. */
export async function eventSource(project: string, env: Environment): Promise<EventSource | undefined> {
  const path = eventLogPath(undefined, env, () => {});
  if (path === undefined) return undefined;
  const discovery = await discover(project, env);
  const root = projectFolder(discovery) ?? discovery.start;
  return { path, isOwn: (event) => event.root === root };
}

/**
 * The tasks whose completion was refused, blocked, unanswered or never sent, and has not landed since. Newest first.
 * A completion that went to GSD by another way than our relay is not seen.
 */
export async function unlandedCompletions(project: string, env: Environment): Promise<Completion[]> {
  const source = await eventSource(project, env);
  const size = source && statIfPresent(source.path)?.size;
  if (!source || !size) return [];
  const events = new EventReader(source.path, Math.max(0, size - RECENT_BYTES)).read('"task"').filter(source.isOwn);
  return judgeCompletions(events)
    .filter((completion) => !hasLanded(completion) && !completion.reopened)
    .sort((a, b) => Date.parse(b.ts ?? "") - Date.parse(a.ts ?? ""));
}
