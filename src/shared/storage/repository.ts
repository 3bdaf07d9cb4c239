// What can be learned about a git checkout by reading its files, for programs that may not run git.
import { basename, dirname, join, resolve } from "node:path";
import { attempt } from "../try_fs.ts";
import { listFolder, statIfPresent } from "./files.ts";
import { ancestors, realLocation } from "./paths.ts";
import { reftableHead } from "./reftable.ts";
import { readTextFile } from "./text_file.ts";

/** The nearest checkout at or above `start`. */
export function findRepositoryRoot(start: string): string | undefined {
  return ancestors(start).find(isCheckout);
}

/**
 * Whether a folder holds a `.git` folder or file. An empty one does not count, as git passes over it too: Codex's
 * sandbox makes one as a mount point in its working folder and in `/tmp`, and leaves it there if it is killed.
 */
export function isCheckout(folder: string): boolean {
  const entry = join(folder, ".git");
  const info = attempt(() => Deno.statSync(entry));
  if (!info?.isDirectory) return !!info?.size;
  // One that may not be listed is still another user's repository.
  return attempt(() => listFolder(entry))?.length !== 0;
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
