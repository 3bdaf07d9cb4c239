import { isAbsolute, resolve } from "node:path";
import { statIfPresent } from "../../shared/storage/files.ts";
import { isWithin, leadsInside, portablePath, realLocation } from "../../shared/storage/paths.ts";
import type { StoreLocation } from "./location.ts";

/**
 * A path as it is stored, relative to the project root, or `undefined` if it leads outside. A relative path starts
 * from the root, unless it exists only under the folder that the caller stands in.
 */
export function projectPath({ root, start }: StoreLocation, given: string): string | undefined {
  const path = given.trim().replaceAll("\\", "/");
  // A drive letter is absolute on every system, since the store travels between them.
  if (path.includes("\0") || /^~(\/|$)/.test(path) || (/^[a-z]:\//i.test(path) && !isAbsolute(path))) return undefined;
  try {
    const fromStart = start !== root && isWithin(root, start) && !statIfPresent(resolve(root, path)) &&
      statIfPresent(resolve(start, path));
    const absolute = resolve(fromStart ? start : root, path);
    if (!leadsInside(root, absolute)) return undefined;
    if (isWithin(root, absolute)) return portablePath(root, absolute) || ".";
    return portablePath(realLocation(root), realLocation(absolute)) || ".";
  } catch {
    // The system cannot look the name up, as with a very long glob, so it is judged by its spelling.
    return isWithin(root, resolve(root, path)) ? portablePath(root, resolve(root, path)) : undefined;
  }
}
