import { isMissing } from "../errors.ts";

/** Runs a file operation, giving `undefined` where the file does not exist. */
export function unlessMissing<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

export function statIfPresent(path: string): Deno.FileInfo | undefined {
  return unlessMissing(() => Deno.statSync(path));
}

export function readBytesIfPresent(path: string): Uint8Array | undefined {
  return unlessMissing(() => Deno.readFileSync(path));
}

/** A folder's entries; none if it does not exist. */
export function listFolder(path: string): Deno.DirEntry[] {
  return unlessMissing(() => [...Deno.readDirSync(path)]) ?? [];
}

/** The bytes from `start` on, fewer than `length` only at the end of the file. */
export function readRange(file: Deno.FsFile, start: number, length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  file.seekSync(start, Deno.SeekMode.Start);
  let filled = 0;
  while (filled < length) {
    const count = file.readSync(bytes.subarray(filled));
    if (count === null) break;
    filled += count;
  }
  return bytes.subarray(0, filled);
}

let comparisonBuffer: Uint8Array | undefined;

/** Whether a file holds exactly these bytes or, with `orMore`, starts with them. Cheaper than reading it whole. */
export function fileHolds(path: string, expected: Uint8Array, { orMore = false }: { orMore?: boolean } = {}): boolean {
  const file = unlessMissing(() => Deno.openSync(path));
  if (!file) return false;
  const buffer = comparisonBuffer ??= new Uint8Array(128 * 1024);
  try {
    for (let at = 0;;) {
      const count = file.readSync(buffer);
      if (count === null) return at === expected.length;
      const part = expected.subarray(at, at + count);
      if (!sameBytes(buffer.subarray(0, part.length), part)) return false;
      if (part.length < count) return orMore;
      at += count;
    }
  } finally {
    file.close();
  }
}

export function sameBytes(left: Uint8Array, right: Uint8Array): boolean {
  if (left.length !== right.length) return false;
  // Four bytes a step where they are aligned: a state file may be megabytes long, and is compared on every write.
  const words = (left.byteOffset | right.byteOffset) % 4 === 0 ? Math.floor(left.length / 4) : 0;
  if (
    words > 0 &&
    !sameWords(
      new Int32Array(left.buffer, left.byteOffset, words),
      new Int32Array(right.buffer, right.byteOffset, words),
    )
  ) {
    return false;
  }
  for (let at = words * 4; at < left.length; at++) if (left[at] !== right[at]) return false;
  return true;
}

function sameWords(left: Int32Array, right: Int32Array): boolean {
  for (let at = 0; at < left.length; at++) if (left[at] !== right[at]) return false;
  return true;
}
