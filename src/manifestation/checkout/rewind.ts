// Putting the checkout back. Whatever that would destroy is first saved under refs/manifestation/.
import { dirname, join } from "node:path";
import { discard } from "../../shared/storage/atomic_write.ts";
import { removeIfPresent } from "../../shared/storage/folders.ts";
import { ToolError } from "../../shared/errors.ts";
import { listed } from "../text.ts";
import { isStatePath } from "./build_output.ts";
import { type Checkout, nulSeparated, type Sight, STAGE } from "./checkout.ts";
import { changedPaths, isAncestor } from "./history.ts";
import { localPath } from "./local_files.ts";

/** Restoring an ignore file can uncover more files, so one pass may not be enough. */
const MOST_PASSES = 4;

/** Makes branch, index and files those of `commit`. Gives the ref that holds what was there, if anything was. */
export async function rewind(checkout: Checkout, commit: string, label: string): Promise<string | undefined> {
  let sight = await checkout.look();
  let saved: string | undefined;
  if (!checkout.isAt(commit, sight)) {
    const wasAllCommitted = sight.changes.length === 0 && sight.newFlags.length === 0;
    const kept = await keepCommits(checkout, sight, commit, label);
    if (wasAllCommitted) saved = kept;
    sight = await straighten(checkout, sight, commit);
  }
  for (let pass = 0; sight.changes.length > 0; pass++) {
    const paths = sight.changes.map(({ path }) => path);
    if (pass === MOST_PASSES) {
      const message = `Cannot undo the changes to ${listed(paths)}. Commit or remove them, then call run again.`;
      throw new ToolError("state_conflict", "DIRTY_TREE", message, { paths: paths.slice(0, 20) });
    }
    if (pass > 0 || !saved) {
      const snapshot = await commitWith(checkout, commit, STAGE, paths, `Saved before a reset: ${label}`);
      const ref = await keep(checkout, snapshot, label);
      saved ??= ref;
    }
    await discardChanges(checkout, sight);
    sight = await checkout.look();
  }
  return saved;
}

/** Puts the branch and the index at `commit` and leaves the files alone, so that all work shows as changes. */
export async function straighten(checkout: Checkout, sight: Sight, commit: string): Promise<Sight> {
  const { git, branch } = checkout;
  if (sight.stagedOnly.length > 0) {
    const edit = ["update-index", "-z", "--index-info"];
    await keep(checkout, await commitWith(checkout, commit, edit, sight.stagedOnly, "Saved from the index"), "index");
  }
  for (const clear of sight.newFlags.length > 0 ? ["--no-assume-unchanged", "--no-skip-worktree"] : []) {
    await git.run(["update-index", clear, "-z", "--stdin"], { input: nulSeparated(sight.newFlags) });
  }
  if (sight.branch !== branch) await git.run(["symbolic-ref", "HEAD", `refs/heads/${branch}`]);
  await git.run(["reset", "--quiet", "--mixed", commit, "--"]);
  return await checkout.look();
}

/** Keeps the commits that a move to `target` would orphan, unless they hold state folders. Gives the ref of HEAD's. */
export async function keepCommits(
  checkout: Checkout,
  { head, branch }: Sight,
  target: string,
  label: string,
): Promise<string | undefined> {
  async function keepIfOrphaned(commit: string): Promise<string | undefined> {
    if (!/^[0-9a-f]+$/.test(commit) || await isAncestor(checkout.git, commit, target)) return undefined;
    if ((await changedPaths(checkout.git, target, commit, "AM")).some(isStatePath)) return undefined;
    return await keep(checkout, commit, label);
  }
  if (branch !== checkout.branch) {
    const tip = await checkout.git.attempt(["rev-parse", "--verify", "--quiet", `refs/heads/${checkout.branch}`]);
    if (tip.stdout.trim() !== head) await keepIfOrphaned(tip.stdout.trim());
  }
  return await keepIfOrphaned(head);
}

/** A child of `parent` whose tree is the parent's after one index command. The checkout is not touched. */
export async function commitWith(
  { git, root }: Checkout,
  parent: string,
  edit: readonly string[],
  items: readonly string[],
  message: string,
): Promise<string> {
  const index = localPath(root, "index");
  const env = { GIT_INDEX_FILE: index };
  for (const leftOver of [index, `${index}.lock`]) removeIfPresent(leftOver);
  await git.run(["read-tree", parent], { env });
  if (items.length > 0) await git.run(edit, { env, input: nulSeparated(items) });
  const tree = await git.run(["write-tree"], { env });
  removeIfPresent(index);
  return await git.run(["commit-tree", "-p", parent, "-m", message, tree]);
}

/** Takes paths, given on stdin, from a commit. */
export function restoreFrom(commit: string, ...places: ("--staged" | "--worktree")[]): string[] {
  return ["restore", `--source=${commit}`, ...places, "--pathspec-from-file=-", "--pathspec-file-nul"];
}

/** Runs `work` with some files as another commit has them, then puts them back. */
export async function withFilesFrom<T>(
  checkout: Checkout,
  { commit, head, paths }: { commit: string; head: string; paths: readonly string[] },
  work: () => Promise<T>,
): Promise<T> {
  const take = (source: string): Promise<string> =>
    checkout.git.run(restoreFrom(source, "--staged", "--worktree"), { input: nulSeparated(paths) });
  // The user may have saved one of these files while the last command ran.
  if ((await checkout.look()).changes.some(({ path }) => paths.includes(path))) await rewind(checkout, head, "replay");
  await take(commit);
  try {
    return await work();
  } finally {
    const { changes } = await checkout.look();
    checkout.keepAsByproducts(changes.filter((c) => c.kind === "added" && !paths.includes(c.path)).map((c) => c.path));
    if (changes.some(({ path, unstaged }) => unstaged && paths.includes(path))) await rewind(checkout, head, "replay");
    else await take(head);
    checkout.forgetSight();
  }
}

async function keep({ git, branch }: Checkout, commit: string, label: string): Promise<string> {
  const stamp = new Date().toISOString().replace(/\D/g, "").slice(0, 14);
  const ref = `refs/${branch}/${stamp}-${label}-${commit.slice(0, 7)}`;
  await git.run(["update-ref", ref, commit]);
  return ref;
}

async function discardChanges({ git, root }: Checkout, { changes }: Sight): Promise<void> {
  for (const { path } of changes.filter(({ kind }) => kind === "added")) {
    removeIfPresent(join(root, path));
    // Only a folder that is now empty can be removed this way.
    for (let folder = dirname(path); folder !== "."; folder = dirname(folder)) discard(join(root, folder));
  }
  const tracked = changes.filter(({ kind }) => kind !== "added").map(({ path }) => path);
  if (tracked.length === 0) return;
  await git.run(["checkout-index", "--force", "--index", "-z", "--stdin"], { input: nulSeparated(tracked) });
}
