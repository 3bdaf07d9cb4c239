// Our processes queue on a kernel lock, which a dead holder cannot keep. Its holder then takes the lock files that the
// pipeline's own scripts respect.
import { dirname, join } from "node:path";
import { ToolError } from "../shared/errors.ts";
import { canOpenFolders, sharedTemporaryFolder } from "../shared/platform.ts";
import { statIfPresent } from "../shared/storage/files.ts";
import { sha256 } from "../shared/storage/hash.ts";
import { acquireLock, type Lock } from "../shared/storage/lock.ts";
import { readTextFile } from "../shared/storage/text_file.ts";
import { sleep } from "../shared/time.ts";
import { clip } from "../shared/values.ts";
import { claim, clearIfStale, lockContents, release } from "./lock_file.ts";

const WAIT_MS = 5000;
const RETRY_MS = 10;
const SHORTEST_KERNEL_WAIT_MS = 250;

/** Both have every link in their folder resolved. They differ when the state file itself is a link. */
export interface StateLocation {
  configured: string;
  real: string;
}

/** The lock files that guard a state file, in the order in which they are taken. */
export function lockPathsFor({ configured, real }: StateLocation): string[] {
  const files = [...new Set([configured, real])];
  const databases = [...new Set(files.map((file) => join(dirname(file), "state.sqlite")))]
    .filter((path) => statIfPresent(path));
  return [...databases, ...files].map((file) => `${file}.lock`);
}

/**
 * Runs `work` under every lock. It is synchronous, so a signal can never end the process with a lock file held.
 *
 * @throws {ToolError} `LOCK_ACQUISITION`
 */
export async function withStateLock<T>(location: StateLocation, work: () => T): Promise<T> {
  const start = performance.now();
  const waited = (): number => Math.round(performance.now() - start);
  const paths = lockPathsFor(location);
  const folders = [...new Set(paths.map((path) => dirname(path)))].sort();
  let busy = `${location.configured}.lock`;

  do {
    const folderLocks: Lock[] = [];
    try {
      for (const folder of folders) {
        const lock = await lockFolder(folder, Math.max(WAIT_MS - waited(), SHORTEST_KERNEL_WAIT_MS));
        if (!lock) throw stillHeld(busy, waited());
        folderLocks.push(lock);
      }
      do {
        const attempt = tryUnderLockFiles(paths, work);
        if ("result" in attempt) return attempt.result;
        busy = attempt.busy;
      } while (await clearIfStale(busy, waited()) && waited() < 2 * WAIT_MS);
    } finally {
      for (const lock of folderLocks) lock.release();
    }
    await sleep(RETRY_MS);
  } while (waited() < WAIT_MS);
  throw stillHeld(busy, waited());
}

function tryUnderLockFiles<T>(paths: readonly string[], work: () => T): { result: T } | { busy: string } {
  const contents = lockContents();
  const held: string[] = [];
  try {
    for (const path of paths) {
      if (!claim(path, contents)) return { busy: path };
      held.unshift(path);
    }
    return { result: work() };
  } finally {
    for (const path of held) release(path, contents);
  }
}

/** Locks the folder itself, which leaves nothing for git to see. Windows and NFS cannot, and use a stand-in file. */
async function lockFolder(folder: string, timeoutMs: number): Promise<Lock | undefined> {
  if (canOpenFolders()) {
    try {
      return await acquireLock(folder, { folder: true, timeoutMs });
    } catch {
      // This file system locks only files that are open for writing.
    }
  }
  const name = `throughline-${(await sha256(folder)).slice(0, 32)}.lock`;
  return await acquireLock(join(sharedTemporaryFolder((variable) => Deno.env.get(variable)), name), { timeoutMs });
}

function stillHeld(lockPath: string, waitedMs: number): ToolError {
  const message = `Another process held ${lockPath} for ${waitedMs} ms, and nothing was changed. ` +
    "Try again. If that process is paused or stuck, resume or end it.";
  const context = { lockPath, lockContents: clip(readTextFile(lockPath) ?? "", 1000), waitedMs };
  return new ToolError("state_conflict", "LOCK_ACQUISITION", message, context);
}
