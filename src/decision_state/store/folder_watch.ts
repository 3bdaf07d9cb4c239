import { attempt } from "../../shared/try_fs.ts";

/** Deno queues this many events and silently drops the rest, so a run this long may have lost some. */
const EVENT_QUEUE_LENGTH = 16;

/** Collects the paths that the system reports as changed in some folders. */
export class FolderWatch {
  #watcher: Deno.FsWatcher | undefined;
  #paths: string[] = [];
  #working = false;

  /** False where the system gives no events, for example once its limit on watches is reached. */
  get working(): boolean {
    return this.#working;
  }

  /** Watches these folders in place of any before. */
  start(folders: string[]): void {
    this.stop();
    try {
      if (folders.length > 0) this.#follow(this.#watcher = Deno.watchFs(folders, { recursive: false }));
      this.#working = true;
    } catch {
      // The owner falls back on looking at every file.
    }
  }

  stop(): void {
    const watcher = this.#watcher;
    this.#watcher = undefined;
    this.#working = false;
    this.#paths = [];
    // Closing one that has already ended throws.
    attempt(() => watcher?.close());
  }

  /** The paths reported since the last call, or `undefined` if there may have been more. */
  takeChanged(): string[] | undefined {
    const paths = this.#paths.splice(0);
    return paths.length < EVENT_QUEUE_LENGTH ? paths : undefined;
  }

  async #follow(watcher: Deno.FsWatcher): Promise<void> {
    try {
      for await (const { kind, paths, flag } of watcher) {
        if (flag === "rescan") break;
        if (kind !== "access" && this.#paths.length < EVENT_QUEUE_LENGTH) this.#paths.push(...paths);
      }
    } catch {
      // Handled below, like any other end.
    }
    if (this.#watcher === watcher) this.stop();
  }
}
