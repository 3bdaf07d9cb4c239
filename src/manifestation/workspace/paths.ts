// What a path in a repository is, by its name. Paths are relative to the root, with forward slashes.
import { globMatcher, looksLikeGlob } from "../../shared/glob.ts";
import { comparableName } from "../../shared/platform.ts";

const STATE_FOLDERS: readonly string[] = [".manifestation", ".claude-state", ".design"];

const MANIFEST = new RegExp(
  "(^|/)(package(-lock)?\\.json|npm-shrinkwrap\\.json|yarn\\.lock|pnpm-(lock|workspace)\\.yaml|bun\\.lockb?|" +
    "deno\\.(jsonc?|lock)|requirements([^/]*|/[^/]+)\\.(txt|in)|pyproject\\.toml|setup\\.(py|cfg)|Pipfile(\\.lock)?|" +
    "(poetry|uv|pdm)\\.lock|Cargo\\.(toml|lock)|go\\.(mod|sum|work)|Gemfile(\\.lock)?|composer\\.(json|lock)|pom\\.xml|" +
    "build\\.gradle(\\.kts)?|mix\\.(exs|lock)|[^/]+\\.csproj|Package\\.(swift|resolved)|pubspec\\.(yaml|lock))$",
);

const CACHE_FOLDERS = [
  ...["__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".tox", ".gradle"],
  ...[".cache", ".vite", ".vite-temp", ".vitest", ".turbo", ".next", ".nyc_output", ".parcel-cache"],
];
const CACHE_FILE = /(\.(pyc|tsbuildinfo)|(^|\/)\.(coverage(\.[^/]*)?|eslintcache|DS_Store))$/;

/** Top-level folders that hold only build output, unless the repository tracks a file in them. */
export const OUTPUT_FOLDERS: readonly string[] = ["target", "dist", "build", "coverage"];

/** Whether a path lies in a folder that one of our servers writes, at the root or in `subfolder`. */
export function isStatePath(path: string, subfolder: string = ""): boolean {
  const folders = STATE_FOLDERS.flatMap((name) => subfolder ? [name, `${subfolder}/${name}`] : [name]);
  return folders.some((folder) => isUnder(comparableName(folder), comparableName(path)));
}

/** Whether a file declares or locks a project's dependencies. */
export function isDependencyManifest(path: string): boolean {
  return MANIFEST.test(path);
}

/** Whether a file is one that runners and linters write by themselves. */
export function isCache(path: string): boolean {
  return CACHE_FILE.test(path) || path.split("/").slice(0, -1).some((folder) => CACHE_FOLDERS.includes(folder));
}

/** Whether `path` is `folder` or lies in it. */
export function isUnder(folder: string, path: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}

/**
 * Each pattern is a file, a folder or a glob. A name such as `[id].test.js` matches itself.
 *
 * @example
 * ```ts
 * pathMatcher(["tests", "*.snap"])("tests/a.py"); // true
 * ```
 */
export function pathMatcher(patterns: readonly string[]): (path: string) => boolean {
  const matchesGlob = globMatcher(patterns.filter(looksLikeGlob));
  return (path) => patterns.some((pattern) => isUnder(pattern, path)) || matchesGlob(path);
}

export function nulSeparated(items: readonly string[]): string {
  return items.map((item) => `${item}\0`).join("");
}
