import { dirname } from "node:path";
import { brokenFile } from "../../shared/errors.ts";
import { discard, writeAtomically } from "../../shared/storage/atomic_write.ts";
import { listFolder, readBytesIfPresent } from "../../shared/storage/files.ts";
import { removeDurably } from "../../shared/storage/folders.ts";
import { isWithin } from "../../shared/storage/paths.ts";

/** A file's text with its byte order mark and line endings. @throws {ToolError} unless it can be written back the same. */
export function readExactly(path: string): string | undefined {
  const bytes = readBytesIfPresent(path);
  try {
    return bytes && new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw brokenFile(path, "is not UTF-8 text");
  }
}

export function writeOrRemove(path: string, text: string | undefined): void {
  if (text === undefined) removeDurably(path);
  else writeAtomically(path, text);
}

/** Removes `folder` and those above it, up to and including `top`, for as long as they are empty. */
export function removeEmptyFolders(folder: string, top: string): void {
  for (let at = folder; isWithin(top, at) && listFolder(at).length === 0; at = dirname(at)) {
    // A link to a folder would be removed whatever lies behind it.
    if (Deno.lstatSync(at).isSymlink) return;
    discard(at);
  }
}
