import { join } from "node:path";
import { isMissing, ToolError } from "../../shared/errors.ts";
import { statIfPresent, unlessMissing } from "../../shared/storage/files.ts";
import { parseJsonFile } from "../../shared/storage/json_file.ts";
import { leadsInside, portablePath } from "../../shared/storage/paths.ts";
import { decodeText, withLineFeeds } from "../../shared/storage/text_file.ts";
import { type JsonObject, messageOf } from "../../shared/values.ts";
import { FORMAT } from "../model/entry.ts";
import type { StoreLocation } from "./location.ts";

/** Something wrong with one file. */
export interface Problem {
  /** Relative to the project root. */
  path: string;
  code: string;
  message: string;
}

/** A file in the state folder as people should see it named. */
export function shownPath(location: StoreLocation, file: string): string {
  return portablePath(location.root, join(location.folder, file));
}

export function stampOf({ size, mtime, ino }: Deno.FileInfo): string {
  return `${size}/${mtime?.getTime()}/${ino}`;
}

/**
 * Looks at a file or folder of the store, or gives `undefined` if there is none.
 *
 * @throws {ToolError} `PATH_OUTSIDE` for a link that leaves the state folder.
 */
export function statInside(location: StoreLocation, file: string): Deno.FileInfo | undefined {
  const path = `${location.folder}/${file}`;
  const info = unlessMissing(() => Deno.lstatSync(path));
  if (!info?.isSymlink) return info;
  if (leadsInside(location.folder, file)) return statIfPresent(path);
  const shown = shownPath(location, file);
  const message = `${shown} is a link that leads outside the state folder. Put the real thing in its place.`;
  throw new ToolError("validation", "PATH_OUTSIDE", message, { path: shown });
}

/** @throws {ToolError} naming the file, if it is broken, conflicted or of a newer format. */
export function parseStored(location: StoreLocation, file: string, bytes: Uint8Array): JsonObject {
  return parseJsonFile(withLineFeeds(decodeText(bytes)), shownPath(location, file), { newestFormat: FORMAT });
}

export function readRecord(location: StoreLocation, file: string): JsonObject {
  return parseStored(location, file, Deno.readFileSync(join(location.folder, file)));
}

/** An error from reading `file` as a problem to report, or `undefined` if the file has only just gone. */
export function problemFrom(error: unknown, location: StoreLocation, file: string): Problem | undefined {
  if (isMissing(error)) return undefined;
  const path = shownPath(location, file);
  if (error instanceof ToolError) return { path, code: error.code, message: error.message };
  return { path, code: "FILE_UNREADABLE", message: `${path} cannot be read (${messageOf(error)}). Check its access.` };
}
