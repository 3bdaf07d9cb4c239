import { isAbsolute, join, resolve } from "node:path";
import { isPresent } from "../../shared/try_fs.ts";
import { isWithin, leadsInside, portablePath, realLocation } from "../../shared/storage/paths.ts";
import { otherWorktree } from "../../shared/storage/repository.ts";
import type { StoreLocation } from "./location.ts";

/**
 * A path as it is stored, relative to the project root, or `undefined` if it leads outside. A path in another
 * worktree of the repository is relative to that worktree.
 */
export function projectPath(location: StoreLocation, given: string): string | undefined {
  const path = given.trim().replaceAll("\\", "/");
  // A drive letter is absolute on every system, since the store travels between them.
  if (path.includes("\0") || /^~(\/|$)/.test(path) || (/^[a-z]:\//i.test(path) && !isAbsolute(path))) return undefined;
  const absolute = resolve(baseFor(location, path), path);
  const root = otherWorktree(location.root, absolute) ?? location.root;
  try {
    if (!leadsInside(root, absolute)) return undefined;
    if (isWithin(root, absolute)) return portablePath(root, absolute) || ".";
    return portablePath(realLocation(root), realLocation(absolute)) || ".";
  } catch {
    // The system cannot look the name up, as with a very long glob, so it is judged by its spelling.
    return isWithin(root, absolute) ? portablePath(root, absolute) : undefined;
  }
}

/**
 * A relative path starts from the caller's folder, such as a monorepo's package. But replies give paths from the
 * root, and callers pass them back, so the root wins where more of the path exists from there.
 */
function baseFor({ root, start }: StoreLocation, path: string): string {
  if (start === root || !isWithin(root, start)) return root;
  const names = path.split("/");
  if (names[0] === "." || names[0] === "..") return start;
  // A glob without a slash holds in every folder.
  if (names.length === 1 && /[*?]/.test(path)) return root;
  const existing = (base: string): number =>
    names.findLastIndex((_, at) => isPresent(join(base, ...names.slice(0, at + 1))));
  return existing(root) > existing(start) ? root : start;
}
