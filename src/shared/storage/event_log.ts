import { dirname } from "node:path";
import { logLine } from "../stdio.ts";
import { type JsonObject, messageOf } from "../values.ts";
import { disk } from "./disk.ts";
import { readRange, unlessMissing } from "./files.ts";
import { ensureFolder } from "./folders.ts";
import { redact } from "./redact.ts";

export interface LoggedEvent extends JsonObject {
  type: string;
  timestamp: string;
  sessionId: string;
  payload: JsonObject;
}

const MAX_LINE_BYTES = 65_536;

/** Names this process in its events. Call it once. */
export function newEventSessionId(prefix: string): string {
  return `${prefix}-${new Date().toISOString().replace(/[:.]/g, "-")}-${Deno.pid}`;
}

/** Appends one redacted line in a single write. A failure goes to stderr and is never thrown. */
export function appendEvent(path: string, event: LoggedEvent): void {
  try {
    const endsCleanly = unlessMissing(() => endsWithLineFeed(path));
    if (endsCleanly === undefined) ensureFolder(dirname(path));
    const file = disk.append(path);
    try {
      // A line that a crash tore must not swallow this one.
      file.write(new TextEncoder().encode(`${endsCleanly === false ? "\n" : ""}${eventLine(event)}\n`));
    } finally {
      file.close();
    }
  } catch (error) {
    logLine(`Could not log an event to ${path}: ${messageOf(error)}`);
  }
}

function eventLine(event: LoggedEvent): string {
  const redacted = redact(event);
  const line = JSON.stringify(redacted);
  if (new TextEncoder().encode(line).length <= MAX_LINE_BYTES) return line;
  return JSON.stringify({ ...redacted, payload: { _truncated_placeholder: true }, _truncated: true });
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
