// Which tracked files decide what a set-up command installs. When one changes, the command must run again.
import { join, posix } from "node:path";
import { readTextFile } from "../../shared/storage/text_file.ts";
import { attempt } from "../../shared/try_fs.ts";
import { asObject, tryParseJson } from "../../shared/values.ts";
import { isDependencyManifest } from "./paths.ts";

const INSTALLER_SETTINGS = /(^|\/)(\.npmrc|\.yarnrc(\.yml)?|\.pnpmfile\.cjs|patches\/[^/]+\.patch|[^/]+\.prisma)$/;
const SCRIPT = /\.([cm]?[jt]s|py|sh|bash)$|^[^.]+$/;
const INSTALL_SCRIPTS = ["preinstall", "install", "postinstall", "prepare"];

/** Manifests, and every file or folder that is named by the command or by a script that it runs. */
export function setupInputTest(command: string, root: string, tracked: readonly string[]): (path: string) => boolean {
  const read = (path: string): string => attempt(() => readTextFile(join(root, path))) ?? "";
  const scripts = asObject(asObject(tryParseJson(read("package.json"))).scripts);
  const named = new Set(wordsIn(command));
  const usesScripts = ["npm", "pnpm", "yarn", "bun"].some((manager) => named.has(manager));
  const scriptNames = new Set(usesScripts ? [...INSTALL_SCRIPTS, ...named] : []);
  for (const name of scriptNames) {
    const script = scripts[name];
    for (const word of typeof script === "string" ? wordsIn(script) : []) {
      scriptNames.add(word);
      named.add(word);
    }
  }
  for (const path of tracked.filter((path) => named.has(path) && SCRIPT.test(path))) {
    for (const word of wordsIn(read(path))) named.add(word);
  }
  const isNamed = (path: string): boolean => path !== "." && (named.has(path) || isNamed(posix.dirname(path)));
  return (path) => isDependencyManifest(path) || INSTALLER_SETTINGS.test(path) || isNamed(path);
}

/** A path may follow a variable for the root, as in `$PWD/src`. */
function wordsIn(text: string): string[] {
  const words = text.replace(/\$\w+/g, " ").match(/[\w@:./-]+/g) ?? [];
  return words.map((word) => posix.normalize(word).replace(/^(\.{0,2}\/)+|\/$/g, ""));
}
