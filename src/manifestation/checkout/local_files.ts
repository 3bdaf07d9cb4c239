// What belongs to one checkout on one machine lies in its git folder, where `git clean` and clones do not reach.
import { join } from "node:path";
import { sharedTemporaryFolder } from "../../shared/platform.ts";
import { onShutdown } from "../../shared/process/shutdown.ts";
import { discard } from "../../shared/storage/atomic_write.ts";
import { realLocation } from "../../shared/storage/paths.ts";
import { gitFolder } from "../../shared/storage/repository.ts";
import type { Variables } from "../settings.ts";

export const SCRATCH_NAME = /[\\/]manifestation-[0-9a-f-]{36}$/;

export function localPath(root: string, name: string): string {
  return join(gitFolder(root), "manifestation", name);
}

/** A fresh name outside the repository, so that a worktree there cannot borrow the checkout's dependencies. */
export function scratchPath(env: Variables): string {
  const folder = env.TMPDIR || sharedTemporaryFolder((name) => env[name]);
  return join(realLocation(folder), `manifestation-${crypto.randomUUID()}`);
}

export async function withScratchFolder<T>(env: Variables, work: (folder: string) => Promise<T>): Promise<T> {
  const folder = scratchPath(env);
  const remove = (): void => discard(folder, { recursive: true });
  const withdraw = onShutdown(remove);
  try {
    return await work(folder);
  } finally {
    withdraw();
    remove();
  }
}
