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

/** Whether this is a compiled executable, and not a bundle under `deno run`. Deno 1.41 only ever runs us compiled. */
export const IS_COMPILED: boolean = IS_OFFLINE_RUNTIME || Deno.build.standalone;
