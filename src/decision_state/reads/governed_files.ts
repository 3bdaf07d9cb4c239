import { ToolError } from "../../shared/errors.ts";
import { globMatcher, looksLikeGlob } from "../../shared/glob.ts";
import { comparableName } from "../../shared/platform.ts";
import { quote } from "../../shared/values.ts";
import { type Entry, newestFirst } from "../model/entry.ts";
import type { StoreLocation } from "../store/location.ts";
import type { View } from "../store/view.ts";
import { projectPath } from "../store/project_paths.ts";
import { isLive } from "../rules/links.ts";

/** Paths, folders and globs as they are stored. @throws {ToolError} `PATH_OUTSIDE` */
export function governedPaths(location: StoreLocation, files: readonly string[]): string[] {
  const paths = files.map((file) => {
    const path = projectPath(location, file);
    if (path !== undefined) return /[\\/]$/.test(file) ? `${path}/` : path;
    const message = `The path ${quote(file)} leads outside the project, ${location.root}. ` +
      "Give files relative to that folder.";
    throw new ToolError("validation", "PATH_OUTSIDE", message, { path: file.slice(0, 500), root: location.root });
  });
  return [...new Set(paths)];
}

/** The decisions that govern any of `files`: live ones first, then the more exact, then the newer. */
export function governingDecisions({ catalog, location }: View, files: readonly string[]): Entry[] {
  const paths = governedPaths(location, files).map(bare);
  if (paths.length === 0) return [];
  const known = new Map<string, number>();
  const exactness = (pattern: string): number => {
    const value = known.get(pattern) ?? exactnessOf(bare(pattern), paths);
    known.set(pattern, value);
    return value;
  };
  return catalog.ofType("decision")
    .flatMap((entry) => {
      const fit = entry.governs?.reduce((best, pattern) => Math.max(best, exactness(pattern)), 0);
      return fit ? { entry, fit, live: Number(isLive(catalog, entry)) } : [];
    })
    .sort((left, right) => right.live - left.live || right.fit - left.fit || newestFirst(left.entry, right.entry))
    .map(({ entry }) => entry);
}

function bare(path: string): string {
  return comparableName(path).replaceAll("\\", "/").replace(/^\.\/(?=.)|\/$/g, "");
}

/** Zero if `pattern` covers none of `paths`; otherwise higher the more of the path it spells out. */
function exactnessOf(pattern: string, paths: readonly string[]): number {
  const under = (path: string, folder: string): boolean => folder === "." || `${path}/`.startsWith(`${folder}/`);
  // Brackets and parentheses are common in real paths, so the plain reading comes first.
  if (paths.some((path) => under(path, pattern) || under(pattern, path))) return pattern.length + 1;
  if (!looksLikeGlob(pattern) || !paths.some(coveredBy(pattern))) return 0;
  return pattern.replace(/[*?]/g, "").length + 1;
}

/** As in .gitignore, a glob without a slash holds in every folder, and one that names a folder covers all in it. */
function coveredBy(glob: string): (path: string) => boolean {
  const anchored = (glob.includes("/") ? glob : `**/${glob}`).replace(/[()]/g, "\\$&");
  const coversFolders = !anchored.endsWith("*");
  return globMatcher(coversFolders ? [anchored, `${anchored}/**`] : [anchored]);
}
