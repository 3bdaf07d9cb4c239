// The files, and the parts of files, that decide which tests run and how.
import { posix } from "node:path";
import { parse as parseJsonc } from "jsonc-parser";
import { asObject, canonicalJson, isObject, tryParseJson } from "../../shared/values.ts";

const WHOLE_FILE = new RegExp(
  "(^|/)(conftest\\.py|\\.?pytest\\.(ini|toml)|tox\\.ini|noxfile\\.py|(site|user)customize\\.py|[^/]+\\.pth|" +
    "(jest|vitest|ava|playwright|cypress)\\.(config|setup|workspace)\\.[^/]+|karma\\.conf\\.[^/]+|\\.mocharc[^/]*|" +
    "\\.taprc|\\.rspec|phpunit\\.xml[^/]*|\\.npmrc|node\\.config\\.json|bunfig\\.toml|\\.cargo/config(\\.toml)?|" +
    "nextest\\.toml)$|^(unittest|pytest)(\\.py$|/)",
);

const PACKAGE_MANAGER = /\b(npm|pnpm|yarn|bun)\b|\bnode --run\b/;

/** Gives the part of a file's text that configures the tests, in a form that can be compared. */
type Part = (text: string, commands: string) => unknown;

const PARTS: ReadonlyArray<[name: RegExp, label: string, part: Part]> = [
  [/^package\.json$/, "the test script or runner settings", packageScripts],
  [/^deno\.jsonc?$/, "the test task or settings", denoTasks],
  [
    /^(pyproject\.toml|setup\.cfg)$/,
    "the pytest settings",
    (text) => sections(text, /^[ \t]*\[[ "']*tool[ "']*[.:][ "']*pytest/),
  ],
  [
    /^Cargo\.toml$/,
    "the test settings",
    (text) => text.replace(/[ \t]/g, "").match(/^(harness|autotests|test)=false/gm),
  ],
  [/^vite\.config\./, "the test settings", (text) => text.match(/\btest\s*:[^]*/)?.[0].replace(/\s/g, "")],
  [/^(GNUm|M|m)akefile$/, "a recipe that the plan runs", makeRecipes],
];

/** Whether all of a file is runner configuration, or a script through which a command runs the tests. */
export function isRunnerConfig(path: string, commands: string): boolean {
  if (WHOLE_FILE.test(path)) return true;
  return /test|check|lint|\bci\b/i.test(posix.basename(path)) && /(\.(ba)?sh|(^|\/)[^./]+)$/.test(path) &&
    commands.split(/[\s;&|()"']+/).some((word) => posix.normalize(word) === path && /[./]/.test(word));
}

export function holdsRunnerConfig(path: string): boolean {
  return PARTS.some(([name]) => name.test(posix.basename(path)));
}

/** Names the part that differs between two versions of a file that `holdsRunnerConfig`. */
export function changedRunnerConfig(
  path: string,
  { before = "", after = "" }: { before?: string; after?: string },
  commands: string,
): string | undefined {
  const [, label, part] = PARTS.find(([name]) => name.test(posix.basename(path))) ?? [];
  // A first package.json brings a test script with it, which is harmless while no command runs one.
  if (
    !before && path.endsWith("package.json") && !PACKAGE_MANAGER.test(commands) &&
    !/"(jest|mocha|ava)"\s*:\s*\{/.test(after)
  ) {
    return undefined;
  }
  return canonicalJson(part?.(before, commands)) === canonicalJson(part?.(after, commands)) ? undefined : label;
}

function packageScripts(text: string, commands: string): unknown {
  const manifest = tryParseJson(text);
  const { scripts, jest, mocha, ava, tap } = isObject(manifest) ? manifest : Object.fromEntries([]);
  return [usedScripts(scripts, commands), jest, mocha, ava, tap];
}

function denoTasks(text: string, commands: string): unknown {
  const config: unknown = parseJsonc(text, [], { allowTrailingComma: true });
  const { tasks, test } = isObject(config) ? config : Object.fromEntries([]);
  return [usedScripts(tasks, commands), test];
}

/** The test script, the scripts that the commands run, and all that those run in turn. */
function usedScripts(scripts: unknown, commands: string): [string, unknown][] {
  const all = new Map(Object.entries(asObject(scripts)));
  const calledBy = (text: string): string[] =>
    [...text.matchAll(/\b(?:run|run-script|task|yarn|pnpm)\s+(?:-\S+\s+)*([\w:.-]+)/g)].map(([, name = ""]) => name);
  const used = new Set(["test", ...calledBy(commands)]);
  for (const name of used) {
    if (!all.has(name)) continue;
    for (const other of [`pre${name}`, `post${name}`, ...calledBy(JSON.stringify(all.get(name)))]) used.add(other);
  }
  return [...used].filter((name) => all.has(name)).sort().map((name) => [name, all.get(name)]);
}

function sections(text: string, heading: RegExp): string[][] {
  return text.split(/^(?=\[|[ \t]+\[+[\w .:-]+\]+[ \t]*$)/m).filter((section) => heading.test(section))
    .map((section) => tellingLines(section).map((line) => line.trimStart()));
}

/** Without blank lines, comment lines and trailing space. */
function tellingLines(text: string): string[] {
  return text.split("\n").map((line) => line.trimEnd()).filter((line) => !/^\s*(#|$)/.test(line));
}

function makeRecipes(text: string, commands: string): string[] {
  const targets = [...commands.matchAll(/\bmake((?: +[^\s;&|]+)+)/g)].flatMap(([, words = ""]) => words.split(" "));
  // A blank line or a comment does not end a recipe.
  return [...tellingLines(text).join("\n").matchAll(/^([\w.-]+) *:.*\n((?:\t.*\n?)*)/gm)].filter(([, name = ""]) =>
    targets.includes(name)
  )
    .map(([, , recipe = ""]) => recipe.trim());
}
