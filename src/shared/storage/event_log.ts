import { dirname } from "node:path";
import { logLine } from "../stdio.ts";
import { type JsonObject, messageOf } from "../values.ts";
import { disk } from "./disk.ts";
import { readRange, statIfPresent } from "./files.ts";
import { ensureFolder } from "./folders.ts";
import { redact } from "./redact.ts";

export interface LoggedEvent extends JsonObject {
  type: string;
  timestamp: string;
  sessionId: string;
  payload: JsonObject;
}

const MAX_LINE_BYTES = 65_536;

/** A log that still ends where our last line did need not be read. */
let lastAppend: { path: string; end: number } | undefined;

/** Names this process in its events. Call it once. */
export function newEventSessionId(prefix: string): string {
  return `${prefix}-${new Date().toISOString().replace(/[:.]/g, "-")}-${Deno.pid}`;
}

/**
 * Appends one redacted line in a single write. A failure goes to stderr and is never thrown.
 *
 * @param vetNewLog Called before a log is created, which it may refuse by throwing.
 */
export function appendEvent(path: string, event: LoggedEvent, vetNewLog?: () => void): void {
  try {
    const size = statIfPresent(path)?.size;
    if (size === undefined) {
      vetNewLog?.();
      ensureFolder(dirname(path));
    }
    // A line that a crash tore must not swallow this one.
    const endsCleanly = !size || (path === lastAppend?.path && size === lastAppend.end) || endsWithLineFeed(path);
    const bytes = new TextEncoder().encode(`${endsCleanly ? "" : "\n"}${eventLine(event)}\n`);
    const file = disk.append(path);
    try {
      file.write(bytes);
      lastAppend = { path, end: (size ?? 0) + bytes.length };
    } finally {
      file.close();
    }
  } catch (error) {
    logLine(`Could not log an event to ${path}: ${messageOf(error)}`);
  }
}

function eventLine(event: LoggedEvent): string {
  const line = JSON.stringify(redact(event));
  if (line.length * 3 <= MAX_LINE_BYTES || new TextEncoder().encode(line).length <= MAX_LINE_BYTES) return line;
  return JSON.stringify(redact({ ...event, payload: { _truncated_placeholder: true }, _truncated: true }));
}

export function endsWithLineFeed(path: string): boolean {
  const file = Deno.openSync(path);
  try {
    const { size } = file.statSync();
    return size === 0 || readRange(file, size - 1, 1)[0] === 0x0a;
  } finally {
    file.close();
  }
}
