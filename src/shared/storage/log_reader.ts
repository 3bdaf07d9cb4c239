// Reads the lines of an append-only file from its end, or as they arrive, at a cost that its length does not affect.
import { LINE_FEED } from "../lines.ts";
import { readRange, sameBytes, statIfPresent, unlessMissing } from "./files.ts";

const CHUNK_BYTES = 32 * 1024;
/** No event is this long, so a longer line is damage, and is skipped instead of being held in memory. */
const MAX_LINE_BYTES = 1024 * 1024;
/** A file that still has these bytes before our place has only grown. */
const LANDMARK_BYTES = 256;

const decoder = new TextDecoder();

function withFile<T>(path: string, read: (file: Deno.FsFile, size: number) => T): T | undefined {
  const info = statIfPresent(path);
  // Opening a pipe would never return.
  if (info && !info.isFile) throw new Error(`${path} is not a plain file. Move it away.`);
  const file = unlessMissing(() => Deno.openSync(path));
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

/** The lines before byte `end`, last first, without blank ones. A last line with no ending counts. */
export function* readLinesBackward(path: string, end: number = Infinity): Generator<string> {
  let length = CHUNK_BYTES;
  for (let stop = Math.min(end, statIfPresent(path)?.size ?? 0); stop > 0;) {
    const start = Math.max(0, stop - length);
    const bytes = withFile(path, (file) => readRange(file, start, stop - start));
    if (!bytes) return;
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
}

/** Follows a file by its name. One that is created, truncated or replaced is read from its start. */
export class LogFollower {
  readonly #path: string;
  #offset = 0;
  #landmark: Uint8Array = new Uint8Array();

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
    const lines = withFile(this.#path, (file, size) => {
      if (!sameBytes(this.#landmark, this.#bytesBefore(file))) this.#moveTo(file, 0);
      const bytes = readRange(file, this.#offset, Math.max(0, Math.min(size - this.#offset, MAX_LINE_BYTES)));
      const whole = bytes.lastIndexOf(LINE_FEED) + 1;
      this.#moveTo(file, this.#offset + (whole === 0 && bytes.length === MAX_LINE_BYTES ? bytes.length : whole));
      return linesIn(bytes.subarray(0, whole));
    });
    if (!lines) [this.#offset, this.#landmark] = [0, new Uint8Array()];
    return lines ?? [];
  }

  #moveTo(file: Deno.FsFile, offset: number): void {
    this.#offset = offset;
    this.#landmark = this.#bytesBefore(file);
  }

  #bytesBefore(file: Deno.FsFile): Uint8Array {
    const length = Math.min(this.#offset, LANDMARK_BYTES);
    return readRange(file, this.#offset - length, length);
  }
}
