import { dirname } from "node:path";
import { brokenFile } from "../../shared/errors.ts";
import { nodeAt, withoutValue, withValue, withValueReplaced } from "../../shared/json_edits.ts";
import { discard, writeAtomically } from "../../shared/storage/atomic_write.ts";
import { isLink, listFolder, readBytesIfPresent, statIfPresent } from "../../shared/storage/files.ts";
import { removeDurably } from "../../shared/storage/folders.ts";
import { isWithin } from "../../shared/storage/paths.ts";
import { withLineFeeds } from "../../shared/storage/text_file.ts";
import { asObject, isObject, type JsonObject, sameValue } from "../../shared/values.ts";
import type { Config } from "../clients/client.ts";
import { withoutTable, withTable } from "./toml_edits.ts";

/** Gives a file's new text. On either side, `undefined` means that there is no file. */
export type Edit = (text: string | undefined) => string | undefined;

/** A file's text with its byte order mark and line endings. @throws {ToolError} unless it can be written back the same. */
export function readExactly(path: string): string | undefined {
  const bytes = readBytesIfPresent(path);
  try {
    return bytes && new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw brokenFile(path, "is not UTF-8 text");
  }
}

/** An atomic write would replace either without complaint. @throws {ToolError} for a read-only file or a broken link. */
export function refuseProtected(path: string): void {
  const info = statIfPresent(path);
  if (!info && isLink(path)) throw brokenFile(path, "is a link to a missing file");
  if (((info?.mode ?? 0o200) & 0o222) === 0) throw brokenFile(path, "is read-only", "Make it writable, then try again");
}

/** Makes the edit in memory, so that a dry run fails where a real one would, and gives the function that saves it. */
export function planEdit(config: Config, kind: "servers" | "hooks", edit: Edit): () => void {
  const [file = "", newFile] = [config[kind], config.client.newFile?.[kind]];
  const original = readExactly(file);
  const edited = edit(original ?? newFile);
  const holdsNothing = edited === undefined || withLineFeeds(edited) === newFile;
  // Deleting a link would leave setup's entries in the file behind it.
  if (holdsNothing && !isLink(file)) return () => removeWithEmptyFolders([file], config.folder);
  const text = edited ?? (file.endsWith(".toml") ? "" : "{}\n");
  // A client may keep its keys in the file.
  const mode = config.scope === "project" ? undefined : 0o600;
  return () => {
    // A running Claude Code often rewrites its file.
    if (writeAtomically(file, text, { mode, stillWanted: () => readExactly(file) === original })) return;
    throw new Error("Another program changed it just now. Run setup again.");
  };
}

/** Sets a server's entry, or with `undefined` removes it. `current` is the entry that is there. */
export function entryEdit({ servers, serversAt }: Config, name: string, entry?: JsonObject, current?: unknown): Edit {
  const path = [...serversAt, name];
  if (servers.endsWith(".toml")) return (text) => entry ? withTable(text, path, entry) : withoutTable(text ?? "", path);
  return (text) => entry ? withChanges(text, path, entry, current) : withoutValue(text ?? "", path);
}

/** Writes only the values that differ, which keeps the comments between the others. */
function withChanges(text: string | undefined, path: string[], value: unknown, current: unknown): string {
  if (text === undefined || !nodeAt(text, path)) return withValue(text, path, value);
  if (!isObject(value)) return sameValue(value, current) ? text : withValueReplaced(text, path, value);
  return Object.entries(value)
    .reduce((edited, [key, inner]) => withChanges(edited, [...path, key], inner, asObject(current)[key]), text);
}

/** Removes files of one folder, then that folder and those above it for as long as they are empty, short of `top`. */
export function removeWithEmptyFolders(files: readonly [string, ...string[]], top: string): void {
  for (const file of files) removeDurably(file);
  for (let at = dirname(files[0]); at !== top && isWithin(top, at) && listFolder(at).length === 0; at = dirname(at)) {
    // A link to a folder would be removed whatever lies behind it.
    if (isLink(at)) return;
    discard(at);
  }
}
