import { basename, join, resolve } from "node:path";
import { testTimeoutMs, type Variables } from "../settings.ts";
import { cancelled, type CommandResult, runShell } from "./command.ts";
import { installedPackagesTest } from "./dependencies.ts";
import { removeTree } from "./files.ts";
import { Installation, type WorkspaceOptions } from "./installation.ts";
import { isCache, isStatePath, isUnder, OUTPUT_FOLDERS } from "./paths.ts";
import { siteFolders } from "./python.ts";
import { RecordFile } from "./record.ts";
import type { Change, Store } from "./store.ts";
import { WorkTree } from "./work_tree.ts";

export interface CommandOptions {
  /** From the workspace's root. */
  cwd?: string;
  /** Added to the workspace's variables. */
  env?: Variables;
  timeoutMs?: number;
  signal?: AbortSignal;
  maxOutputBytes?: number;
}

export interface Work {
  commit: string;
  changes: Change[];
  /** Files inside submodules, and nested repositories, which the commit cannot hold. */
  leftOut: string[];
}

/** The ending of the folder, beside a workspace's files, that holds our index and records for it. */
export const PRIVATE_SUFFIX = ".private";

/**
 * A repository of its own, outside the user's, in which an agent writes or tests run. It has one user at a time.
 *
 * @example
 * ```ts ignore
 * await workspace.checkout(commit);
 * const { code, output } = await workspace.run("npm test");
 * ```
 */
export class Workspace {
  /** It has the name of the user's checkout, on which some tools depend. */
  readonly root: string;
  /** A folder outside `root`, which each checkout empties. */
  readonly scratch: string;
  readonly store: Store;
  readonly #options: WorkspaceOptions;
  readonly #forAgent: boolean;
  readonly #tree: WorkTree;
  readonly #record: RecordFile;
  readonly #installation: Installation;

  constructor(store: Store, parent: string, options: WorkspaceOptions, forAgent: boolean) {
    const { repository } = store;
    const folder = parent + PRIVATE_SUFFIX;
    this.root = join(parent, basename(repository.root) || "repository");
    this.scratch = join(folder, "scratch");
    this.store = store;
    this.#options = options;
    this.#forAgent = forAgent;
    this.#tree = new WorkTree(store, this.root, join(folder, "index"));
    this.#record = new RecordFile(folder, this.root);
    this.#installation = new Installation({
      repository,
      tree: this.#tree,
      record: this.#record,
      folder,
      options,
      forAgent,
      run: (command) => this.#run(command, {}),
    });
  }

  /** The commit that was last checked out or made here, by this process or an earlier one. */
  get head(): string | undefined {
    return this.#record.value.head;
  }

  /** For agents and commands. It is whole after a checkout. */
  get env(): Variables {
    return this.#installation.env;
  }

  /**
   * Leaves exactly the files of `commit`, with dependencies, ready to run.
   *
   * @throws {ToolError} `SETUP_FAILED`, with the files in place; `FILTER_FAILED`, `COPY_FAILED`, `SUBMODULE_MISSING`,
   * `OBJECTS_MISSING` or `CANCELLED`
   */
  async checkout(commit: string): Promise<void> {
    if (this.#options.signal?.aborted) throw cancelled();
    this.#record.update({ head: undefined });
    await removeTree(this.scratch);
    Deno.mkdirSync(this.scratch, { recursive: true });
    const files = await this.#tree.switchTo(commit);
    await this.#installation.prepare(files, () => this.#record.update({ head: commit }));
    if (this.#forAgent) await this.#tree.checkFilters(files);
  }

  /**
   * Commits all that differs from `head`, whatever was done to the workspace's own `.git`. Ignored files, state folders
   * and dependencies are left out, and so is new build output unless it is `listed`.
   */
  async commit(message: string, { listed }: { listed?(path: string): boolean } = {}): Promise<Work> {
    const { head, store, root } = this;
    if (head === undefined) throw new Error("Nothing is checked out in this workspace.");
    this.#installation.restorePython();
    // A kill may have come between staging and recording the last commit.
    const files = await this.#tree.resetIndex(head);
    const { modified, deleted, untracked } = await this.#tree.differences();
    const output = OUTPUT_FOLDERS.filter((folder) => !files.some(({ path }) => isUnder(folder, path)));
    const isInstalled = installedPackagesTest(root);
    const isWork = (path: string): boolean =>
      !isStatePath(path, store.repository.subfolder) && !this.#installation.isByproduct(path);
    const isOutput = (path: string): boolean => isCache(path) || output.some((folder) => path.startsWith(`${folder}/`));
    const isNewWork = (path: string): boolean =>
      isWork(path) && !isInstalled(path) && (!isOutput(path) || (listed?.(path) ?? false));
    const added = untracked.filter(isNewWork);
    const isRepository = (path: string): boolean => path.endsWith("/");

    const present = [...modified.filter(isWork), ...added.filter((path) => !isRepository(path))];
    const gone = deleted.filter(isWork);
    const tree = present.length + gone.length === 0 ? head : await this.#tree.stage(present, gone);
    const changes = await store.changes(head, tree);
    const commit = changes.length === 0 ? head : await store.commitTree(tree, head, message);
    this.#record.update({ head: commit });
    const inSubmodules = (await this.#tree.changesInSubmodules(files)).filter(isNewWork);
    return { commit, changes, leftOut: [...added.filter(isRepository), ...inSubmodules] };
  }

  /** Runs a line in bash, with `pipefail`, `CI=1` and a fixed locale. @throws {ToolError} `CANCELLED` */
  run(command: string, options: CommandOptions = {}): Promise<CommandResult> {
    // `uv run` would otherwise build the project again in its copied environment, which takes the network.
    const hasEnvironment = siteFolders(resolve(this.root, options.cwd ?? "", ".venv")).length > 0;
    return this.#run(command, { ...options, env: { ...hasEnvironment && { UV_NO_SYNC: "1" }, ...options.env } });
  }

  /** Puts a process on record, so that the next server ends it if this one is killed. */
  track(pid: number): void {
    this.#record.update({ process: { pid, started: Date.now() } });
  }

  async #run(command: string, { cwd = "", env, ...limits }: CommandOptions): Promise<CommandResult> {
    const result = await runShell(command, {
      cwd: resolve(this.root, cwd),
      env: { ...this.env, ...env },
      timeoutMs: limits.timeoutMs ?? testTimeoutMs(this.store.repository.env),
      signal: AbortSignal.any([limits.signal ?? [], this.#options.signal ?? []].flat()),
      maxOutputBytes: limits.maxOutputBytes,
      onStart: (pid) => this.track(pid),
    });
    this.#record.update({ process: undefined });
    return result;
  }
}
