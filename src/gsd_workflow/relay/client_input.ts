// Deno reads stdin on a second thread, and waking that costs a relayed call more than all our own work on it.
import { canWatchPipes } from "../../shared/platform.ts";
import type { ChunkSource } from "../../shared/pump.ts";
import { stdinSource } from "../../shared/stdio.ts";

/** Standard input, read by the event loop itself where that can be done. It takes some 30 ms and 12 MiB to set up. */
export async function watchedStdin(): Promise<ChunkSource> {
  if (!canWatchPipes()) return stdinSource();
  try {
    const [{ Socket }, { fstatSync }] = await Promise.all([import("node:net"), import("node:fs")]);
    const [input, ...outputs] = [0, 1, 2].map((descriptor) => fstatSync(descriptor));
    // Watching makes it non-blocking. Where one socket is an output too, as under socat, long writes would then fail.
    if (outputs.some(({ dev, ino }) => dev === input?.dev && ino === input.ino)) return stdinSource();
    const socket = new Socket({ fd: 0, readable: true, writable: false });
    // Whoever reads this input after us expects it to block.
    addEventListener("unload", () => Reflect.get(socket, "_handle")?.setBlocking?.(true));
    const chunks = socket[Symbol.asyncIterator]();
    // A connection that breaks is an end of input too.
    return () => chunks.next().then(({ value }) => value, () => undefined);
  } catch {
    // It is a file or a terminal.
    return stdinSource();
  }
}
