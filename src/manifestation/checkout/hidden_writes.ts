// What an agent changed where no commit will show it: ignored files, and ignore rules outside the tree.
import { join } from "node:path";
import { ToolError } from "../../shared/errors.ts";
import { runCommand } from "../../shared/process/run_command.ts";
import { createFile } from "../../shared/storage/atomic_write.ts";
import { removeIfPresent } from "../../shared/storage/folders.ts";
import { commonGitFolder } from "../../shared/storage/repository.ts";
import { readTextFile } from "../../shared/storage/text_file.ts";
import { CACHE_FOLDERS, isCacheOrCompilerOutput } from "./build_output.ts";
import { localPath } from "./local_files.ts";

/** How many a checkpoint keeps. */
export const MOST_HIDDEN_WRITES = 200;

const ROOTS_PER_CALL = 200;

/** Call it just before the agent starts. The mark is a file, so that it outlives a crash. */
export function markCallStart(root: string): void {
  removeIfPresent(markPath(root));
  createFile(markPath(root), privateRules(root), { sync: false });
}

export function privateRulesChanged(root: string): boolean {
  return readTextFile(markPath(root)) !== privateRules(root);
}

/** The files under `unseen` that were written since the mark, caches and compiler output aside. */
export async function writtenSinceMark(root: string, bash: string, unseen: readonly string[]): Promise<string[]> {
  const caches = CACHE_FOLDERS.flatMap((name) => ["-o", "-name", name]).slice(1);
  const roots = unseen.filter((path) => !isCacheOrCompilerOutput(path));
  const written = await findWritten(root, bash, roots, ["(", ...caches, ")", "-prune", "-o"]);
  return written.filter((path) => !isCacheOrCompilerOutput(path));
}

/** Every file under `paths` that was written since the mark. @param exceptions Goes first in find's expression. */
export async function findWritten(
  root: string,
  bash: string,
  paths: readonly string[],
  exceptions: readonly string[] = [],
): Promise<string[]> {
  const roots = paths.map((path) => `./${path.replace(/\/$/, "")}`);
  // `find` is quick on a large node_modules, and sees the change time, which `touch` cannot set back.
  const tests = [...exceptions, "!", "-type", "d", "-cnewer", markPath(root), "-print0"];
  const written: string[] = [];
  for (let at = 0; at < roots.length; at += ROOTS_PER_CALL) {
    const args = ["-c", 'exec find "$@"', "find", ...roots.slice(at, at + ROOTS_PER_CALL), ...tests];
    const { code, stdout, stderr } = await runCommand(bash, args, { cwd: root });
    // Exit 1 only means that some folder could not be read.
    if (code > 1) {
      const message = `Cannot check the ignored files with find: ${stderr.trim()}. Install it, then call run again.`;
      throw new ToolError("operation_failed", "COMMAND_NOT_FOUND", message, { command: "find" });
    }
    for (const path of stdout.split("\0").filter(Boolean)) written.push(path.slice(2));
  }
  return written;
}

function markPath(root: string): string {
  return localPath(root, "call-started");
}

function privateRules(root: string): string {
  const common = commonGitFolder(root);
  const settings = readTextFile(join(common, "config"))?.match(/^.*(excludesfile|attributesfile).*$/gim);
  return JSON.stringify([
    settings,
    ...["exclude", "attributes"].map((name) => readTextFile(join(common, "info", name))),
  ]);
}
