// @ts-types="@types/picomatch"
import picomatch from "picomatch/posix.js";

/** The time to fail a match grows with the power of the wildcards in one name, so a few more would hang a call. */
const MAX_WILDCARDS_IN_A_NAME = 5;

export function looksLikeGlob(pattern: string): boolean {
  return /[*?[{]/.test(pattern);
}

/** Matches paths with forward slashes, dot files included. A glob with too many wildcards matches nothing. */
export function globMatcher(globs: readonly string[]): (path: string) => boolean {
  const matchers = globs
    .filter((glob) => glob.split("/").every((name) => name.split(/\*+/).length - 1 <= MAX_WILDCARDS_IN_A_NAME))
    .map((glob) => picomatch(glob, { dot: true, nonegate: true }));
  return (path) => matchers.some((matches) => matches(path));
}
