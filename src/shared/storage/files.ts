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

export function isLink(path: string): boolean {
  return unlessMissing(() => Deno.lstatSync(path))?.isSymlink ?? false;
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

/** Whether a file holds exactly these bytes or, with `orMore`, starts with them. */
export function fileHolds(path: string, expected: Uint8Array, { orMore = false }: { orMore?: boolean } = {}): boolean {
  const bytes = readBytesIfPresent(path);
  return bytes !== undefined && sameBytes(orMore ? bytes.subarray(0, expected.length) : bytes, expected);
}

export function sameBytes(left: Uint8Array, right: Uint8Array): boolean {
  if (left.length !== right.length) return false;
  for (let at = 0; at < left.length; at++) if (left[at] !== right[at]) return false;
  return true;
}
