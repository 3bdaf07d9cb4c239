import { basename, dirname, join } from "node:path";
import { systemCode, ToolError } from "../errors.ts";
import { messageOf } from "../values.ts";
import { disk } from "./disk.ts";
import { statIfPresent, unlessMissing } from "./files.ts";
import { explainWriteError } from "./write_errors.ts";

/** Makes the names in a folder durable. */
export function syncFolder(path: string): void {
  try {
    disk.syncFolder(path);
  } catch (error) {
    // Some network and FUSE file systems cannot sync a folder, and offer nothing in its place.
    if (!["EINVAL", "ENOTSUP", "EOPNOTSUPP"].includes(systemCode(error) ?? "")) throw error;
  }
}

/**
 * Syncs a folder in which a change to `path` has already taken effect. A folder that is not there holds no change.
 *
 * @throws {ToolError} `WRITE_NOT_DURABLE`
 */
export function confirmDurable(folder: string, path: string = folder): void {
  try {
    unlessMissing(() => syncFolder(folder));
  } catch (error) {
    const message = `Wrote ${path}, but the disk did not confirm it (${messageOf(error)}). ` +
      "Check the disk, and read the file before repeating the change.";
    throw new ToolError("operation_failed", "WRITE_NOT_DURABLE", message, { path });
  }
}

/**
 * Refuses a path if creating it would make a file or folder named after a `${…}` that a client's settings left unexpanded.
 *
 * @throws {ToolError} `UNSAFE_STATE_FOLDER`
 */
export function refuseUnexpanded(path: string): void {
  if (!path.includes("${") || statIfPresent(path)) return;
  if (!basename(path).includes("${")) return refuseUnexpanded(dirname(path));
  const message = `Will not create ${path}: its name holds a variable that nothing expanded. Give the real path.`;
  throw new ToolError("validation", "UNSAFE_STATE_FOLDER", message, { path });
}

/** Creates a folder and any missing parents, durably. @throws {ToolError} `WRITE_FAILED` or `UNSAFE_STATE_FOLDER` */
export function ensureFolder(path: string): void {
  try {
    if (statIfPresent(path)?.isDirectory) return;
    refuseUnexpanded(path);
    if (dirname(path) !== path) ensureFolder(dirname(path));
    try {
      disk.makeFolder(path);
    } catch (error) {
      if (!statIfPresent(path)?.isDirectory) throw error;
    }
    syncFolder(dirname(path));
  } catch (error) {
    throw explainWriteError(error, path);
  }
}

/** Creates a folder that git ignores with all in it: the place for locks, caches and temporary files. */
export function ensureIgnoredFolder(path: string): void {
  const rule = join(path, ".gitignore");
  if (statIfPresent(rule)?.size) return;
  ensureFolder(path);
  try {
    // Appending needs neither a lock nor a temporary file, and a rule that is there twice does no harm.
    const file = disk.append(rule);
    try {
      file.write(new TextEncoder().encode("*\n"));
      file.sync();
    } finally {
      file.close();
    }
    syncFolder(path);
  } catch (error) {
    throw explainWriteError(error, rule);
  }
}

/** @throws {ToolError} `WRITE_FAILED` */
export function removeIfPresent(path: string, options?: { recursive: boolean }): void {
  try {
    unlessMissing(() => disk.remove(path, options));
  } catch (error) {
    throw explainWriteError(error, path);
  }
}

/** @throws {ToolError} `WRITE_FAILED` or `WRITE_NOT_DURABLE` */
export function removeDurably(path: string): void {
  removeIfPresent(path);
  confirmDurable(dirname(path), path);
}
