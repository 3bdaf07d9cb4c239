// Writes and reads logs of one JSON object a line. Any number of processes may append to one log.
import { dirname } from "node:path";
import { LINE_FEED } from "../lines.ts";
import { logLine } from "../stdio.ts";
import { isObject, type JsonObject, messageOf, tryParseJson } from "../values.ts";
import { createFile } from "./atomic_write.ts";
import { disk } from "./disk.ts";
import { readRange, sameBytes, statIfPresent, unlessMissing } from "./files.ts";
import { ensureFolder, refuseUnexpanded } from "./folders.ts";
import { redact } from "./redact.ts";

export interface JsonlOptions {
  /** For a log that git ignores. At `MAX_LOG_BYTES` the file becomes `PATH.1`, in place of any older one. */
  bounded?: boolean;
  /** Permission bits for a new log. */
  mode?: number;
  /** Called before a log is created, which it may refuse by throwing. */
  beforeCreate?(): void;
}

export const MAX_LOG_BYTES: number = 8 * 1024 * 1024;

const MAX_EVENT_BYTES = 65_536;
/** No event is this long, so a longer line is damage, and is skipped instead of being held in memory. */
const MAX_LINE_BYTES = 1024 * 1024;
const CHUNK_BYTES = 32 * 1024;
/** A file that still has the same bytes before a reader's offset has only grown. */
const FINGERPRINT_BYTES = 256;

const encoder = new TextEncoder();
const decoder = new TextDecoder();

const failedLogs = new Set<string>();

/** Names this process in its events. Call it once. */
export function newEventSessionId(prefix: string): string {
  return `${prefix}-${new Date().toISOString().replace(/[:.]/g, "-")}-${Deno.pid}`;
}

/** Appends an event, redacted and at most 64 KiB long. A log's first failure goes to stderr, and none is thrown. */
export function appendEvent(path: string, event: JsonObject, options: JsonlOptions = {}): void {
  try {
    appendJsonLine(path, withinLimit(redact(event)), options);
  } catch (error) {
    if (!failedLogs.has(path)) logLine(`Could not log events to ${path}: ${messageOf(error)}`);
    failedLogs.add(path);
  }
}

/** An event that is too long keeps its short fields. The markers are those that get-design-done's tools read. */
function withinLimit(event: JsonObject): JsonObject {
  const bytesOf = (value: unknown): number => encoder.encode(JSON.stringify(value)).length;
  if (bytesOf(event) <= MAX_EVENT_BYTES) return event;
  const fields = Object.entries(event)
    .map(([key, value]) => [key, bytesOf(value) > 4096 ? { _truncated_placeholder: true } : value]);
  return { ...Object.fromEntries(fields), _truncated: true };
}

/** Appends a line in a single write, creating the log and its folder if need be. It is not synced. */
export function appendJsonLine(path: string, record: object, options: JsonlOptions = {}): void {
  let size = statIfPresent(path)?.size;
  if (options.bounded && size && size >= MAX_LOG_BYTES) {
    rotate(path);
    size = undefined;
  }
  if (size === undefined) createLog(path, options);
  const isTorn = size && !endsWithLineFeed(path);
  const file = disk.append(path);
  try {
    // A line that a crash tore must not swallow this one.
    file.write(encoder.encode(`${isTorn ? "\n" : ""}${JSON.stringify(record)}\n`));
  } finally {
    file.close();
  }
}

function endsWithLineFeed(path: string): boolean {
  return withFile(path, (file, size) => size === 0 || readRange(file, size - 1, 1)[0] === LINE_FEED) ?? true;
}

function createLog(path: string, { mode, beforeCreate }: JsonlOptions): void {
  beforeCreate?.();
  refuseUnexpanded(path);
  ensureFolder(dirname(path));
  try {
    createFile(path, "", { mode, sync: false });
  } catch (error) {
    if (!(error instanceof Deno.errors.AlreadyExists)) throw error;
  }
}

function rotate(path: string): void {
  withFile(path, (file) => {
    // Without the lock, a second writer could rename the new, empty log over the one that was just rotated.
    file.lockSync(true);
    if ((statIfPresent(path)?.size ?? 0) >= MAX_LOG_BYTES) disk.rename(path, rotatedPath(path));
  });
}

/** Where a bounded log keeps its older lines. */
export function rotatedPath(path: string): string {
  return `${path}.1`;
}

/** A whole log, oldest first, or only the lines `containing` some text. Torn lines are skipped. */
export function readJsonLines(path: string, containing: string = ""): JsonObject[] {
  const lines: string[] = [];
  for (const line of readLinesBackward(path)) if (line.includes(containing)) lines.push(line);
  return recordsIn(lines.reverse());
}

