import { isTooDeep } from "../../shared/storage/json_file.ts";
import { readLinesBackward } from "../../shared/storage/jsonl.ts";
import { isObject, tryParseJson } from "../../shared/values.ts";
import { type Problem, readOrReport } from "./problems.ts";
import { oldestFirst, type TimelineEvent, timeOf, toEvent } from "./event.ts";
import type { EventLog } from "./logs.ts";

export interface EventFilter {
  /** Milliseconds since the epoch. */
  since?: number;
  until?: number;
  /** An event's type must start with one of these, if there are any. */
  types?: readonly string[];
}

/** Writers race and clocks are set back, so one old event does not prove that all before it are older. */
const OLDER_IN_A_ROW = 100;

/** The newest `limit` events of the logs, oldest first. `end` is the offset at which to start reading a log. */
export async function latestEvents(
  logs: readonly (EventLog & { end?: number })[],
  { limit, ...filter }: EventFilter & { limit: number },
  problems: Problem[],
): Promise<TimelineEvent[]> {
  /** Newest first. Among events of one millisecond, the one that was logged later comes first. */
  const kept: TimelineEvent[] = [];
  let earliest = filter.since ?? -Infinity;

  function trim(): void {
    kept.sort((left, right) => oldestFirst(right, left)).splice(limit);
    const last = kept[limit - 1];
    if (last) earliest = Date.parse(last.timestamp) + 1;
  }

  for (const log of limit > 0 ? logs : []) {
    await readOrReport(log.source, problems, async () => {
      let [older, read, unreadable] = [0, 0, 0];
      for (const text of readLinesBackward(log.path, log.end)) {
        const line = tryParseJson(text);
        read++;
        if (!isObject(line)) {
          unreadable++;
          continue;
        }
        older = timeOf(line) < earliest ? older + 1 : 0;
        if (older > OLDER_IN_A_ROW) break;
        const event = older === 0 && wantedEvent(log, line, filter);
        if (event && kept.push(event) >= 2 * limit) trim();
      }
      // A crash may tear a line, but not every line.
      if (read > 1 && unreadable === read) throw new Error(`${log.path} holds no JSON lines. Move it away.`);
      for (const line of await log.unlogged?.() ?? []) {
        if (timeOf(line) < earliest) break;
        const event = wantedEvent(log, line, filter);
        if (event && kept.push(event) >= 2 * limit) trim();
      }
    });
    trim();
  }
  return kept.reverse();
}

export function wantedEvent(
  { source, isOwn }: EventLog,
  line: unknown,
  { since = -Infinity, until = Infinity, types = [] }: EventFilter,
): TimelineEvent | undefined {
  if (!isObject(line) || isOwn?.(line) === false || timeOf(line) < since || timeOf(line) > until) return undefined;
  const type = typeof line.type === "string" ? line.type.toLowerCase() : "";
  const isWanted = types.length === 0 || types.some((prefix) => type.startsWith(prefix.toLowerCase()));
  // A line nested that deep could not be printed, and is passed over like a torn one.
  return isWanted && !isTooDeep(line) ? toEvent(source, line) : undefined;
}
