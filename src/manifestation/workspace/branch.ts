// The result branch in the user's repository.
import { join } from "node:path";
import { ToolError } from "../../shared/errors.ts";
import { listFolder, statIfPresent } from "../../shared/storage/files.ts";
import { readTextFile } from "../../shared/storage/text_file.ts";
import { clip, oneLine } from "../../shared/values.ts";
import { isUnder } from "./paths.ts";
import { type Repository, resolveCommit } from "./repository.ts";

/** In a worktree's git folder, the files that name the branches which a rebase will set when it ends. */
const REBASE_RECORDS = ["rebase-merge/head-name", "rebase-merge/update-refs", "rebase-apply/head-name"];

/** The commit at a branch's tip, if the branch exists. */
export function readBranch({ git }: Repository, branch: string): Promise<string | undefined> {
  return resolveCommit(git, `refs/heads/${branch}`);
}

/**
 * Moves a branch only if it is still at `from`, or creates it if `from` is undefined. Where the user has it checked
 * out, git's own fast-forward updates their files too.
 *
 * @example
 * ```ts ignore
 * await store.deliver(commit);
 * await moveBranch(repository, "manifestation/slugs", { from: tip, to: commit });
 * ```
 * @throws {ToolError} `BRANCH_MOVED`, `BRANCH_REBASING`, `BRANCH_NAME_TAKEN` or `BRANCH_NOT_ADVANCED`
 */
export async function moveBranch(
  repository: Repository,
  branch: string,
  { from, to }: { from: string | undefined; to: string },
): Promise<void> {
  const { git } = repository;
  const ref = `refs/heads/${branch}`;
  const refuse = (code: string, message: string): ToolError =>
    new ToolError("state_conflict", code, `${message}, then call run again.`, { branch });
  const moved = (): ToolError => refuse("BRANCH_MOVED", `${branch} was moved or deleted meanwhile. Finish with it`);

  const [tip, checkout] = await Promise.all([readBranch(repository, branch), checkoutOf(repository, ref)]);
  if (tip === to) return;
  if (isBeingRebased(repository, ref)) {
    throw refuse("BRANCH_REBASING", `${branch} is being rebased. Finish or abort the rebase`);
  }
  if (tip !== from) throw moved();

  const { code, stderr } = checkout === undefined
    ? await git.attempt(["update-ref", "--create-reflog", "-m", "manifestation", ref, to, from ?? ""])
    : await git.in(checkout).attempt([
      ...["-c", `branch.${branch}.mergeOptions=`, "-c", "merge.autoStash=false"],
      ...["merge", "--quiet", "--ff-only", "--no-overwrite-ignore", "--no-verify-signatures", to],
    ]);
  if (code === 0) return;
  if (await readBranch(repository, branch) !== from) throw moved();
  const others = (await git.run(["for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"])).split("\n");
  const obstacle = others.find((other) => other !== branch && (isUnder(other, branch) || isUnder(branch, other)));
  if (obstacle) {
    const remedy = `Rename it, as in \`git branch -m ${obstacle} old-${obstacle}\``;
    throw refuse("BRANCH_NAME_TAKEN", `Git cannot create ${branch} while the branch ${obstacle} exists. ${remedy}`);
  }
  const said = clip(oneLine(stderr), 600);
  throw refuse(
    "BRANCH_NOT_ADVANCED",
    checkout === undefined
      ? `Git could not move ${branch}: ${said} Put that right`
      : `${branch} is checked out in ${checkout}, and git could not fast-forward it: ${said} ` +
        "Move what is in the way or switch to another branch",
  );
}

/** The folder of the worktree that has `ref` checked out. */
async function checkoutOf(
  { git, root, gitFolder, commonFolder }: Repository,
  ref: string,
): Promise<string | undefined> {
  const worktrees = (await git.run(["worktree", "list", "--porcelain"])).split("\n\n").map((text) => text.split("\n"));
  const index = worktrees.findIndex((lines) => lines.includes(`branch ${ref}`));
  // For a submodule, or a git folder kept elsewhere, git lists that folder in place of the main worktree.
  if (index === 0 && gitFolder === commonFolder) return root;
  const folder = worktrees[index]?.[0]?.slice("worktree ".length);
  return folder && statIfPresent(folder) ? folder : undefined;
}

function isBeingRebased({ commonFolder }: Repository, ref: string): boolean {
  const linked = listFolder(join(commonFolder, "worktrees")).map(({ name }) => join(commonFolder, "worktrees", name));
  return [commonFolder, ...linked].some((folder) =>
    REBASE_RECORDS.some((name) => readTextFile(join(folder, name))?.split("\n").includes(ref))
  );
}
