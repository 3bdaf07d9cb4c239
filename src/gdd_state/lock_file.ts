// One lock file of the protocol that the pipeline's own scripts use. Its name, content and timings are theirs.
import { isDead } from "../shared/process/liveness.ts";
import { createFile, discard } from "../shared/storage/atomic_write.ts";
import { fileHolds, unlessMissing } from "../shared/storage/files.ts";
import { removeIfPresent } from "../shared/storage/folders.ts";
import { readTextFile } from "../shared/storage/text_file.ts";
import { sleep } from "../shared/time.ts";
import { isObject, tryParseJson } from "../shared/values.ts";

const EXPIRY_MS = 60_000;
const GARBAGE_EXPIRY_MS = 2000;
const RECHECK_MS = 250;

/**
 * A tab at the end of the JSON marks a lock as Throughline's. Those are only ever held under the kernel lock, so its next
 * holder knows one to be left over, even if the dead owner's pid is a zombie's or has been reused.
 */
const OUR_MARK = /\t[}\n]$/;

export function lockContents(): string {
  const lock = JSON.stringify({ pid: Deno.pid, host: Deno.hostname(), acquired_at: new Date().toISOString() });
  // Inside the brace, so that a lock which a power cut tore is never whole JSON without the mark.
  return `${lock.slice(0, -1)}\t}`;
}

/** Creates the lock. Returns false if someone else has it. */
export function claim(path: string, contents: string): boolean {
  try {
    createFile(path, contents, { sync: false });
    return true;
  } catch (error) {
    if (error instanceof Deno.errors.AlreadyExists) return false;
    throw error;
  }
}

/** Leaves alone a lock that someone took over from us. */
export function release(path: string, contents: string): void {
  try {
    if (fileHolds(path, new TextEncoder().encode(contents))) discard(path);
  } catch {
    // The change is made, and our next holder clears the lock.
  }
}

/**
 * Removes the lock if it is stale. Call it under the kernel lock, so that no two of us clear the same one.
 *
 * @param watchedMs How long the caller has waited, which ages a lock whose file time lies in the future.
 * @returns whether the lock is gone.
 */
export async function clearIfStale(path: string, watchedMs: number): Promise<boolean> {
  const modified = unlessMissing(() => Deno.lstatSync(path).mtime?.getTime() ?? 0);
  if (modified === undefined) return true;
  const contents = readTextFile(path);
  const fileAge = modified > Date.now() ? watchedMs : Date.now() - modified;
  if (!await isStale(contents ?? "", fileAge) || readTextFile(path) !== contents) return false;
  removeIfPresent(path);
  return true;
}

/**
 * Whether a lock file is stale, for a caller without the kernel lock. It is checked twice, since a live server's lock
 * looks stale for the moment that it is held.
 *
 * @example
 * for (const lock of locate(root, env).locks) if (await isLockLeftOver(lock)) console.log(`${lock} is stale`);
 */
export async function isLockLeftOver(path: string): Promise<boolean> {
  const modified = unlessMissing(() => Deno.lstatSync(path).mtime?.getTime() ?? 0);
  const contents = readTextFile(path);
  if (modified === undefined || !await isStale(contents ?? "", Date.now() - modified)) return false;
  await sleep(RECHECK_MS);
  return readTextFile(path) === contents;
}

async function isStale(contents: string, fileAge: number): Promise<boolean> {
  const lock = tryParseJson(contents);
  if (!isObject(lock) || typeof lock.pid !== "number" || typeof lock.host !== "string") {
    // Its owner may be between creating and filling it.
    return fileAge >= GARBAGE_EXPIRY_MS;
  }
  const age = Date.now() - (typeof lock.acquired_at === "string" ? Date.parse(lock.acquired_at) : NaN);
  if (Number.isNaN(age) || (age < 0 ? fileAge : age) > EXPIRY_MS) return true;
  return lock.host === Deno.hostname() && (OUR_MARK.test(contents) || await isDead(lock.pid));
}
