// Deno waits on stdin only in a thread, and a turn of its event loop costs more than our work on a call. So while calls
// and answers take turns, two threads pass them on and the relay sleeps.
import { giveUpOnClient } from "../../../shared/mcp/client_output.ts";
import type { ChunkSource } from "../../../shared/pump.ts";
import { sleep } from "../../../shared/time.ts";
import type { EventLog } from "../../events/event_log.ts";
import { Permit } from "./permit.ts";
import { closeAndIdentify, type PipeEnd, type ServerPipes } from "./server_pipes.ts";
import { SharedBytes } from "./shared_bytes.ts";
import { type LogFailure, THREAD_URL, type ThreadReply, type ThreadRequest, type ThreadSetup } from "./thread.ts";

/** The relay's own way to the server's output. */
interface OwnReader {
  stream: ReadableStream<Uint8Array>;
  read: ChunkSource;
}

interface Thread {
  worker: Worker;
  read(request: ThreadRequest): ReturnType<ChunkSource>;
}

const DELIVERY_POLL_MS = 10;

export class Shortcut {
  readonly permit: Permit;
  /** Standard input, less the calls that used the permit. */
  readonly clientInput: ChunkSource;
  readonly #answers: Thread;
  /** The pipes that the server's stdout may be, until we have tried to hand it over. */
  #candidates: PipeEnd[] | undefined;
  #handedOver: PipeEnd | undefined;

  private constructor(permit: Permit, calls: Thread, answers: Thread, { outputs }: ServerPipes) {
    this.permit = permit;
    this.clientInput = (mayPass) => calls.read({ mayPass });
    this.#answers = answers;
    this.#candidates = outputs;
  }

  /** Gives nothing if a thread cannot load or cannot open its pipes. Nothing has been read by then. */
  static async open(pipes: ServerPipes, log: EventLog): Promise<Shortcut | undefined> {
    const permit = new Permit();
    const [calls, answers] = await Promise.all([
      startThread({ lane: "calls", permit: permit.memory, pipes }, log),
      startThread({ lane: "answers", permit: permit.memory, pipes }, log),
    ]);
    if (calls && answers) return new Shortcut(permit, calls, answers, pipes);
    (calls ?? answers)?.worker.terminate();
    return undefined;
  }

  /** The server's next chunk, less the answers to calls that used the permit. From the first offer on, a thread reads. */
  nextOutput({ stream, read }: OwnReader, mayPass: boolean): ReturnType<ChunkSource> {
    if (this.#candidates && !this.permit.isWithdrawn) {
      this.#handedOver = closeAndIdentify(stream, this.#candidates);
      this.#candidates = undefined;
    }
    return this.#handedOver ? this.#answers.read({ mayPass, pipeName: this.#handedOver.name }) : read();
  }

  /** Waits until the client has been given every answer that a thread logged. */
  async flush(): Promise<void> {
    while (this.permit.isDelivering) await sleep(DELIVERY_POLL_MS);
  }
}

async function startThread(setup: Omit<ThreadSetup, "chunks" | "log">, log: EventLog): Promise<Thread | undefined> {
  const chunks = new SharedBytes();
  const worker = new Worker(THREAD_URL, { type: "module" });
  const isReady = await new Promise((resolve) => {
    worker.onmessage = ({ data }: MessageEvent<boolean>): void => resolve(data);
    worker.onerror = (event: ErrorEvent): void => {
      event.preventDefault();
      resolve(false);
    };
    worker.postMessage({ ...setup, chunks: chunks.memory, log: { path: log.path, root: log.root } });
  });
  if (!isReady) return void worker.terminate();

  // From here on it may hold a line, so an error in it must end the relay.
  worker.onerror = null;
  let deliver: (chunk: Uint8Array | undefined) => void;
  worker.onmessage = ({ data }: MessageEvent<ThreadReply | LogFailure>): void => {
    if (typeof data === "number") deliver(data > 0 ? chunks.take(data) : undefined);
    else if ("logFailure" in data) log.reportFailure(data.logFailure);
    else giveUpOnClient(data);
  };
  const read: Thread["read"] = (request) =>
    new Promise((resolve) => {
      deliver = resolve;
      worker.postMessage(request);
    });
  return { worker, read };
}
