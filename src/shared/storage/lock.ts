// Exclusive kernel locks. A dead holder cannot keep one, so nothing here ever guesses whether a lock is stale.
import { dirname } from "node:path";
import { ToolError } from "../errors.ts";
import { SerialQueue } from "../queue.ts";
import { tryLockNow } from "../runtime.ts";
import { finishesWithin, sleep } from "../time.ts";
import { statIfPresent } from "./files.ts";
import { ensureFolder } from "./folders.ts";
import { explainWriteError } from "./write_errors.ts";

export interface Lock {
  release(): void;
}

export interface LockOptions {
  /** How long to wait. Allow a few hundred milliseconds at least, since even a free lock may need another thread. */
  timeoutMs?: number;
  /** Locks the existing folder at the path, which leaves no file behind. Not every system can. */
  folder?: boolean;
}

const DEFAULT_TIMEOUT_MS = 30_000;
const MAX_BURST_MS = 50;
const PAUSE_MS = 2;

/** This process's waiters for one lock. Only the first asks the kernel: many pending locks deadlock Deno 1.41. */
interface Waiters {
  queue: SerialQueue;
  burstStart: number;
  lastRelease: number;
}

const waitersByPath = new Map<string, Waiters>();

/**
 * Runs `work` while holding the lock at `path`, creating that file if need be. Not re-entrant.
 *
 * @throws {ToolError} `LOCK_TIMEOUT` if a live process holds it for too long.
 */
export async function withLock<T>(path: string, work: () => T | Promise<T>, options: LockOptions = {}): Promise<T> {
  const lock = await acquireLock(path, options);
  if (!lock) {
    const message = `Another process has held ${path} for too long. It may be paused: resume or end it, then retry.`;
    throw new ToolError("state_conflict", "LOCK_TIMEOUT", message, { path });
  }
  try {
    return await work();
  } finally {
    lock.release();
  }
}

/** Waits for the lock at `path`. Gives `undefined` if it is not free in time. */
export async function acquireLock(path: string, options: LockOptions = {}): Promise<Lock | undefined> {
  const { timeoutMs = DEFAULT_TIMEOUT_MS, folder = false } = options;
  const waiters = waitersByPath.get(path) ?? { queue: new SerialQueue(), burstStart: 0, lastRelease: -Infinity };
  waitersByPath.set(path, waiters);
  const granted = Promise.withResolvers<Lock>();
  const released = Promise.withResolvers<void>();
  let gaveUp = false;

  waiters.queue.add(async () => {
    if (gaveUp) return;
    await pauseAfterBurst(waiters);
    const file = await openAndLock(path, folder);
    let held = true;
    const release = (): void => {
      if (held) file.close();
      held = false;
      waiters.lastRelease = performance.now();
      released.resolve();
    };
    // A wait for the kernel cannot be withdrawn, so one that ends too late lets go at once.
    if (gaveUp) release();
    else granted.resolve({ release });
    await released.promise;
  }).catch(granted.reject);

  if (await finishesWithin(granted.promise, timeoutMs)) return await granted.promise;
  gaveUp = true;
  granted.promise.then((lock) => lock.release(), () => {});
  return undefined;
}

/** The kernel gives a free lock to whoever asks first, so a busy process would starve those it has to wake. */
async function pauseAfterBurst(waiters: Waiters): Promise<void> {
  const now = performance.now();
  if (now - waiters.lastRelease > PAUSE_MS) waiters.burstStart = now;
  if (now - waiters.burstStart < MAX_BURST_MS) return;
  await sleep(PAUSE_MS);
  waiters.burstStart = performance.now();
}

async function openAndLock(path: string, folder: boolean): Promise<Deno.FsFile> {
  while (true) {
    const file = folder ? Deno.openSync(path) : openLockFile(path);
    try {
      if (!tryLockNow(file)) await file.lock(true);
      // If the file was deleted while we waited, newcomers lock its successor and this lock excludes nobody.
      if (statIfPresent(path)?.ino === file.statSync().ino) return file;
    } catch (error) {
      file.close();
      throw error;
    }
    file.close();
  }
}

function openLockFile(path: string): Deno.FsFile {
  try {
    ensureFolder(dirname(path));
    return Deno.openSync(path, { create: true, write: true });
  } catch (error) {
    throw explainWriteError(error, path);
  }
}
