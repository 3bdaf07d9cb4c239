import { ToolError } from "../../shared/errors.ts";
import { onShutdown } from "../../shared/process/shutdown.ts";
import { discard } from "../../shared/storage/atomic_write.ts";
import { appendEvent, newEventSessionId } from "../../shared/storage/jsonl.ts";
import { listFolder, statIfPresent } from "../../shared/storage/files.ts";
import { ensureIgnoredFolder } from "../../shared/storage/folders.ts";
import { formatJson } from "../../shared/storage/json_file.ts";
import { withLock } from "../../shared/storage/lock.ts";
import { portablePath, refuseStrayStateFolder, resolveInside } from "../../shared/storage/paths.ts";
import {
  commitChanges,
  confirmChanges,
  hasUnfinishedChanges,
  recoverChanges,
  type TransactionArea,
} from "../../shared/storage/transaction.ts";
import type { Warning } from "../../shared/tools/envelope.ts";
import { type FailedSearches, ProjectFiles } from "./project_files.ts";
import { initialState, STATE_FILE } from "./state_file.ts";
import { findByIdOrHandle } from "../rules/handles.ts";
import { Catalog } from "../rules/catalog.ts";
import { loadCatalog, saveCatalog } from "./catalog_cache.ts";
import { CatalogSync } from "./catalog_sync.ts";
import { CHANGE_LOG, logChanges } from "./change_log.ts";
import { Draft } from "./draft.ts";
import { RECORD_FOLDERS } from "../model/entry.ts";
import { eventLogPath, localPath, locateStoreFor, type StoreLocation } from "./location.ts";
import { readCurrent } from "./record_files.ts";
import { saveCheckoutId } from "./sessions.ts";
import type { View } from "./view.ts";

export interface StoreOptions {
  /** Watches the folders, which suits a process that makes many calls. It must then `close` the store, or exit. */
  watch?: boolean;
  /** Lets reads save the cache and undo what a crash left. Without it, only `write` changes anything. */
  maintain?: boolean;
}

const CACHE = "catalog.cache";
/** Reading fewer records than this again is quicker than saving the cache. */
const MIN_UNSAVED_RECORDS = 32;
const IDLE_BEFORE_SAVING_MS = 1_000;

