// Replaces the state file without losing what a hook, which takes no lock, writes to it meanwhile.
import { canReplaceOpenFiles } from "../shared/platform.ts";
import { appendDurably, writeAtomically } from "../shared/storage/atomic_write.ts";
import { fileHolds, readRange, sameBytes } from "../shared/storage/files.ts";

export interface Replacement {
  /** What the edit was based on. */
  before: Uint8Array;
  after: Uint8Array;
  /** Goes ahead if the file has only grown, for a hook that appends faster than the edit can be redone. */
  carryAppends: boolean;
}

/** Returns false, having changed nothing, if the file no longer holds `before`. */
export function replaceFile(path: string, { before, after, carryAppends }: Replacement): boolean {
  const old = canReplaceOpenFiles() ? Deno.openSync(path) : undefined;
  try {
    const stillWanted = (): boolean => fileHolds(path, before, { orMore: carryAppends && old !== undefined });
    if (!writeAtomically(path, after, { temporary: `${path}.tmp`, stillWanted })) return false;
    if (old) rescueAppends(old, before, path);
    return true;
  } finally {
    old?.close();
  }
}

/** An append that came between the last check and the rename is in the replaced file, which we still have open. */
function rescueAppends(old: Deno.FsFile, before: Uint8Array, path: string): void {
  const { size } = old.statSync();
  if (size <= before.length) return;
  const bytes = readRange(old, 0, size);
  if (sameBytes(bytes.subarray(0, before.length), before)) appendDurably(path, bytes.subarray(before.length));
}
