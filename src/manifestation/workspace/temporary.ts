// Workspaces for a single call. They lie in the temporary folder, and a later call removes those of a killed server.
import { join } from "node:path";
import { isDead } from "../../shared/process/liveness.ts";
import { onShutdown } from "../../shared/process/shutdown.ts";
import { logLine } from "../../shared/stdio.ts";
import { discard } from "../../shared/storage/atomic_write.ts";
import { withLock } from "../../shared/storage/lock.ts";
import { entriesIn } from "../../shared/try_fs.ts";
import { messageOf } from "../../shared/values.ts";
import type { Variables } from "../settings.ts";
import type { WorkspaceOptions } from "./installation.ts";
import { createPrivateFolder, isOwnFolder, temporaryParent } from "./locations.ts";
import type { Repository } from "./repository.ts";
import { ifUnlocked, removeSet, Workspaces } from "./workspaces.ts";

/** A set's folder is named after the pid of its server. */
const SET_NAME = /^manifestation-call-(\d+)-\w+$/;

/** This process's sets, since a dead server may have had our pid. */
const ownSets = new Set<string>();

/**
 * Lends workspaces that are removed afterwards.
 *
 * @example
 * ```ts ignore
 * await withTemporaryWorkspaces(repository, {}, (workspaces) => workspaces.workspace("verdict").checkout(commit));
 * ```
 */
export async function withTemporaryWorkspaces<T>(
  repository: Repository,
  options: WorkspaceOptions,
  work: (workspaces: Workspaces) => Promise<T>,
): Promise<T> {
  const { env, root } = repository;
  await removeAbandonedWorkspaces(env);
  const folder = join(temporaryParent(env, root), `manifestation-call-${Deno.pid}-${crypto.randomUUID().slice(-12)}`);
  createPrivateFolder(folder);
  ownSets.add(folder);
  const withdraw = onShutdown(() => discard(folder, { recursive: true }));
  try {
    return await withLock(join(folder, "lock"), async () => {
      const workspaces = await Workspaces.at(folder, repository, options);
      return await work(workspaces).finally(() => workspaces.close());
    });
  } finally {
    await removeSet(folder);
    withdraw();
    ownSets.delete(folder);
  }
}

/** Ends what killed servers left running in temporary workspaces, and removes those. A failure is only logged. */
export async function removeAbandonedWorkspaces(env: Variables): Promise<void> {
  try {
    const parent = temporaryParent(env);
    for (const { name } of entriesIn(parent)) {
      const [folder, pid] = [join(parent, name), Number(name.match(SET_NAME)?.[1])];
      const isAbandoned = pid && !ownSets.has(folder) && (pid === Deno.pid || await isDead(pid));
      // The lock has the last word, since a server in a container has pids of its own.
      if (isAbandoned && isOwnFolder(folder)) await ifUnlocked(join(folder, "lock"), () => removeSet(folder));
    }
  } catch (error) {
    logLine(`Could not clear up after a killed server: ${messageOf(error)}`);
  }
}
