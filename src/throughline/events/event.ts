import { compareText, isObject, type JsonObject } from "../../shared/values.ts";

export const SOURCES = ["gdd-state", "decision-state", "manifestation", "gsd-workflow"] as const;

export type Source = typeof SOURCES[number];

/** An event of any server, in one shape. */
export interface TimelineEvent {
  /** UTC, in ISO form. */
  timestamp: string;
  source: Source;
  type: string;
  sessionId?: string;
  payload: JsonObject;
}

/** NaN for a line that has no time, and so no place in a timeline. */
export function timeOf({ timestamp, ts }: JsonObject): number {
  const time = timestamp ?? ts;
  return typeof time === "string" ? Date.parse(time) : NaN;
}

/** The state servers keep an event's details under `payload`, and gsd-workflow beside its type. */
export function toEvent(source: Source, line: JsonObject): TimelineEvent | undefined {
  const { type, sessionId, payload, timestamp: _timestamp, ts: _ts, root: _root, ...rest } = line;
  const time = timeOf(line);
  if (typeof type !== "string" || Number.isNaN(time)) return undefined;
  return {
    timestamp: new Date(time).toISOString(),
    source,
    type,
    ...typeof sessionId === "string" && { sessionId },
    payload: isObject(payload) ? payload : rest,
  };
}

export function oldestFirst(left: TimelineEvent, right: TimelineEvent): number {
  return compareText(left.timestamp, right.timestamp);
}