/** The lines before byte `end`, last first, and then those of the rotated log. A last line with no ending counts. */
export function* readLinesBackward(path: string, end: number = Infinity): Generator<string> {
  yield* fileBackward(path, end);
  yield* fileBackward(rotatedPath(path), Infinity);
}

function* fileBackward(path: string, end: number): Generator<string> {
  const file = openLog(path);
  if (!file) return;
  try {
    let length = CHUNK_BYTES;
    for (let stop = Math.min(end, file.statSync().size); stop > 0;) {
      const start = Math.max(0, stop - length);
      const bytes = readRange(file, start, stop - start);
      // What comes before the first line feed may be the rest of an earlier line.
      const cut = start === 0 ? 0 : bytes.indexOf(LINE_FEED);
      if (cut === -1 && length < MAX_LINE_BYTES) {
        length *= 2;
        continue;
      }
      if (cut !== -1) yield* linesIn(bytes.subarray(cut)).reverse();
      stop = start + Math.max(0, cut);
      length = CHUNK_BYTES;
    }
  } finally {
    file.close();
  }
}

/** Follows a log by its name, also when it is rotated. One that is created, truncated or replaced is read from its start. */
export class LogFollower {
  readonly #path: string;
  #offset = 0;
  #fingerprint: Uint8Array = new Uint8Array();

  constructor(path: string) {
    this.#path = path;
  }

  /** Skips the whole lines that are there now, and gives the offset at which following begins. */
  skipToEnd(): number {
    withFile(this.#path, (file, size) => {
      const start = Math.max(0, size - MAX_LINE_BYTES);
      this.#moveTo(file, start + readRange(file, start, size - start).lastIndexOf(LINE_FEED) + 1);
    });
    return this.#offset;
  }

  /** The next whole lines. It gives a long backlog in parts, so call it until it gives none. */
  take(): string[] {
    const lines = this.#continueIn(this.#path);
    if (lines || this.#offset === 0) return lines ?? [];
    const rotated = this.#continueIn(rotatedPath(this.#path));
    if (rotated?.length) return rotated;
    [this.#offset, this.#fingerprint] = [0, new Uint8Array()];
    return this.take();
  }

  /** Every record that is new. Torn lines are skipped, and an unended one is left for the next call. */
  takeRecords(): JsonObject[] {
    const parts: JsonObject[][] = [];
    for (let lines = this.take(); lines.length > 0; lines = this.take()) parts.push(recordsIn(lines));
    return parts.flat();
  }

  /** Gives `undefined` if that is not the file that was being read. */
  #continueIn(path: string): string[] | undefined {
    return withFile(path, (file) => {
      if (!sameBytes(this.#fingerprint, this.#bytesBefore(file))) return undefined;
      for (;;) {
        const length = Math.max(0, Math.min(file.statSync().size - this.#offset, MAX_LINE_BYTES));
        const bytes = readRange(file, this.#offset, length);
        const whole = bytes.lastIndexOf(LINE_FEED) + 1;
        const isOverlong = whole === 0 && bytes.length === MAX_LINE_BYTES;
        this.#moveTo(file, this.#offset + (isOverlong ? bytes.length : whole));
        if (!isOverlong) return linesIn(bytes.subarray(0, whole));
      }
    });
  }

  #moveTo(file: Deno.FsFile, offset: number): void {
    this.#offset = offset;
    this.#fingerprint = this.#bytesBefore(file);
  }

  #bytesBefore(file: Deno.FsFile): Uint8Array {
    const length = Math.min(this.#offset, FINGERPRINT_BYTES);
    return readRange(file, this.#offset - length, length);
  }
}

function openLog(path: string): Deno.FsFile | undefined {
  // Opening a pipe would never return.
  if (statIfPresent(path)?.isFile === false) throw new Error(`${path} is not a plain file. Move it away.`);
  return unlessMissing(() => Deno.openSync(path));
}

function withFile<T>(path: string, read: (file: Deno.FsFile, size: number) => T): T | undefined {
  const file = openLog(path);
  try {
    return file && read(file, file.statSync().size);
  } finally {
    file?.close();
  }
}

/** Trimming also drops a byte order mark. */
function linesIn(bytes: Uint8Array): string[] {
  return decoder.decode(bytes).split(/[\r\n]/).map((line) => line.trim()).filter(Boolean);
}

function recordsIn(lines: string[]): JsonObject[] {
  return lines.map(tryParseJson).filter(isObject);
}
