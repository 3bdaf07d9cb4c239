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

/** Makes one worktree at a time in `scratch`, under the repository's own name, which some tools depend on. */
export class Worktrees {
  readonly #git: Git;
  readonly #scratch: string;
  readonly #path: string;
  #current?: { commit: string; made: Promise<unknown>; withdraw(): void };
  #cleared: Promise<void> = Promise.resolve();

  constructor(git: Git, scratch: string) {
    this.#git = git;
    this.#scratch = scratch;
    this.#path = join(scratch, "replay", basename(git.folder) || "repository");
  }

  /** Starts to make the worktree for the next `use`. Call `clear` if an agent or a command might run before that. */
  prepare(commit: string): void {
    if (this.#current?.commit === commit) return;
    const made = this.clear().then(() => this.#git.run(["worktree", "add", "--quiet", "--detach", this.#path, commit]));
    // A failure is reported by `use`.
    made.catch(() => {});
    this.#current = { commit, made, withdraw: onShutdown(() => removeWorktree(this.#git.folder, this.#scratch)) };
  }

  /** The worktree is removed afterwards in the background, since that can take seconds where packages were installed. */
  async use<T>(commit: string, work: (worktree: Worktree) => Promise<T>): Promise<T> {
    this.prepare(commit);
    try {
      const inside = this.#git.in(this.#path);
      await this.#current?.made;
      return await work({ path: this.#path, moveTo: (next) => moveTo(inside, next) });
    } finally {
      this.clear();
    }
  }

  /** Removes the worktree, if there is one. A failure is reported to each caller that waits. */
  clear(): Promise<void> {
    if (!this.#current) return this.#cleared;
    const { made, withdraw } = this.#current;
    this.#current = undefined;
    this.#cleared = Promise.allSettled([made]).then(() => this.#remove()).finally(withdraw);
    this.#cleared.catch(() => {});
    return this.#cleared;
  }

  async #remove(): Promise<void> {
    const parts = partsOf(this.#git.folder, this.#scratch);
    await Promise.allSettled(parts.map((path) => Deno.remove(path, { recursive: true })));
    removeWorktree(this.#git.folder, this.#scratch);
  }
}

async function moveTo(worktree: Git, commit: string): Promise<void> {
  await worktree.run(["checkout", "--quiet", "--force", "--detach", commit]);
  await worktree.run(["clean", "-ffdxq", ...KEPT_BETWEEN_COMMITS.flatMap((name) => ["-e", name])]);
}

/** Also works on one that is half made. Unlike `git worktree prune`, it leaves the user's worktrees alone. */
export function removeWorktree(root: string, scratch: string): void {
  for (const path of partsOf(root, scratch)) removeIfPresent(path, { recursive: true });
  discard(recordsFolder(root));
}

/** Git's record of the worktree, and its files. */
function partsOf(root: string, scratch: string): string[] {
  const folder = recordsFolder(root);
  const records = listFolder(folder).map(({ name }) => join(folder, name)).filter((record) => {
    const target = readTextFile(join(record, "gitdir"))?.trim() ?? "";
    return basename(dirname(dirname(dirname(target)))) === basename(scratch);
  });
  return [...records, join(scratch, "replay")];
}

function recordsFolder(root: string): string {
  return join(commonGitFolder(root), "worktrees");
}