/** One state folder. Any number of processes may each have their own on the same folder. */
export class Store {
  readonly location: StoreLocation;
  readonly #options: StoreOptions;
  readonly #area: TransactionArea;
  readonly #eventSessionId = newEventSessionId("decision-state");
  readonly #removeShutdownHook: (() => void) | undefined;
  /** The stores of the other worktrees that calls have named, by their root and folder. */
  readonly #worktrees = new Map<string, Store>();
  readonly #failedSearches: FailedSearches = { paths: [], snapshots: new Set() };
  #sync: Promise<CatalogSync> | undefined;
  #saveTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(location: StoreLocation, options: StoreOptions = {}) {
    this.location = location;
    this.#options = options;
    this.#area = { root: location.folder, scratch: localPath(location) };
    this.#removeShutdownHook = options.maintain ? onShutdown(() => this.saveCache()) : undefined;
  }

  /** This store, or that of the other worktree in which one of `paths` lies. */
  forPaths(paths: readonly string[]): Store {
    const location = locateStoreFor(this.location, paths);
    if (location === this.location) return this;
    const key = JSON.stringify([location.root, location.folder]);
    const store = this.#worktrees.get(key) ?? new Store(location, this.#options);
    this.#worktrees.set(key, store);
    return store;
  }

  /** This store, unless the record is only in that of a worktree to which an earlier call led. */
  async forRecord(id: string | undefined): Promise<Store> {
    if (!id || this.#worktrees.size === 0) return this;
    for (const store of [this, ...this.#worktrees.values()]) {
      if (findByIdOrHandle((await store.read()).catalog, id)) return store;
    }
    return this;
  }

  /** The store as it is now. It takes no lock unless a write is under way, and never creates the folder. */
  async read(warnings: Warning[] = []): Promise<View> {
    if (this.#options.maintain && hasUnfinishedChanges(this.#area)) {
      await this.#locked(() => {}).catch((error) => {
        if (!(error instanceof ToolError)) throw error;
        warnings.push({ message: `An unfinished write could not be undone. ${error.message}`, code: error.code });
      });
    }
    return await this.#view(warnings);
  }

  /** Runs `plan` under the lock, on the store as it is then, and commits what it drafts. `plan` may run twice. */
  async write<T>(warnings: Warning[], plan: (draft: Draft) => T | Promise<T>): Promise<T> {
    const { folder, setting } = this.location;
    if (!statIfPresent(folder)) {
      // A call that fails or changes nothing must not leave a state folder behind.
      const dryRun = new Draft(await this.#view([]));
      const result = await plan(dryRun);
      if (dryRun.files.size === 0) {
        warnings.push(...dryRun.view.warnings);
        return result;
      }
      refuseStrayStateFolder(folder, { name: "DECISION_STATE_DIR", value: setting });
    }
    // Loading a large store is slow, so it is done before others have to wait for us.
    if (!this.#sync) await this.#view([]);
    return await this.#locked(async () => {
      const draft = new Draft(await this.#view(warnings));
      const result = await plan(draft);
      if (draft.files.size > 0) this.#commit(draft);
      else confirmChanges(this.#area, Object.values(RECORD_FOLDERS));
      return result;
    });
  }

  async close(): Promise<void> {
    this.#removeShutdownHook?.();
    clearTimeout(this.#saveTimer);
    (await this.#sync)?.close();
    for (const store of this.#worktrees.values()) await store.close();
  }

  async #locked<T>(work: () => T | Promise<T>): Promise<T> {
    for (const name of [".gitignore", "lock"]) this.#localFile(name);
    ensureIgnoredFolder(this.#area.scratch);
    return await withLock(localPath(this.location, "lock"), () => {
      const undone = recoverChanges(this.#area).map((path) => portablePath(this.location.folder, path));
      if (undone.length > 0) logChanges(this.#localFile(CHANGE_LOG), undone);
      return work();
    });
  }

  /** A repository may have shipped links here, although git is told to ignore the folder. */
  #localFile(name: string): string {
    return resolveInside(this.location.folder, localPath(this.location, name));
  }

  #commit({ view, files, events, newCheckout, time }: Draft): void {
    // With the first record and no later, so that branches inherit the file and do not each add their own.
    const isFirst = view.catalog.documents.length === 0 && !files.has(STATE_FILE);
    if (isFirst && !listFolder(this.location.folder).some(({ name }) => name === STATE_FILE)) {
      files.set(STATE_FILE, formatJson(initialState()));
    }
    const [changeLog, eventLog] = [this.#localFile(CHANGE_LOG), eventLogPath(this.location)];
    resolveInside(this.location.folder, eventLog);
    if (newCheckout) saveCheckoutId(this.location, newCheckout);
    // The cache and the change log name records too. Another process may save the cache during the commit.
    const removes = [...files.values()].includes(null);
    if (removes) this.#deleteLocalCopies();
    commitChanges(this.#area, Array.from(files, ([path, content]) => ({ path, content })));
    if (removes) this.#deleteLocalCopies();
    logChanges(changeLog, removes ? undefined : [...files.keys()]);
    for (const { type, payload } of events) {
      appendEvent(eventLog, { type, timestamp: time, sessionId: this.#eventSessionId, payload }, { bounded: true });
    }
  }

  /** Deletes the cache, the change log, and the temporary files that a killed writer may have left. */
  #deleteLocalCopies(): void {
    for (const { name } of listFolder(this.#area.scratch)) {
      if (name === CACHE || name.startsWith("changes.") || name.endsWith(".tmp")) {
        discard(localPath(this.location, name));
      }
    }
  }

  async #load(): Promise<CatalogSync> {
    const catalog = await loadCatalog(localPath(this.location, CACHE)) ?? new Catalog();
    return new CatalogSync(this.location, catalog, { watch: this.#options.watch ?? false });
  }

  async #view(warnings: Warning[]): Promise<View> {
    const isFirst = !this.#sync;
    const sync = await (this.#sync ??= this.#load());
    sync.refresh();
    if (this.#options.maintain && sync.unsaved >= MIN_UNSAVED_RECORDS) {
      clearTimeout(this.#saveTimer);
      if (isFirst) await this.saveCache();
      else this.#saveTimer = setTimeout(() => this.saveCache(), IDLE_BEFORE_SAVING_MS);
    }
    return {
      location: this.location,
      catalog: sync.catalog,
      problems: sync.problems(),
      files: new ProjectFiles(this.location, this.#failedSearches),
      warnings,
      contentOf: (entry) => readCurrent(this.location, sync.catalog, entry),
    };
  }

  async saveCache(): Promise<void> {
    const sync = await this.#sync;
    if (!sync || sync.unsaved < MIN_UNSAVED_RECORDS) return;
    sync.unsaved = 0;
    try {
      // Saving must not bring back a state folder that has been removed.
      if (!statIfPresent(this.location.folder)) return;
      this.#localFile(".gitignore");
      ensureIgnoredFolder(this.#area.scratch);
      const saved = sync.catalog.all();
      await saveCatalog(this.#localFile(CACHE), sync.catalog, () => {
        // The cache must not bring back a record that another process has forgotten.
        sync.refresh();
        return saved.every(({ file }) => sync.catalog.inFile(file));
      });
    } catch {
      // A read-only checkout works without a cache.
    }
  }
}
