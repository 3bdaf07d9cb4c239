// What a path is, by its name.
import { globMatcher, looksLikeGlob } from "../../shared/glob.ts";

const TEST_FILE =
  /(^|\/)(tests?|__tests__|__snapshots__|testdata)\/|[._](test|spec)\.\w+$|(^|\/)test([_-][^/]*|s?)\.(py|[cm]?[jt]s|sh|rb)$/;

const MANIFEST = new RegExp(
  "(^|/)(package(-lock)?\\.json|npm-shrinkwrap\\.json|yarn\\.lock|pnpm-lock\\.yaml|bun\\.lockb?|deno\\.(jsonc?|lock)|" +
    "requirements[^/]*\\.(txt|in)|pyproject\\.toml|setup\\.(py|cfg)|Pipfile(\\.lock)?|(poetry|uv|pdm)\\.lock|" +
    "Cargo\\.(toml|lock)|go\\.(mod|sum)|Gemfile(\\.lock)?|composer\\.(json|lock)|pom\\.xml|build\\.gradle(\\.kts)?|" +
    "mix\\.(exs|lock)|[^/]+\\.csproj|Package\\.(swift|resolved)|pubspec\\.(yaml|lock))$",
);

export function looksLikeTest(path: string): boolean {
  return TEST_FILE.test(path);
}

export function isCode(path: string): boolean {
  return /\.([cm]?[jt]sx?|py|sh|rb|go|rs|php|java|c|h)$/.test(path);
}

export function isDependencyManifest(path: string): boolean {
  return MANIFEST.test(path);
}

/** Each pattern is a file, a folder or a glob. A name such as `[id].test.js` matches itself. */
export function matcher(patterns: readonly string[]): (path: string) => boolean {
  const matchesGlob = globMatcher(patterns.filter(looksLikeGlob));
  return (path) => patterns.some((pattern) => path === pattern || path.startsWith(`${pattern}/`)) || matchesGlob(path);
}
