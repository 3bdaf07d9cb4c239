// Which paths are nobody's work.
import { comparableName } from "../../shared/platform.ts";

export const STATE_FOLDERS: readonly string[] = [".manifestation/", ".claude-state/", ".design/"];

const OUTPUT_FOLDERS = ["target", "dist", "build", "coverage", "node_modules"];

export const CACHE_FOLDERS: readonly string[] = [
  ...["__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".tox", ".gradle"],
  ...[".cache", ".vite", ".vite-temp", ".vitest", ".turbo", ".next", ".nyc_output", ".parcel-cache"],
];
const CACHE_FILE = /(\.(pyc|o|class|log|tsbuildinfo)|(^|\/)\.(coverage(\.[^/]*)?|eslintcache|DS_Store))$/;
const COMPILER_FOLDERS = ["target", "dist", "build", "out", "obj", "coverage", "htmlcov"];
const PACKAGE_FOLDERS = ["node_modules", "site-packages", "vendor"];

export function isStatePath(path: string): boolean {
  return STATE_FOLDERS.some((folder) => `${comparableName(path)}/`.startsWith(folder));
}

/** The top-level folders that hold only build output: no tracked file, and none that the task lists. */
export function outputFolders(tracked: readonly string[], listed: readonly string[]): string[] {
  const holds = (folder: string) => (path: string): boolean => path === folder || path.startsWith(`${folder}/`);
  return OUTPUT_FOLDERS.filter((folder) => !tracked.some(holds(folder)) && !listed.some(holds(folder)));
}

/** Whether an ignored path is something that tools write by themselves. A package's own `dist` is not. */
export function isCacheOrCompilerOutput(path: string): boolean {
  const folders = path.split("/").slice(0, -1);
  if (CACHE_FILE.test(path) || folders.some((folder) => CACHE_FOLDERS.includes(folder))) return true;
  const first = folders.find((folder) => COMPILER_FOLDERS.includes(folder) || PACKAGE_FOLDERS.includes(folder));
  return first !== undefined && COMPILER_FOLDERS.includes(first);
}

/** Whether `path` is one of `roots`, or lies under one of them that ends in a slash. */
export function isUnder(roots: ReadonlySet<string>, path: string): boolean {
  for (let at = path.indexOf("/"); at !== -1; at = path.indexOf("/", at + 1)) {
    if (roots.has(path.slice(0, at + 1))) return true;
  }
  return roots.has(path);
}
