import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import { isFolder } from "../../shared/try_fs.ts";
import { statIfPresent } from "../../shared/storage/files.ts";
import { ancestors, isWithin, projectAncestors } from "../../shared/storage/paths.ts";
import { findRepositoryRoot, otherWorktree } from "../../shared/storage/repository.ts";

const DEFAULT_FOLDER = ".claude-state";

export interface StoreLocation {
  /** The state folder, which need not exist yet. */
  folder: string;
  /** What stored paths are relative to. */
  root: string;
  /** Where the caller stands. */
  start: string;
  /** The folder as the user gave it, or the default. */
  setting: string;
}

/** Finds the state folder for a program started in `start`. `stateDir` wins over `DECISION_STATE_DIR`. */
export function locateStore(start: string, stateDir?: string): StoreLocation {
  const given = stateDir || Deno.env.get("DECISION_STATE_DIR");
  const repository = findRepositoryRoot(start);
  const folder = given
    ? resolve(start, given)
    : nearestStore(start, repository) ?? resolve(repository ?? start, DEFAULT_FOLDER);
  const root = repository ?? findRepositoryRoot(dirname(folder)) ?? dirname(folder);
  return { folder, root, start: resolve(start), setting: given || DEFAULT_FOLDER };
}

function nearestStore(start: string, repository: string | undefined): string | undefined {
  for (const folder of repository ? ancestors(start) : projectAncestors(start)) {
    if (statIfPresent(join(folder, DEFAULT_FOLDER))?.isDirectory) return join(folder, DEFAULT_FOLDER);
    if (folder === repository) break;
  }
  return undefined;
}

/** The store that a call about these paths means: that of another worktree, if one of them lies there. */
export function locateStoreFor(location: StoreLocation, paths: readonly string[]): StoreLocation {
  const { folder, root, start, setting } = location;
  const worktree = paths.map((path) => otherWorktree(root, resolve(start, path))).find(Boolean);
  if (!worktree) return location;
  const moved = (path: string): string => isWithin(root, path) ? join(worktree, relative(root, path)) : path;
  // One folder serves every worktree if the user named it by its absolute path, or if git does not carry it.
  const isShared = isAbsolute(setting) || (isFolder(folder) && !isFolder(moved(folder)));
  return { folder: isShared ? folder : moved(folder), root: worktree, start: moved(start), setting };
}

/** A file in the part of the state folder that git ignores; without a name, that part itself. */
export function localPath({ folder }: StoreLocation, name: string = ""): string {
  return join(folder, ".local", name);
}

export function eventLogPath(location: StoreLocation): string {
  return localPath(location, "events.jsonl");
}
