// For calls that have no project, one workspace is kept for each of the latest repositories.
import { dirname, join } from "node:path";
import { discard } from "../../shared/storage/atomic_write.ts";
import { listFolder, statIfPresent } from "../../shared/storage/files.ts";
import { acquireLock, type Lock } from "../../shared/storage/lock.ts";
import { cancelled } from "./command.ts";
import { removeTree, writeFile } from "./files.ts";
import type { WorkspaceOptions } from "./installation.ts";
import { setFolder } from "./locations.ts";
import type { Repository } from "./repository.ts";
import type { Store } from "./store.ts";
import type { Workspace } from "./workspace.ts";
import { ifUnlocked, LOCK_TRY_MS, openStore, removeFiles, removeSet, Workspaces } from "./workspaces.ts";

const CACHED_WORKSPACES = 4;
const KEPT_MS = 14 * 24 * 60 * 60 * 1000;

/**
 * Lends the repository's cached workspace. Callers take turns, in this process and in others.
 *
 * @example
 * ```ts ignore
 * const result = await withCachedWorkspace(repository, {}, async (workspace) => {
 *   await workspace.checkout((await workspace.store.snapshot()).commit);
 *   return await workspace.run("npm test");
 * });
 * ```
 */
export async function withCachedWorkspace<T>(
  repository: Repository,
  options: WorkspaceOptions,
  work: (workspace: Workspace) => Promise<T>,
): Promise<T> {
  const folder = await setFolder(repository);
  const lock = await waitForLock(folder, options);
  try {
    const workspaces = await Workspaces.at(folder, repository, options);
    try {
      writeFile(join(folder, "used"), repository.root);
      await evict(dirname(folder), folder);
      await removeOldObjects(workspaces.store);
      return await work(workspaces.workspace("verdict"));
    } finally {
      await workspaces.close();
    }
  } finally {
    lock.release();
  }
}

/** The store of the repository's cached workspace, without waiting for a turn. Its commits last for two weeks. */
export async function cachedStore(repository: Repository): Promise<Store> {
  const folder = await setFolder(repository);
  const store = await openStore(folder, repository);
  writeFile(join(folder, "read"), repository.root);
  return store;
}

async function waitForLock(folder: string, { signal, onProgress }: WorkspaceOptions): Promise<Lock> {
  for (let tries = 0; !signal?.aborted; tries++) {
    const lock = await acquireLock(`${folder}.lock`, { timeoutMs: LOCK_TRY_MS });
    if (lock) return lock;
    if (tries === 0) onProgress?.("Waiting for another call on this repository");
  }
  throw cancelled();
}

/** Removes the workspaces of all but the latest repositories, and whole sets that have long been unused. */
async function evict(cache: string, own: string): Promise<void> {
  const timeOf = (path: string): number => statIfPresent(path)?.mtime?.getTime() ?? 0;
  const sets = listFolder(cache).filter(({ isDirectory }) => isDirectory).map(({ name }) => join(cache, name))
    .map((folder) => ({ folder, used: timeOf(join(folder, "used")) })).sort((left, right) => right.used - left.used);
  for (const [rank, { folder, used }] of sets.entries()) {
    const isExpired = Date.now() - Math.max(used, timeOf(join(folder, "read")), timeOf(folder)) > KEPT_MS;
    const isSurplus = used > 0 && rank >= CACHED_WORKSPACES;
    if (folder === own || !(isExpired || isSurplus)) continue;
    await ifUnlocked(`${folder}.lock`, async () => {
      await (isExpired ? removeSet(folder) : removeFiles(folder));
      discard(isExpired ? `${folder}.lock` : join(folder, "used"));
    });
  }
}

/** Every commit here is built on one of the user's, and git renews the time of an object that it needs again. */
async function removeOldObjects({ gitFolder }: Store): Promise<void> {
  const folders = listFolder(join(gitFolder, "objects")).filter(({ name }) => name.length === 2)
    .map(({ name }) => join(gitFolder, "objects", name));
  for (const folder of [...folders, join(gitFolder, "temporary")]) {
    for (const path of listFolder(folder).map(({ name }) => join(folder, name))) {
      if (Date.now() - (statIfPresent(path)?.mtime?.getTime() ?? Date.now()) > KEPT_MS) await removeTree(path);
    }
  }
}
