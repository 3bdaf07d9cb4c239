// Everything that differs between Deno 2.x and the offline compiler's 1.41. Delete it when 1.41 is dropped.

const IS_OFFLINE_RUNTIME: boolean = Deno.version.deno.startsWith("1.");

/** Takes an exclusive lock if that needs no wait. Always false on 1.41, which cannot ask without waiting. */
export function tryLockNow(file: Deno.FsFile): boolean {
  return !IS_OFFLINE_RUNTIME && file.tryLockSync(true);
}

/**
 * Throws when there is no such process. Deno 1.41 sends signal 0 only through `node:process`, which runs the `kill`
 * program and takes any failure for a death, even that of finding `kill` on `PATH`.
 */
export async function probeProcess(pid: number): Promise<void> {
  if (!IS_OFFLINE_RUNTIME) Deno.kill(pid, 0);
  else if (Deno.build.os === "linux") Deno.statSync(`/proc/${pid}`);
  else (await import("node:process")).default.kill(pid, 0);
}

let existsSync: ((path: string) => boolean) | undefined;

/**
 * A quick first look for a file that is seldom there: a failed `stat` costs four times as much, in building its error.
 * Always true on 2.x, where `node:fs` takes 25 ms to load, and on 1.41 until it has loaded.
 */
export function mayExist(path: string): boolean {
  if (IS_OFFLINE_RUNTIME && !existsSync) import("node:fs").then((fs) => existsSync = fs.existsSync);
  return existsSync?.(path) ?? true;
}

/** Whether this is a compiled executable, and not a bundle under `deno run`. Deno 1.41 only ever runs us compiled. */
export const IS_COMPILED: boolean = IS_OFFLINE_RUNTIME || Deno.build.standalone;

/** The operations beneath a child's stream. Do not use them together with the stream's own reads or writes. */
export interface BarePipe {
  /** Resolves to the count, which is 0 at the end. */
  read(into: Uint8Array): Promise<number>;
  /** Must not be called again before it has settled. */
  writeAll(bytes: Uint8Array): Promise<void>;
}

/**
 * Deno 1.41's streams take longer over a short message than the pipe does. This reaches past them, by internals that
 * cannot change in that one release. There is no such thing on 2.x, whose streams are quick.
 */
export function barePipe(stream: ReadableStream<Uint8Array> | WritableStream<Uint8Array>): BarePipe | undefined {
  if (!IS_OFFLINE_RUNTIME) return undefined;
  const rid: number | undefined = Object.getOwnPropertySymbols(stream)
    .filter(({ description }) => description?.startsWith("[[resourceBacking"))
    .map((symbol) => Reflect.get(stream, symbol)?.rid).find(Boolean);
  if (rid === undefined) return undefined;
  const { core } = Reflect.get(Deno, Reflect.get(Deno, "internal"));
  return { read: (into) => core.read(rid, into), writeAll: (bytes) => core.writeAll(rid, bytes) };
}
