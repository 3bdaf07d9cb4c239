import { join } from "node:path";
import { isMissing, ToolError } from "../../shared/errors.ts";
import { attempt } from "../../shared/try_fs.ts";
import { readBytesIfPresent, statIfPresent, unlessMissing } from "../../shared/storage/files.ts";
import { parseJsonFile } from "../../shared/storage/json_file.ts";
import { leadsInside, portablePath } from "../../shared/storage/paths.ts";
import { decodeText, readTextFile, withLineFeeds } from "../../shared/storage/text_file.ts";
import { type JsonObject, messageOf } from "../../shared/values.ts";
import { type Entry, FORMAT } from "../model/entry.ts";
import type { Catalog } from "../rules/catalog.ts";
import { salvageRecord } from "../rules/conflict_sides.ts";
import { revisionsOf } from "../rules/links.ts";
import { applyRevisions } from "../rules/revisions.ts";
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
  const path = join(location.folder, file);
  const info = unlessMissing(() => Deno.lstatSync(path));
  if (!info?.isSymlink) return info;
  if (leadsInside(location.folder, file)) return statIfPresent(path);
  const shown = shownPath(location, file);
  const message = `${shown} is a link that leads outside the state folder. Put the real thing in its place.`;
  throw new ToolError("validation", "PATH_OUTSIDE", message, { path: shown });
}

/** The bytes of a file in the store, if it is there. @throws {ToolError} `PATH_OUTSIDE` */
export function readStoredBytes(location: StoreLocation, file: string): Uint8Array | undefined {
  return statInside(location, file) && readBytesIfPresent(join(location.folder, file));
}

/** @throws {ToolError} naming the file, if it is broken, conflicted or of a newer format. */
export function parseStored(location: StoreLocation, file: string, bytes: Uint8Array): JsonObject {
  return parseJsonFile(withLineFeeds(decodeText(bytes)), shownPath(location, file), { newestFormat: FORMAT });
}

/**
 * A stored file's text exactly, with any byte order mark, for a write that changes only part of it.
 *
 * @throws {ToolError} `FILE_ENCODING`, since writing any other encoding back as UTF-8 would change the rest.
 */
export function editableText(location: StoreLocation, file: string, bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    const path = shownPath(location, file);
    throw new ToolError(
      "state_conflict",
      "FILE_ENCODING",
      `${path} is not UTF-8, so it was left alone. Save it as UTF-8.`,
      { path },
    );
  }
}

/** A record as its file has it. */
export function readRecord(location: StoreLocation, file: string): JsonObject {
  return parseStored(location, file, Deno.readFileSync(join(location.folder, file)));
}

/** What can be read of a record that `readRecord` refuses. */
export function readBrokenRecord(location: StoreLocation, file: string): JsonObject {
  return salvageRecord(attempt(() => readTextFile(join(location.folder, file))) ?? "");
}

/** The content of a decision's revisions. */
export function readRevisions(location: StoreLocation, catalog: Catalog, decisionId: string): JsonObject[] {
  return revisionsOf(catalog, decisionId)
    .flatMap(({ file, id }) => attempt(() => ({ ...readRecord(location, file), id })) ?? []);
}

/** A record as it stands today. */
export function readCurrent(location: StoreLocation, catalog: Catalog, { id, file, unreadable }: Entry): JsonObject {
  if (unreadable) return readBrokenRecord(location, file);
  return applyRevisions(attempt(() => readRecord(location, file)) ?? {}, readRevisions(location, catalog, id));
}

/** An error from reading `file` as a problem to report, or `undefined` if the file has only just gone. */
export function problemFrom(error: unknown, location: StoreLocation, file: string): Problem | undefined {
  if (isMissing(error)) return undefined;
  const path = shownPath(location, file);
  if (error instanceof ToolError) return { path, code: error.code, message: error.message };
  return { path, code: "FILE_UNREADABLE", message: `${path} cannot be read (${messageOf(error)}). Check its access.` };
}
