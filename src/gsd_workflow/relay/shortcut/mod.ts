// Deno 1.41 can wait on stdin only in a thread. To save waking the relay's as well, that thread may send a call itself.
// Delete this folder when 1.41 is dropped.
import type { ChunkSource } from "../../../shared/pump.ts";
import type { EventLog } from "../../events/event_log.ts";
import { THREAD, type ThreadSetup } from "./input_thread.ts";
import { Permit } from "./permit.ts";
import { SharedBytes } from "./shared_bytes.ts";

export interface Shortcut {
  /** Standard input, less the calls that used the permit. */
  source: ChunkSource;
  permit: Permit;
}

export function startShortcut(serverPid: number, { path, root }: EventLog): Shortcut {
  const permit = new Permit();
  const chunks = new SharedBytes();
  const setup: ThreadSetup = { permit: permit.memory, chunks: chunks.memory, serverPid, log: { path, root } };
  const thread = new Worker(THREAD.url, { type: "module", name: THREAD.name });
  let deliver: (chunk: Uint8Array | undefined) => void;
  thread.onmessage = ({ data }: MessageEvent<number | null>): void => deliver(data ? chunks.take(data) : undefined);
  thread.postMessage(setup);
  const source: ChunkSource = () =>
    new Promise((resolve) => {
      deliver = resolve;
      thread.postMessage("more");
    });
  return { source, permit };
}
