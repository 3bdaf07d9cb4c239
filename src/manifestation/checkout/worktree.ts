// A throwaway worktree, in which only what is committed exists.
import { basename, dirname, join } from "node:path";
import type { Git } from "../../shared/process/git.ts";
import { onShutdown } from "../../shared/process/shutdown.ts";
import { discard } from "../../shared/storage/atomic_write.ts";
import { listFolder } from "../../shared/storage/files.ts";
import { removeIfPresent } from "../../shared/storage/folders.ts";
import { commonGitFolder } from "../../shared/storage/repository.ts";
import { readTextFile } from "../../shared/storage/text_file.ts";

/** These take minutes to make again, and their tools notice what has changed. */
const KEPT_BETWEEN_COMMITS = ["node_modules", ".venv", "/target"];

export interface Worktree {
  path: string;
  /** Leaves nothing of the earlier commit's run behind, or a test could pass on its second try. */
  moveTo(commit: string): Promise<void>;
}

/** The worktree lies in `scratch`, under the repository's own name, which some tools depend on. */
export async function withWorktree<T>(
  git: Git,
  scratch: string,
  commit: string,
  work: (worktree: Worktree) => Promise<T>,
): Promise<T> {
  const path = join(scratch, "replay", basename(git.folder) || "repository");
  const remove = (): void => removeWorktree(git.folder, scratch);
  const withdraw = onShutdown(remove);
  async function moveTo(next: string): Promise<void> {
    const inside = git.in(path);
    await inside.run(["checkout", "--quiet", "--force", "--detach", next]);
    await inside.run(["clean", "-ffdxq", ...KEPT_BETWEEN_COMMITS.flatMap((name) => ["-e", name])]);
  }
  try {
    await git.run(["worktree", "add", "--quiet", "--detach", path, commit]);
    return await work({ path, moveTo });
  } finally {
    withdraw();
    remove();
  }
}

/** Also works on one that is half made. Unlike `git worktree prune`, it leaves the user's worktrees alone. */
export function removeWorktree(root: string, scratch: string): void {
  const records = join(commonGitFolder(root), "worktrees");
  for (const { name } of listFolder(records)) {
    const target = readTextFile(join(records, name, "gitdir"))?.trim() ?? "";
    const isOurs = basename(dirname(dirname(dirname(target)))) === basename(scratch);
    if (isOurs) removeIfPresent(join(records, name), { recursive: true });
  }
  discard(records);
  removeIfPresent(join(scratch, "replay"), { recursive: true });
}
