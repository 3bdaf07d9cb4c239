import { clip, isObject } from "../../shared/values.ts";

/** Names for things, which are of no use once cut. */
const WHOLE_KEYS = new Set(["id", "path", "source_path", "date", "created_at", "sha256", "session_id"]);
const MAX_NAME_LENGTH = 300;
const MAX_DEPTH = 24;

/** The length of a value in a reply. */
export function sizeOf(value: unknown): number {
  return JSON.stringify(value)?.length ?? 0;
}

/**
 * The value itself if it fits in `room` characters of JSON, or else a copy of the same shape with the longest texts
 * and lists cut until it does. A record's own keys all stay, so with very little room the copy may still be too long.
 */
export function shrink<T>(value: T, room: number): T;
export function shrink(value: unknown, room: number): unknown {
  if (sizeOf(value) <= room) return value;
  let best = cut(value, 1, 0);
  for (let low = 2, high = room; low <= high;) {
    const allowance = (low + high) >>> 1;
    const attempt = cut(value, allowance, 0);
    if (sizeOf(attempt) > room) high = allowance - 1;
    else [best, low] = [attempt, allowance + 1];
  }
  return best;
}

/** Keeps every item of a list, and cuts the longer ones if together they do not fit in `room`. */
export function shrinkEach<T>(items: T[], room: number): T[] {
  return sizeOf(items) <= room ? items : items.map((item) => shrink(item, Math.floor(room / items.length) - 2));
}

/** One allowance governs texts, lists, keys and depth, so that a bisection can find the largest that fits. */
function cut(value: unknown, allowance: number, depth: number): unknown {
  if (typeof value === "string") return clip(value, Math.max(allowance, 12));
  if (typeof value !== "object" || value === null) return value;
  if (depth > Math.min(MAX_DEPTH, allowance + 1)) return "…";
  const items = Math.ceil(allowance / 8);
  if (Array.isArray(value)) return value.slice(0, items).map((item) => cut(item, allowance, depth + 1));
  if (!isObject(value)) return value;
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return Object.fromEntries(
    entries.slice(0, depth === 0 ? Math.max(items, 20) : Math.max(items, Math.min(allowance + 1, 10))).map((
      [key, item],
    ) => [
      clip(key, Math.max(allowance, 40)),
      typeof item === "string" && WHOLE_KEYS.has(key) && allowance > 1
        ? clip(item, Math.max(allowance, MAX_NAME_LENGTH))
        : cut(item, allowance, depth + 1),
    ]),
  );
}
