// The files and folders that a record's text names, which the imported decision then governs.
import { basename, dirname, join, resolve } from "node:path";
import { listFolder } from "../../shared/storage/files.ts";
import { ancestors, isWithin, leadsInside, portablePath } from "../../shared/storage/paths.ts";
import { isFolder, realPath } from "../../shared/try_fs.ts";

const MAX_PATHS = 30;
/** A record that names a larger folder is rarely about each file in it. */
const MAX_FILES_IN_FOLDER = 200;
const URL = /\b[a-z][a-z+]{1,10}:\/\/\S+/gi;
const WORD = /`([^`\n]{1,200})`|[\p{L}\p{N}_./\\@*-]{3,200}/gu;
/** Folders and files that most projects have, and that a record mentions in passing. */
const COMMON_FOLDER =
  /^(src|source|lib|libs|app|apps|packages|pkg|internal|cmd|modules|services|main|java|kotlin|scala|resources|tests?|spec|docs?|scripts|tools|bin|build|dist|out|target|vendor|public|static|assets|examples|tmp|\.github)$/i;
const COMMON_FILE =
  /^(readme|changelog|contributing|licen[cs]e|agents|claude)\b|^(package(-lock)?\.json|go\.(mod|sum)|cargo\.(toml|lock)|pom\.xml|(build|settings)\.gradle(\.kts)?|pyproject\.toml|setup\.(py|cfg)|requirements\.txt|\.gitignore|\.env)$/i;
const NEVER_GOVERNED = /(^|\/)(\.git|node_modules|\.claude-state)(\/|$)|\.(png|jpe?g|gif|svg)$/i;

/**
 * The paths in `text` that exist and are specific, as they are stored. A path is tried from the record's folder and from
 * each one above it, so that a package's records may name its files. Other records, in `folder`, are not governed.
 */
export function namedPaths(text: string, root: string, file: string, folder: string): string[] {
  const bases = [...new Set([...ancestors(dirname(file))].filter((base) => isWithin(root, base)).concat(root))];
  const paths = [...wordsIn(text)].flatMap((word) => {
    const [, stem = word, glob = ""] = /^([^*]*\/)(.*\*.*)$/.exec(word) ?? [];
    const path = bases.map((base) => join(base, stem)).find((path) => realPath(path) && leadsInside(root, path));
    if (!path || isWithin(path, file) || (isWithin(folder, path) && /\.(md|adoc|asciidoc|rst)$/i.test(path))) return [];
    const stored = portablePath(root, resolve(path));
    if (stored === "" || NEVER_GOVERNED.test(stored)) return [];
    if (!isFolder(path)) return COMMON_FILE.test(word.replace(/^[./]*\//, "")) ? [] : stored;
    const isSpecific = word.includes("/") && !COMMON_FOLDER.test(basename(path)) && isSmall(path);
    return isSpecific ? `${stored}/${glob}` : [];
  });
  return [...new Set(paths)].slice(0, MAX_PATHS);
}

/** The words that have the shape of a path, without a line number or the full stop after them. */
function wordsIn(text: string): Set<string> {
  const words = [...text.replace(URL, " ").matchAll(WORD)].flatMap(([found, code]) =>
    code === undefined ? found.replace(/^\*+|(?<!\/\*?)\*+\.?$|\.+$/g, "") : [code, ...wordsIn(code)]
  );
  return new Set(words.map((word) => word.replaceAll("\\", "/")).filter((word) => /\/|\.\p{L}/u.test(word)));
}

function isSmall(folder: string): boolean {
  let count = 0;
  const pending = [folder];
  for (const current of pending) {
    for (const { name, isDirectory } of listFolder(current)) {
      if (!isDirectory) count++;
      else if (!/^\.|^(node_modules|__pycache__|target)$/.test(name)) pending.push(join(current, name));
    }
    if (count > MAX_FILES_IN_FOLDER) return false;
  }
  return true;
}
