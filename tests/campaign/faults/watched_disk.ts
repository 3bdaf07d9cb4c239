// The product's own disk, with a hook before every step and an account of what is durable.
import { type Disk, type DiskFile, realDisk } from "../../../src/shared/storage/disk.ts";
import type { CachedFile, PageCache } from "./page_cache.ts";

export interface Step {
  action: "create" | "append" | "write" | "sync" | "rename" | "remove" | "makeFolder" | "syncFolder";
  path: string;
}

/** Makes a step fail by throwing. A write has its hook halfway, so a failed one is torn. */
export type Hook = (step: Step) => void;

/** Whether `work` really asks the system for an fsync. The request is not passed on: the power cut is simulated. */
function syncs(work: () => void): boolean {
  const { prototype } = Deno.FsFile;
  const real = prototype.syncSync;
  let asked = false;
  prototype.syncSync = (): void => void (asked = true);
  try {
    work();
  } finally {
    prototype.syncSync = real;
  }
  return asked;
}

export function watchedDisk(cache: PageCache, hook: Hook): Disk {
  function open(step: Step, openReal: () => DiskFile, mode: number = 0o644): DiskFile {
    hook(step);
    const { path } = step;
    const known = cache.current(path);
    const file = openReal();
    const isOld = step.action === "append" && known?.kind === "cached";
    const cached: CachedFile = isOld ? known : { kind: "cached", bytes: new Uint8Array(), syncedLength: 0, mode };
    if (!isOld) cache.bind(path, cached);

    function put(bytes: Uint8Array): void {
      file.write(bytes);
      const joined = new Uint8Array(cached.bytes.length + bytes.length);
      joined.set(cached.bytes);
      joined.set(bytes, cached.bytes.length);
      cached.bytes = joined;
    }

    return {
      write(bytes: Uint8Array): void {
        put(bytes.subarray(0, bytes.length >> 1));
        hook({ action: "write", path });
        put(bytes.subarray(bytes.length >> 1));
      },
      sync(): void {
        hook({ action: "sync", path });
        if (syncs(file.sync)) cached.syncedLength = cached.bytes.length;
      },
      close: file.close,
    };
  }

  return {
    create: (path, mode) => open({ action: "create", path }, () => realDisk.create(path, mode), mode),
    append: (path) => open({ action: "append", path }, () => realDisk.append(path)),
    rename(from: string, to: string): void {
      hook({ action: "rename", path: to });
      const [moved] = [cache.current(from), cache.current(to)];
      realDisk.rename(from, to);
      cache.bind(from, undefined);
      cache.bind(to, moved);
    },
    remove(path: string, options?: { recursive: boolean }): void {
      hook({ action: "remove", path });
      cache.current(path);
      realDisk.remove(path, options);
      cache.bind(path, undefined);
    },
    makeFolder(path: string): void {
      hook({ action: "makeFolder", path });
      cache.current(path);
      realDisk.makeFolder(path);
      cache.bind(path, { kind: "folder" });
    },
    syncFolder(path: string): void {
      hook({ action: "syncFolder", path });
      if (syncs(() => realDisk.syncFolder(path))) cache.syncFolder(path);
    },
  };
}
