// Waits on one lane. It lets the lane pass on a lone, short line, and hands all else to the relay.
import { decodeLine, LINE_FEED } from "../../../shared/lines.ts";
import { readBlocking } from "../../../shared/stdio.ts";
import { EventLog } from "../../events/event_log.ts";
import { type Lane, LANES, MAX_PASSED_BYTES } from "./lanes.ts";
import { Permit, type PermitMemory } from "./permit.ts";
import type { PipeEnd } from "./server_pipes.ts";
import { SHARED_BYTES, SharedBytes } from "./shared_bytes.ts";

/** The first message, answered by whether the lane is open. Each later one asks for a chunk, and gives `mayPass`. */
export interface ThreadSetup {
  lane: keyof typeof LANES;
  permit: PermitMemory;
  chunks: SharedArrayBuffer;
  pipe: PipeEnd;
  log: Pick<EventLog, "path" | "root">;
}

/** The length of a chunk, which is 0 if no more will come, or the name of the error from writing to the client. */
export type ThreadReply = number | { name: string };

export const THREAD_URL: string = import.meta.url;

class LaneThread {
  readonly #buffer = new Uint8Array(SHARED_BYTES);
  readonly #chunks: SharedBytes;
  readonly #lane: Lane;
  /** After a failure all goes to the relay, which reports its own. */
  #canLog = true;

  constructor({ lane, permit, chunks, pipe, log: { path, root } }: ThreadSetup) {
    this.#chunks = new SharedBytes(chunks);
    this.#lane = LANES[lane](pipe, new Permit(permit), new EventLog(path, root, () => this.#canLog = false));
  }

  nextChunk(mayPass: boolean): ThreadReply {
    const [lane, buffer] = [this.#lane, this.#buffer];
    for (let count = readBlocking(lane.source, buffer); count; count = readBlocking(lane.source, buffer)) {
      const isShortAndEnded = count <= MAX_PASSED_BYTES && buffer[count - 1] === LINE_FEED;
      const line = mayPass && this.#canLog && isShortAndEnded ? decodeLine(buffer.subarray(0, count - 1)) : undefined;
      const outcome = line !== undefined && !line.includes("\n") && lane.pass(line);
      if (outcome === false) return this.#chunks.put(buffer.subarray(0, count));
      if (outcome !== true) return { name: outcome.name };
    }
    lane.close();
    return 0;
  }
}

// The relay imports this file too, for its address.
if ("postMessage" in self) {
  const port = self as unknown as MessagePort;
  port.onmessage = ({ data }: MessageEvent<ThreadSetup>): void => {
    try {
      const thread = new LaneThread(data);
      port.onmessage = ({ data }: MessageEvent<boolean>): void => port.postMessage(thread.nextChunk(data));
      port.postMessage(true);
    } catch {
      port.postMessage(false);
    }
  };
}
