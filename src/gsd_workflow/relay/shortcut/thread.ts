// Waits on one lane. It lets the lane pass on a lone, short line, and hands all else to the relay.
import { decodeLine, LINE_FEED } from "../../../shared/lines.ts";
import { readBlocking } from "../../../shared/stdio.ts";
import { EventLog } from "../../events/event_log.ts";
import type { Warn } from "../../settings.ts";
import { type Lane, LANES, MAX_PASSED_BYTES } from "./lanes.ts";
import { Permit, type PermitMemory } from "./permit.ts";
import type { ServerPipes } from "./server_pipes.ts";
import { SHARED_BYTES, SharedBytes } from "./shared_bytes.ts";

/** The first message, answered by whether the lane is open. */
export interface ThreadSetup {
  lane: keyof typeof LANES;
  permit: PermitMemory;
  chunks: SharedArrayBuffer;
  pipes: ServerPipes;
  log: Pick<EventLog, "path" | "root">;
}

/** Each later message asks for a chunk. */
export interface ThreadRequest {
  /** Whether the lane may pass lines on until then. */
  mayPass?: boolean;
  pipeName?: string;
}

/** The length of a chunk, which is 0 if no more will come, or the error from writing to the client. */
export type ThreadReply = number | { name: string };

/** Sent at any time. */
export interface LogFailure {
  logFailure: string;
}

export const THREAD_URL: string = import.meta.url;

class LaneThread {
  readonly #buffer = new Uint8Array(SHARED_BYTES);
  readonly #chunks: SharedBytes;
  readonly #lane: Lane;

  constructor({ lane, permit, chunks, pipes, log: { path, root } }: ThreadSetup, onLogFailure: Warn) {
    this.#chunks = new SharedBytes(chunks);
    this.#lane = LANES[lane](pipes, new Permit(permit), new EventLog(path, root, onLogFailure));
  }

  nextChunk({ mayPass, pipeName }: ThreadRequest): ThreadReply {
    const [lane, source, buffer] = [this.#lane, this.#lane.source(pipeName), this.#buffer];
    for (let count = readBlocking(source, buffer); count; count = readBlocking(source, buffer)) {
      const isShortAndEnded = count <= MAX_PASSED_BYTES && buffer[count - 1] === LINE_FEED;
      const line = mayPass && isShortAndEnded ? decodeLine(buffer.subarray(0, count - 1)) : undefined;
      const outcome = line !== undefined && !line.includes("\n") && lane.pass(line);
      if (outcome === false) return this.#chunks.put(buffer.subarray(0, count));
      if (outcome !== true) return { name: outcome.name };
    }
    lane.close();
    return 0;
  }
}

// The relay imports this file too, for its address. Importing `IS_WORKER` would give every start one more chunk to load.
if ("postMessage" in self) {
  const port = self as unknown as MessagePort;
  port.onmessage = ({ data }: MessageEvent<ThreadSetup>): void => {
    try {
      const thread = new LaneThread(data, (logFailure) => port.postMessage({ logFailure }));
      port.onmessage = ({ data }: MessageEvent<ThreadRequest>): void => port.postMessage(thread.nextChunk(data));
      port.postMessage(true);
    } catch {
      port.postMessage(false);
    }
  };
}
