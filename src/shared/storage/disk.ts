// Every write of stored state passes through here, so that tests can fail it or cut power at any step.
import { canOpenFolders, hasPermissionBits } from "../platform.ts";
import { writeAllSync } from "../stdio.ts";
import { retryWhileBusy } from "./retry.ts";

export interface DiskFile {
  write(bytes: Uint8Array): void;
  sync(): void;
  close(): void;
}

export interface Disk {
  /** Creates a file that must not exist yet, with exactly `mode` if one is given. */
  create(path: string, mode?: number): DiskFile;
  /** Opens a file for appending, creating it if need be. */
  append(path: string): DiskFile;
  rename(from: string, to: string): void;
  /** Removes a file, a link or, with `recursive`, a folder and all in it. */
  remove(path: string, options?: { recursive: boolean }): void;
  /** Creates one folder, whose parent must exist. */
  makeFolder(path: string): void;
  syncFolder(path: string): void;
}

function asDiskFile(file: Deno.FsFile): DiskFile {
  return { write: (bytes) => writeAllSync(file, bytes), sync: () => file.syncSync(), close: () => file.close() };
}

export const realDisk: Disk = {
  create(path: string, mode?: number): DiskFile {
    const file = retryWhileBusy(() => Deno.openSync(path, { write: true, createNew: true, mode }));
    try {
      // The umask may have taken bits away.
      if (mode !== undefined && hasPermissionBits()) Deno.chmodSync(path, mode);
    } catch {
      // Some file systems have no permission bits to keep.
    }
    return asDiskFile(file);
  },
  append: (path) => asDiskFile(Deno.openSync(path, { append: true, create: true })),
  rename: (from, to) => retryWhileBusy(() => Deno.renameSync(from, to)),
  remove: (path, options) => retryWhileBusy(() => Deno.removeSync(path, options)),
  makeFolder: (path) => Deno.mkdirSync(path),
  syncFolder(path: string): void {
    if (!canOpenFolders()) return;
    const folder = Deno.openSync(path);
    try {
      folder.syncSync();
    } finally {
      folder.close();
    }
  },
};

export let disk: Disk = realDisk;

/** Replaces the disk for this process. For fault injection only. */
export function useDisk(replacement: Disk): void {
  disk = replacement;
}
