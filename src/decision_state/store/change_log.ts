// How a process learns of another's write at once, without looking at every record: the writer lists its files here.
import { discard } from "../../shared/storage/atomic_write.ts";
import { disk } from "../../shared/storage/disk.ts";
import { readRange, statIfPresent } from "../../shared/storage/files.ts";

const MAX_BYTES = 1 << 20;

/** Call it under the store's lock, after the commit. */
export function logChanges(path: string, files: readonly string[]): void {
  try {
    if ((statIfPresent(path)?.size ?? 0) > MAX_BYTES) discard(path);
    const log = disk.append(path);
    try {
      log.write(new TextEncoder().encode(files.map((file) => `${file}\n`).join("")));
    } finally {
      log.close();
    }
  } catch {
    // The write itself is durable, and the times of its folders give it away.
  }
}

export class ChangeLogReader {
  readonly #path: string;
  #identity: string | undefined;
  #offset = 0;

  constructor(path: string) {
    this.#path = path;
  }

  /** The files listed since the last call, or `undefined` if the log is new to us and anything may have changed. */
  takeNew(): string[] | undefined {
    const info = statIfPresent(this.#path);
    const size = info?.size ?? 0;
    const identity = info ? `${info.ino}/${info.birthtime?.getTime()}` : "";
    if (identity !== this.#identity || size < this.#offset) {
      this.#identity = identity;
      this.#offset = size;
      return undefined;
    }
    if (size === this.#offset) return [];
    try {
      return this.#readUpTo(size);
    } catch {
      return undefined;
    }
  }

  #readUpTo(size: number): string[] {
    const log = Deno.openSync(this.#path);
    try {
      const bytes = readRange(log, this.#offset, size - this.#offset);
      const wholeLines = bytes.subarray(0, bytes.lastIndexOf(0x0a) + 1);
      this.#offset += wholeLines.length;
      return new TextDecoder().decode(wholeLines).split("\n").filter(Boolean);
    } finally {
      log.close();
    }
  }
}
