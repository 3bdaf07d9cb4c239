// A set of workspaces with their store, and where it lies.
import { basename, dirname, join, sep } from "node:path";
import { SYSTEM } from "../../shared/platform.ts";
import { onShutdown } from "../../shared/process/shutdown.ts";
import { writeAtomically } from "../../shared/storage/atomic_write.ts";
import { listFolder, statIfPresent } from "../../shared/storage/files.ts";
import { refuseUnexpanded } from "../../shared/storage/folders.ts";
import { sha256 } from "../../shared/storage/hash.ts";
import { isWithin, realLocation } from "../../shared/storage/paths.ts";
import { readTextFile } from "../../shared/storage/text_file.ts";
import { explainWriteError } from "../../shared/storage/write_errors.ts";
import { homeFolder, type Variables } from "../settings.ts";
import { removeTree } from "./files.ts";
import type { WorkspaceOptions } from "./installation.ts";
import { RecordFile } from "./record.ts";
import type { Repository } from "./repository.ts";
import { Store } from "./store.ts";
import { PRIVATE_SUFFIX, Workspace } from "./workspace.ts";

type Location = Pick<Repository, "root" | "env">;

const TEMPORARY_NAME = /^manifestation-[0-9a-f]{12}$/;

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
    return await Workspaces.at(await runFolder(repository, name), repository, options);
  }

  static async at(folder: string, repository: Repository, options: WorkspaceOptions): Promise<Workspaces> {
    release(folder);
    return new Workspaces(await openStore(folder, repository), folder, options);
  }

  /** Removes a set without opening it, if there is one. */
  static async remove(repository: Location, name: string): Promise<void> {
    await removeSet(await runFolder(repository, name));
  }

  /** Its files appear at the first checkout. In one for an agent, installs never reach an outside Python. */
  workspace(name: string, { forAgent = false }: { forAgent?: boolean } = {}): Workspace {
    const workspace = this.#byName.get(name) ??
      new Workspace(this.store, join(this.#filesFolder(), name), this.#options, forAgent);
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

  /**
   * Some tools pass over any file with a dot folder in its absolute path, as Express does when it sends one, and the
   * default home is under `.local`. The files then lie in a temporary folder, which the set's folder names.
   */
  #filesFolder(): string {
    const { root, env } = this.store.repository;
    if (!this.#folder.includes(`${sep}.`) && !isWithin(root, this.#folder)) return join(this.#folder, "files");
    const known = temporaryFolderOf(this.#folder);
    if (known) return known;
    const parent = realLocation(temporaryParent(root, env));
    const folder = join(parent, `manifestation-${crypto.randomUUID().slice(-12)}`);
    writeAtomically(join(this.#folder, "location"), folder);
    try {
      Deno.mkdirSync(folder, { mode: 0o700 });
    } catch (error) {
      throw explainWriteError(error, folder);
    }
    return folder;
  }
}

/** Where the sets of one kind lie. */
export function setsFolder(env: Variables, kind: "workspaces" | "cache"): string {
  return join(realLocation(homeFolder(env)), kind);
}

export async function shortHash(text: string): Promise<string> {
  return (await sha256(text)).slice(0, 12);
}

export function openStore(folder: string, repository: Repository): Promise<Store> {
  try {
    refuseUnexpanded(folder);
    Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw explainWriteError(error, folder);
  }
  return Store.open(repository, join(folder, "store"));
}

/** Removes a set's workspaces and keeps its store. */
export async function removeFiles(folder: string): Promise<void> {
  release(folder);
  for (const files of filesFolders(folder)) {
    // Records go first, so that a workspace which is half removed is never taken for whole.
    for (const records of privateFolders(files)) await removeTree(join(records, "workspace.json"));
    await removeTree(files);
  }
}

export async function removeSet(folder: string): Promise<void> {
  await removeFiles(folder);
  await removeTree(folder);
}

export function foldersOfSet(folder: string): string[] {
  return [...filesFolders(folder), folder];
}

async function runFolder({ root, env }: Location, name: string): Promise<string> {
  return join(setsFolder(env, "workspaces"), await shortHash(`${root}\0${name}`));
}

function release(folder: string): void {
  for (const records of filesFolders(folder).flatMap(privateFolders)) new RecordFile(records).release();
}

function filesFolders(folder: string): string[] {
  return [join(folder, "files"), temporaryFolderOf(folder) ?? []].flat();
}

function privateFolders(files: string): string[] {
  return listFolder(files).filter(({ name }) => name.endsWith(PRIVATE_SUFFIX)).map(({ name }) => join(files, name));
}

/** After a restart has emptied the temporary folder, another user could have made one of the same name. */
function temporaryFolderOf(folder: string): string | undefined {
  const path = readTextFile(join(folder, "location"));
  if (!path || !TEMPORARY_NAME.test(basename(path))) return undefined;
  const info = statIfPresent(path);
  const isOurs = info?.uid === statIfPresent(folder)?.uid && realLocation(path) === join(dirname(path), basename(path));
  return info && isOurs ? path : undefined;
}

/** On Linux, `/tmp` is often kept in memory, which copies of dependencies would fill. */
function temporaryParent(root: string, env: Variables): string {
  const choices = SYSTEM === "windows" ? [env.TEMP, env.TMP] : [env.TMPDIR, "/var/tmp"];
  return choices.find((path) => path && statIfPresent(path)?.isDirectory && !isWithin(root, realLocation(path))) ??
    "/tmp";
}
