// Workspaces for calls that have no project: one kept for each of the latest repositories, or some for a single call.
import { join } from "node:path";
import { isDead } from "../../shared/process/liveness.ts";
import { onShutdown } from "../../shared/process/shutdown.ts";
import { logLine } from "../../shared/stdio.ts";
import { discard } from "../../shared/storage/atomic_write.ts";
import { listFolder, statIfPresent } from "../../shared/storage/files.ts";
import { acquireLock, type Lock } from "../../shared/storage/lock.ts";
import { messageOf } from "../../shared/values.ts";
import type { Variables } from "../settings.ts";
import { cancelled } from "./command.ts";
import { removeTree, writeFile } from "./files.ts";
import type { WorkspaceOptions } from "./installation.ts";
import type { Repository } from "./repository.ts";
import type { Store } from "./store.ts";
import type { Workspace } from "./workspace.ts";
import { foldersOfSet, openStore, removeFiles, removeSet, setsFolder, shortHash, Workspaces } from "./workspaces.ts";

const CACHED_WORKSPACES = 4;
const KEPT_MS = 14 * 24 * 60 * 60 * 1000;

/** The name of a temporary set, with the pid of its server. */
const TEMPORARY_SET = /^call-(\d+)-\w+$/;

/** This process's temporary sets, since a dead server may have had our pid. */
const ownSets = new Set<string>();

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
      await removeAbandonedWorkspaces(repository.env);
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
  await removeAbandonedWorkspaces(repository.env);
  const folder = join(setsFolder(repository.env, "cache"), `call-${Deno.pid}-${crypto.randomUUID().slice(-12)}`);
  const lock = await waitForLock(folder, options);
  ownSets.add(folder);
  const withdraw = onShutdown(() => {
    for (const path of [...foldersOfSet(folder), `${folder}.lock`]) discard(path, { recursive: true });
  });
  try {
    const workspaces = await Workspaces.at(folder, repository, options);
    return await work(workspaces).finally(() => workspaces.close());
  } finally {
    withdraw();
    await removeSet(folder).finally(() => {
      discard(`${folder}.lock`);
      lock.release();
      ownSets.delete(folder);
    });
  }
}

/** Ends what killed servers left running in temporary workspaces, and removes those. A failure is only logged. */
export async function removeAbandonedWorkspaces(env: Variables): Promise<void> {
  try {
    const cache = setsFolder(env, "cache");
    for (const { name } of listFolder(cache)) {
      const [folder, pid] = [join(cache, name), Number(name.match(TEMPORARY_SET)?.[1])];
      if (pid && !ownSets.has(folder) && (pid === Deno.pid || await isDead(pid))) await removeUnlessInUse(folder, true);
    }
  } catch (error) {
    logLine(`Could not clear up after a killed server: ${messageOf(error)}`);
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

/** Removes the workspaces of all but the latest repositories, and whole sets that have long been unused. */
async function evict(cache: string, own: string): Promise<void> {
  const timeOf = (path: string): number => statIfPresent(path)?.mtime?.getTime() ?? 0;
  const sets = listFolder(cache).filter(({ isDirectory }) => isDirectory).map(({ name }) => join(cache, name))
    .map((folder) => ({ folder, used: timeOf(join(folder, "used")) })).sort((left, right) => right.used - left.used);
  for (const [rank, { folder, used }] of sets.entries()) {
    const isExpired = Date.now() - Math.max(used, timeOf(join(folder, "read")), timeOf(folder)) > KEPT_MS;
    const isSurplus = used > 0 && rank >= CACHED_WORKSPACES;
    if (folder !== own && (isExpired || isSurplus)) await removeUnlessInUse(folder, isExpired);
  }
}

async function removeUnlessInUse(folder: string, withStore: boolean): Promise<void> {
  const lock = await acquireLock(`${folder}.lock`, { timeoutMs: LOCK_TRY_MS });
  if (!lock) return;
  try {
    await (withStore ? removeSet(folder) : removeFiles(folder));
    discard(withStore ? `${folder}.lock` : join(folder, "used"));
  } finally {
    lock.release();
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
