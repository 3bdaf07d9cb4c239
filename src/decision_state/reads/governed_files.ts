import { ToolError } from "../../shared/errors.ts";
import { globMatcher, looksLikeGlob } from "../../shared/glob.ts";
import { comparableName } from "../../shared/platform.ts";
import { quote } from "../../shared/values.ts";
import { type Entry, newestFirst } from "../model/entry.ts";
import type { StoreLocation } from "../store/location.ts";
import type { View } from "../store/view.ts";
import { projectPath } from "../store/project_paths.ts";
import type { FileSnapshot } from "../model/snapshots.ts";
import { evidenceOf, isLive } from "../rules/links.ts";
import { snapshotsFor } from "./staleness.ts";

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
export async function governingDecisions(view: View, files: readonly string[]): Promise<Entry[]> {
  const { catalog, location } = view;
  const given = governedPaths(location, files);
  if (given.length === 0) return [];
  const paths = given.map(bare);
  const known = new Map<string, number>();
  const exactness = (pattern: string): number => {
    const value = known.get(pattern) ?? exactnessOf(bare(pattern), paths);
    known.set(pattern, value);
    return value;
  };
  const found: { entry: Entry; fit: number; live: number }[] = [];
  for (const entry of catalog.ofType("decision").filter(({ governs }) => governs)) {
    const patterns = [...entry.governs ?? [], ...await movedHere(view, entry, given)];
    const fit = Math.max(...patterns.map(exactness));
    if (fit > 0) found.push({ entry, fit, live: Number(isLive(catalog, entry)) });
  }
  return found
    .sort((left, right) => right.live - left.live || right.fit - left.fit || newestFirst(left.entry, right.entry))
    .map(({ entry }) => entry);
}

/** Those of `paths` to which a governed file has moved. The project is searched only once a path's content fits. */
async function movedHere(view: View, entry: Entry, paths: readonly string[]): Promise<string[]> {
  const moved: string[] = [];
  for (const snapshot of governedSnapshots(view, entry).filter(({ path }) => !view.files.exists(path))) {
    for (const path of paths) {
      if (await view.files.matches(path, snapshot) && await movedTo(view, entry, snapshot.path) === path) {
        moved.push(path);
      }
    }
  }
  return moved;
}

/** Where a governed file is now, if it has moved. */
export async function movedTo(view: View, entry: Entry, file: string): Promise<string | undefined> {
  for (const snapshot of governedSnapshots(view, entry).filter(({ path }) => path === file)) {
    const status = await view.files.statusOf(snapshot);
    if (status.is === "moved") return status.to;
  }
  return undefined;
}

/** What the decision and its evidence recorded about the single files that it governs. */
function governedSnapshots({ catalog }: View, entry: Entry): FileSnapshot[] {
  const cited = evidenceOf(catalog, entry).flatMap((evidence) => snapshotsFor(entry, evidence));
  return [...entry.snapshots ?? [], ...cited].filter(({ path }) => entry.governs?.includes(path));
}

/** Hashes the single files among `paths`, so that they can be followed when they move. */
export async function hashFiles({ files }: View, paths: readonly string[]): Promise<FileSnapshot[]> {
  const snapshots: FileSnapshot[] = [];
  for (const path of paths) {
    const file = await files.read(path);
    if (file.kind === "file" && file.bytes.length > 0) snapshots.push({ path, sha256: file.sha256 });
  }
  return snapshots;
}

/** Whether a path, folder or glob covers anything in the project. */
export function matchesAnyFile({ files }: View, pattern: string): boolean {
  return files.exists(pattern) || (looksLikeGlob(pattern) && files.paths().map(bare).some(coveredBy(bare(pattern))));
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
