// Workspaces for calls that have no project: one kept for each of the latest repositories, or some for a single call.
import { join } from "node:path";
import { onShutdown } from "../../shared/process/shutdown.ts";
import { discard } from "../../shared/storage/atomic_write.ts";
import { listFolder, statIfPresent } from "../../shared/storage/files.ts";
import { acquireLock, type Lock } from "../../shared/storage/lock.ts";
import { cancelled } from "./command.ts";
import { removeTree, writeFile } from "./files.ts";
import type { WorkspaceOptions } from "./installation.ts";
import type { Repository } from "./repository.ts";
import type { Store } from "./store.ts";
import type { Workspace } from "./workspace.ts";
import { foldersOfSet, openStore, removeFiles, removeSet, setsFolder, shortHash, Workspaces } from "./workspaces.ts";

const CACHED_WORKSPACES = 4;
const KEPT_MS = 14 * 24 * 60 * 60 * 1000;
const ONE_CALL = "call-";

/** Long enough to get a free lock, which may need another thread. */
const LOCK_TRY_MS = 500;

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
  const folder = await cacheFolder(repository);
  const lock = await waitForLock(folder, options);
  try {
    const workspaces = await Workspaces.at(folder, repository, options);
    try {
      writeFile(join(folder, "used"), repository.root);
      await evict(setsFolder(repository.env, "cache"), folder);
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
  const folder = await cacheFolder(repository);
  const store = await openStore(folder, repository);
  writeFile(join(folder, "read"), repository.root);
  return store;
}

/** Lends workspaces that are removed afterwards or, if this process is killed, by a later call. */
export async function withTemporaryWorkspaces<T>(
  repository: Repository,
  options: WorkspaceOptions,
  work: (workspaces: Workspaces) => Promise<T>,
): Promise<T> {
  const cache = setsFolder(repository.env, "cache");
  const folder = join(cache, ONE_CALL + crypto.randomUUID().slice(-12));
  const lock = await waitForLock(folder, options);
  const withdraw = onShutdown(() => {
    for (const path of [...foldersOfSet(folder), `${folder}.lock`]) discard(path, { recursive: true });
  });
  try {
    await evict(cache, folder);
    const workspaces = await Workspaces.at(folder, repository, options);
    return await work(workspaces).finally(() => workspaces.close());
  } finally {
    withdraw();
    await removeSet(folder).finally(() => {
      discard(`${folder}.lock`);
      lock.release();
    });
  }
}

async function cacheFolder({ root, env }: Repository): Promise<string> {
  return join(setsFolder(env, "cache"), await shortHash(root));
}

async function waitForLock(folder: string, { signal, onProgress }: WorkspaceOptions): Promise<Lock> {
  for (let tries = 0; !signal?.aborted; tries++) {
    const lock = await acquireLock(`${folder}.lock`, { timeoutMs: LOCK_TRY_MS });
    if (lock) return lock;
    if (tries === 0) onProgress?.("Waiting for another call on this repository");
  }
  throw cancelled();
}

/** Removes the workspaces of all but the latest repositories, sets unused for long, and those of killed calls. */
async function evict(cache: string, own: string): Promise<void> {
  const timeOf = (path: string): number => statIfPresent(path)?.mtime?.getTime() ?? 0;
  const sets = listFolder(cache).filter(({ isDirectory }) => isDirectory).map(({ name }) => {
    const folder = join(cache, name);
    const used = timeOf(join(folder, "used"));
    const isExpired = Date.now() - Math.max(used, timeOf(join(folder, "read")), timeOf(folder)) > KEPT_MS;
    return { folder, used, goesWhole: name.startsWith(ONE_CALL) || isExpired };
  }).sort((left, right) => right.used - left.used);
  await Promise.all(sets.map(async ({ folder, used, goesWhole }, rank) => {
    if (folder === own || !(goesWhole || (used > 0 && rank >= CACHED_WORKSPACES))) return;
    const lock = await acquireLock(`${folder}.lock`, { timeoutMs: LOCK_TRY_MS });
    if (!lock) return;
    try {
      await (goesWhole ? removeSet(folder) : removeFiles(folder));
      discard(goesWhole ? `${folder}.lock` : join(folder, "used"));
    } finally {
      lock.release();
    }
  }));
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
