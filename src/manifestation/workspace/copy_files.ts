// The ignored files that tests need, such as `.env.test`, which are copied only on request.
import { basename, dirname, isAbsolute, join, posix } from "node:path";
import { ToolError } from "../../shared/errors.ts";
import { looksLikeGlob } from "../../shared/glob.ts";
import { Git } from "../../shared/process/git.ts";
import { statIfPresent } from "../../shared/storage/files.ts";
import { leadsInside, realLocation } from "../../shared/storage/paths.ts";
import { registerSecrets } from "../../shared/storage/redact.ts";
import { readTextFile } from "../../shared/storage/text_file.ts";
import { quote } from "../../shared/values.ts";
import { copyTree, entryAt } from "./files.ts";
import { isStatePath, isUnder, pathMatcher } from "./paths.ts";
import type { Repository } from "./repository.ts";

/** Files of `NAME=value` lines. In source code, what follows `token =` is seldom the token. */
const ENV_FILE = /^(?!.*\.([cm]?[jt]sx?|py|rb|go|rs)$).*(env|secret|credential|\.(vars|properties|ini|cfg|npmrc)$)/i;
const ASSIGNMENT = /^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*=[ \t]*(?:"([^"]*)"|'([^']*)'|(.*?)(?:[ \t]+#.*)?$)/gm;

/**
 * The untracked files of the checkout that `patterns` name.
 *
 * @throws {ToolError} `COPY_FAILED` for a path outside the repository, or one at which there is nothing.
 */
export async function findCopyFiles(
  { git, root }: Pick<Repository, "git" | "root">,
  patterns: readonly string[],
): Promise<string[]> {
  if (patterns.length === 0) return [];
  const plain = patterns.map((pattern) => posix.normalize(pattern).replace(/\/$/, ""));
  for (const path of plain) {
    const isOutside = isAbsolute(path) || isUnder("..", path) || isUnder(".git", path) || path === ".";
    if (!isOutside && (looksLikeGlob(path) || statIfPresent(join(root, path)))) continue;
    const message = `Cannot copy ${quote(path)} into a workspace: ` +
      (isOutside ? `give the path of a file or folder from ${root}.` : `create it in ${root}, or stop naming it.`);
    throw new ToolError("validation", "COPY_FAILED", message, { path });
  }
  // Git need not look outside the folders in which the patterns start.
  const starts = plain.map((pattern) => pattern.replace(/(^|\/)[^/]*[*?[{].*$/, "") || ".");
  const matches = pathMatcher(plain);
  return (await git.list(["ls-files", "-z", "--others", "--", ...starts]))
    .map((path) => path.replace(/\/$/, ""))
    .filter((path) => matches(path) && !isStatePath(path));
}

/** Copies what the commit does not have itself. From then on, the secrets in an env file are hidden in all output. */
export async function copyFiles(paths: readonly string[], from: string, to: string): Promise<void> {
  for (const path of paths) {
    if (statIfPresent(join(from, path))?.isFile) registerEnvFile(join(from, path));
    if (entryAt(join(to, path)) || !leadsInside(to, path)) continue;
    Deno.mkdirSync(dirname(join(to, path)), { recursive: true });
    await copyTree(realLocation(join(from, path)), join(to, path), { afterFile: registerEnvFile });
  }
}

/**
 * Hides the secrets of the env files that `patterns` name in all later output, for a process that copies nothing.
 *
 * @example
 * ```ts
 * await hideCopiedSecrets(root, [".env.test"]);
 * ```
 */
export async function hideCopiedSecrets(root: string, patterns: readonly string[]): Promise<void> {
  for (const pattern of patterns) {
    // A clone lacks the ignored files.
    const paths = await findCopyFiles({ git: new Git(root), root }, [pattern]).catch(() => []);
    for (const path of paths) if (statIfPresent(join(root, path))?.isFile) registerEnvFile(join(root, path));
  }
}

function registerEnvFile(file: string): void {
  const lines = ENV_FILE.test(basename(file)) ? readTextFile(file)?.matchAll(ASSIGNMENT) ?? [] : [];
  for (const [, name = "", double, single, bare] of lines) registerSecrets({ [name]: double ?? single ?? bare ?? "" });
}
