// What can be learned about a git checkout by reading its files, for programs that may not run git.
import { basename, dirname, join, resolve } from "node:path";
import { attempt } from "../try_fs.ts";
import { statIfPresent } from "./files.ts";
import { ancestors, realLocation } from "./paths.ts";
import { reftableHead } from "./reftable.ts";
import { readTextFile } from "./text_file.ts";

/** The nearest folder at or above `start` that holds a `.git` folder or file. */
export function findRepositoryRoot(start: string): string | undefined {
  for (const folder of ancestors(start)) if (statIfPresent(join(folder, ".git"))) return folder;
  return undefined;
}

/** The checkout's own git folder. In a worktree or submodule, `.git` is a file that points to it. */
export function gitFolder(root: string): string {
  const entry = join(root, ".git");
  if (!statIfPresent(entry)?.isFile) return entry;
  return resolve(root, readTextFile(entry)?.match(/^gitdir:(.+)$/m)?.[1]?.trim() ?? ".git");
}

/** The git folder that a repository's worktrees share. */
export function commonGitFolder(root: string): string {
  const own = gitFolder(root);
  return resolve(own, readTextFile(join(own, "commondir"))?.trim() ?? ".");
}

/** The checkout that holds `path`, if it is another worktree of the repository that is checked out at `root`. */
export function otherWorktree(root: string, path: string): string | undefined {
  return attempt(() => {
    const checkout = findRepositoryRoot(path);
    if (!checkout || realLocation(checkout) === realLocation(root)) return undefined;
    return realLocation(commonGitFolder(checkout)) === realLocation(commonGitFolder(root)) ? checkout : undefined;
  });
}

/** The checkout from which the worktree at `root` was made, or `root` itself. */
export function mainCheckout(root: string): string {
  const common = commonGitFolder(root);
  return basename(common) === ".git" ? dirname(common) : root;
}

/** The branch that is checked out, or `undefined` on a detached head. */
export function currentBranch(root: string): string | undefined {
  const folder = gitFolder(root);
  const named = readTextFile(join(folder, "HEAD"))?.match(/^ref: (.+)$/m)?.[1]?.trim();
  // A reftable repository keeps this fixed name in the file, and the real one in its tables.
  const target = named === "refs/heads/.invalid" ? reftableHead(join(folder, "reftable")) : named;
  return target?.match(/^refs\/heads\/(.+)$/)?.[1];
}
