import { dirname, join } from "node:path";
import { isMissing } from "../errors.ts";
import { disk } from "./disk.ts";
import { listFolder, statIfPresent, unlessMissing } from "./files.ts";
import { confirmDurable, ensureFolder, refuseUnexpanded, removeIfPresent } from "./folders.ts";
import { explainWriteError } from "./write_errors.ts";

export type Content = string | Uint8Array;

export interface AtomicWriteOptions {
  /**
   * Where to prepare the content, on the target's file system. Under a lock, give a fixed name: the next write then
   * clears what a killed process left. The default is a fresh name beside the target.
   */
  temporary?: string;
  /** For one of many writes to a folder, after which the caller calls `settleFolder` once. */
  oneOfMany?: boolean;
  /** Permission bits for a new file. An existing file keeps its own. */
  mode?: number;
  /** Asked just before the rename. Answering false abandons the write. */
  stillWanted?: () => boolean;
}

interface NewFileOptions {
  mode?: number;
  sync?: boolean;
}

const FRESH_TEMPORARY = /\.throughline-[0-9a-f]{8}\.tmp$/;

/**
 * Replaces a file so that it is wholly old or wholly new after a crash, and durable on return.
 * A symbolic link is written through, and missing folders are created.
 *
 * @returns false if `stillWanted` abandoned the write.
 * @throws {ToolError} `WRITE_FAILED`, with the old file whole, or `WRITE_NOT_DURABLE`, with the new one in place.
 */
export function writeAtomically(path: string, content: Content, options: AtomicWriteOptions = {}): boolean {
  let target = path;
  let temporary: string | undefined;
  let isStaged = false;
  try {
    const entry = unlessMissing(() => Deno.lstatSync(path));
    if (entry?.isSymlink) target = unlessMissing(() => Deno.realPathSync(path)) ?? path;
    temporary = options.temporary ?? `${target}.throughline-${crypto.randomUUID().slice(0, 8)}.tmp`;
    if (entry?.isFile) fillTemporary(temporary, content, permissionsOf(entry));
    else stageFile(temporary, target, content, options.mode);
    isStaged = true;
    if (options.stillWanted?.() === false) {
      discard(temporary);
      return false;
    }
    disk.rename(temporary, target);
  } catch (error) {
    if (temporary !== undefined) discard(temporary);
    // Another writer, having finished, took our temporary file for a leftover.
    if (isStaged && options.temporary === undefined && isMissing(error)) return writeAtomically(path, content, options);
    throw explainWriteError(error, path);
  }
  if (options.temporary === undefined && !options.oneOfMany) discardLeftovers(dirname(target));
  confirmDurable(dirname(target), path);
  return true;
}

/**
 * Finishes what a killed writer may have left in a folder. Call it before answering that there was nothing to write:
 * the file that is already right may not be durable yet.
 *
 * @throws {ToolError} `WRITE_NOT_DURABLE`
 */
export function settleFolder(folder: string): void {
  discardLeftovers(folder);
  confirmDurable(folder);
}

function discardLeftovers(folder: string): void {
  try {
    for (const { name } of listFolder(folder)) if (FRESH_TEMPORARY.test(name)) discard(join(folder, name));
  } catch {
    // A folder may be writable and yet not be listed.
  }
}

/** Writes and syncs `temporary` with the permission bits of `target`, ready to be renamed over it. */
export function stageFile(temporary: string, target: string, content: Content, mode?: number): void {
  const existing = statIfPresent(target);
  if (!existing) {
    refuseUnexpanded(target);
    ensureFolder(dirname(target));
  }
  fillTemporary(temporary, content, existing ? permissionsOf(existing) : mode);
}

function permissionsOf({ mode }: Deno.FileInfo): number | undefined {
  return mode === null ? undefined : mode & 0o7777;
}

function fillTemporary(temporary: string, content: Content, mode?: number): void {
  try {
    fillNewFile(temporary, content, { mode });
  } catch (error) {
    if (!(error instanceof Deno.errors.AlreadyExists)) throw error;
    // Removed, never opened: what was left under that name might be a link to somewhere else.
    removeIfPresent(temporary);
    fillNewFile(temporary, content, { mode });
  }
}

/**
 * Creates a file that must not exist yet. Not atomic, but a failed attempt leaves nothing behind.
 *
 * @throws {Deno.errors.AlreadyExists}
 * @throws {ToolError} `WRITE_FAILED`
 */
export function createFile(path: string, content: Content, options: NewFileOptions = {}): void {
  try {
    fillNewFile(path, content, options);
  } catch (error) {
    throw error instanceof Deno.errors.AlreadyExists ? error : explainWriteError(error, path);
  }
}

function fillNewFile(path: string, content: Content, { mode, sync = true }: NewFileOptions): void {
  const file = disk.create(path, mode);
  try {
    try {
      file.write(typeof content === "string" ? new TextEncoder().encode(content) : content);
      if (sync) file.sync();
    } finally {
      file.close();
    }
  } catch (error) {
    discard(path);
    throw error;
  }
}

/** Adds bytes to the end of a file and syncs it. @throws {ToolError} `WRITE_FAILED` */
export function appendDurably(path: string, bytes: Uint8Array): void {
  try {
    const file = disk.append(path);
    try {
      file.write(bytes);
      file.sync();
    } finally {
      file.close();
    }
  } catch (error) {
    throw explainWriteError(error, path);
  }
}

/** Removes a file whose survival does no harm, where a failure to remove it must not hide another outcome. */
export function discard(path: string, options?: { recursive: boolean }): void {
  try {
    disk.remove(path, options);
  } catch {
    // The next write clears it.
  }
}
