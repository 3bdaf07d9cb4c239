// A set of workspaces with their store.
import { join } from "node:path";
import { onShutdown } from "../../shared/process/shutdown.ts";
import { listFolder } from "../../shared/storage/files.ts";
import { acquireLock } from "../../shared/storage/lock.ts";
import { removeTree } from "./files.ts";
import type { WorkspaceOptions } from "./installation.ts";
import { createPrivateFolder, filesFolder, type Location, setFolder, usedFilesFolders } from "./locations.ts";
import { RecordFile } from "./record.ts";
import type { Repository } from "./repository.ts";
import { Store } from "./store.ts";
import { PRIVATE_SUFFIX, Workspace } from "./workspace.ts";

/** Long enough to get a free lock, which may need another thread. */
export const LOCK_TRY_MS = 500;

/**
 * The workspaces of one run or call. The caller makes sure that no other process uses the same set.
 *
 * @example
 * ```ts ignore
 * const workspaces = await Workspaces.open(repository, "slugs", { setupCommand: "npm ci" });
 * await workspaces.workspace("verdict").checkout(commit);
 * await workspaces.remove();
 * ```
 */
export class Workspaces {
  readonly store: Store;
  readonly #folder: string;
  readonly #options: WorkspaceOptions;
  readonly #byName = new Map<string, Workspace>();
  readonly #withdraw: () => void;

  private constructor(store: Store, folder: string, options: WorkspaceOptions) {
    this.store = store;
    this.#folder = folder;
    this.#options = options;
    this.#withdraw = onShutdown(() => release(folder));
  }

  /** Finds the set as an earlier process left it, and ends what that process left running. */
  static async open(repository: Repository, name: string, options: WorkspaceOptions = {}): Promise<Workspaces> {
    return await Workspaces.at(await setFolder(repository, name), repository, options);
  }

  static async at(folder: string, repository: Repository, options: WorkspaceOptions): Promise<Workspaces> {
    release(folder);
    return new Workspaces(await openStore(folder, repository, options), folder, options);
  }

  /** Removes a set without opening it, if there is one. */
  static async remove(repository: Location, name: string): Promise<void> {
    await removeSet(await setFolder(repository, name));
  }

  /** Its files appear at the first checkout. In one for an agent, installs never reach an outside Python. */
  workspace(name: string, { forAgent = false }: { forAgent?: boolean } = {}): Workspace {
    const workspace = this.#byName.get(name) ??
      new Workspace(this.store, join(filesFolder(this.#folder, this.store.repository), name), this.#options, forAgent);
    this.#byName.set(name, workspace);
    return workspace;
  }

  /** Deletes the copies of the user's ignored files, and keeps the rest for the next `open`. */
  close(): Promise<void> {
    this.#withdraw();
    release(this.#folder);
    return Promise.resolve();
  }

  async remove(): Promise<void> {
    this.#withdraw();
    await removeSet(this.#folder);
  }
}

export function openStore(
  folder: string,
  repository: Repository,
  { filesOnly }: WorkspaceOptions = {},
): Promise<Store> {
  createPrivateFolder(folder);
  return Store.open(repository, join(folder, "store"), { filters: !filesOnly });
}

/** Does nothing if another call holds the lock. */
export async function ifUnlocked(path: string, work: () => Promise<void>): Promise<void> {
  const lock = await acquireLock(path, { timeoutMs: LOCK_TRY_MS });
  if (lock) await work().finally(() => lock.release());
}

/** Removes a set's workspaces and keeps its store. */
export async function removeFiles(folder: string): Promise<void> {
  release(folder);
  for (const files of usedFilesFolders(folder)) {
    // Records go first, so that a workspace which is half removed is never taken for whole.
    for (const records of privateFolders(files)) await removeTree(join(records, "workspace.json"));
    await removeTree(files);
  }
}

export async function removeSet(folder: string): Promise<void> {
  await removeFiles(folder);
  await removeTree(folder);
}

function release(folder: string): void {
  for (const records of usedFilesFolders(folder).flatMap(privateFolders)) new RecordFile(records).release();
}

function privateFolders(files: string): string[] {
  return listFolder(files).filter(({ name }) => name.endsWith(PRIVATE_SUFFIX)).map(({ name }) => join(files, name));
}
