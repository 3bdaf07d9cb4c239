// Deno waits on stdin only in a thread, and a turn of its event loop costs more than our work on a call. So while calls
// and answers take turns, two threads pass them on and the relay sleeps.
import { giveUpOnClient } from "../../../shared/mcp/client_output.ts";
import type { ChunkSource } from "../../../shared/pump.ts";
import type { EventLog } from "../../events/event_log.ts";
import { Permit } from "./permit.ts";
import type { ServerPipes } from "./server_pipes.ts";
import { SharedBytes } from "./shared_bytes.ts";
import { THREAD_URL, type ThreadReply, type ThreadSetup } from "./thread.ts";

/** The relay's own way to the server's output. */
interface OwnReader {
  stream: ReadableStream<Uint8Array>;
  read: ChunkSource;
}

export class Shortcut {
  readonly permit: Permit;
  /** Standard input, less the calls that used the permit. */
  readonly clientInput: ChunkSource;
  readonly #answers: ChunkSource;
  #hasHandedOver = false;

  private constructor(permit: Permit, calls: ChunkSource, answers: ChunkSource) {
    this.permit = permit;
    this.clientInput = calls;
    this.#answers = answers;
  }

  /** Gives nothing if a thread cannot start or cannot open its pipe. Nothing has been read by then. */
  static async open({ stdin, stdout }: ServerPipes, { path, root }: EventLog): Promise<Shortcut | undefined> {
    const permit = new Permit();
    const setup = { permit: permit.memory, log: { path, root } };
    const [calls, answers] = await Promise.all([
      startThread({ ...setup, lane: "calls", pipe: stdin }),
      startThread({ ...setup, lane: "answers", pipe: stdout }),
    ]);
    if (calls && answers) return new Shortcut(permit, calls.read, answers.read);
    (calls ?? answers)?.worker.terminate();
    return undefined;
  }

  /** The server's next chunk, less the answers to calls that used the permit. From the first offer on, a thread reads. */
  async nextOutput({ stream, read }: OwnReader, mayPass: boolean): ReturnType<ChunkSource> {
    if (!this.#hasHandedOver) {
      if (this.permit.isWithdrawn) return await read();
      this.#hasHandedOver = true;
      // While our end is open, every answer wakes this thread as well.
      await stream.cancel().catch(() => {});
    }
    return await this.#answers(mayPass);
  }
}

async function startThread(
  setup: Omit<ThreadSetup, "chunks">,
): Promise<{ worker: Worker; read: ChunkSource } | undefined> {
  const chunks = new SharedBytes();
  const worker = new Worker(THREAD_URL, { type: "module" });
  const isReady = await new Promise((resolve) => {
    worker.onmessage = ({ data }: MessageEvent<boolean>): void => resolve(data);
    worker.onerror = (event: ErrorEvent): void => {
      event.preventDefault();
      resolve(false);
    };
    worker.postMessage({ ...setup, chunks: chunks.memory });
  });
  if (!isReady) return void worker.terminate();

  // From here on it may hold a line, so an error in it must end the relay.
  worker.onerror = null;
  let deliver: (chunk: Uint8Array | undefined) => void;
  worker.onmessage = ({ data }: MessageEvent<ThreadReply>): void => {
    if (typeof data === "number") deliver(data > 0 ? chunks.take(data) : undefined);
    else giveUpOnClient(data);
  };
  const read: ChunkSource = (mayPass) =>
    new Promise((resolve) => {
      deliver = resolve;
      worker.postMessage(mayPass);
    });
  return { worker, read };
}
