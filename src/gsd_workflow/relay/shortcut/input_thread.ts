// Waits on stdin. It sends a lone, short tool call to the server if it has the permit, and hands all else to the relay.
import { decodeLine, LINE_FEED, ReusingEncoder } from "../../../shared/lines.ts";
import { retryDelayMs, writeAllSync } from "../../../shared/stdio.ts";
import { listFolder, unlessMissing } from "../../../shared/storage/files.ts";
import { sleepSync } from "../../../shared/time.ts";
import { tryParseJson } from "../../../shared/values.ts";
import { EventLog } from "../../events/event_log.ts";
import { withIdentity } from "../idempotency.ts";
import { describeCall, isToolCall, logCall } from "../open_requests.ts";
import { Permit, type PermitMemory } from "./permit.ts";
import { SHARED_BYTES, SharedBytes } from "./shared_bytes.ts";

/** The first message. Each later one asks for a chunk, and is answered with its length, or `null` at the end of input. */
export interface ThreadSetup {
  permit: PermitMemory;
  chunks: SharedArrayBuffer;
  serverPid: number;
  log: Pick<EventLog, "path" | "root">;
}

export const THREAD = { name: "gsd-workflow input", url: import.meta.url };

/** What an empty pipe of the least size holds. The relay waits for our write, so that must never block. */
const MAX_CALL_BYTES = 4096;

class InputThread {
  readonly #buffer = new Uint8Array(SHARED_BYTES);
  readonly #encoder = new ReusingEncoder();
  readonly #permit: Permit;
  readonly #chunks: SharedBytes;
  readonly #log: EventLog;
  readonly #server: Deno.FsFile | undefined;
  #isAtLineStart = true;

  constructor({ permit, chunks, serverPid, log }: ThreadSetup) {
    this.#permit = new Permit(permit);
    this.#chunks = new SharedBytes(chunks);
    // The relay reports a failure, when it logs the result.
    this.#log = new EventLog(log.path, log.root, () => {});
    this.#server = reopenInputOf(serverPid);
  }

  nextChunk(): number | null {
    for (let count = this.#read(); count; count = this.#read()) {
      const chunk = this.#buffer.subarray(0, count);
      const isOneLine = this.#isAtLineStart && chunk.indexOf(LINE_FEED) === count - 1;
      this.#isAtLineStart = chunk[count - 1] === LINE_FEED;
      if (!isOneLine || count > MAX_CALL_BYTES || !this.#sendCall(chunk)) return this.#chunks.put(chunk);
    }
    // While this is open, the server sees no end to its own input.
    this.#server?.close();
    return null;
  }

  #read(): number | null {
    for (;;) {
      try {
        return Deno.stdin.readSync(this.#buffer);
      } catch (error) {
        if (error instanceof Deno.errors.ConnectionReset) return null;
        sleepSync(retryDelayMs(error));
      }
    }
  }

  #sendCall(chunk: Uint8Array): boolean {
    const server = this.#server;
    const callNumber = this.#permit.offered;
    if (!server || !callNumber) return false;
    const text = decodeLine(chunk.subarray(0, -1));
    const message = tryParseJson(text);
    // Another kind of id might not come back from the permit's note as the same value.
    if (!isToolCall(message) || !(typeof message.id === "string" || Number.isSafeInteger(message.id))) return false;
    const { line, key } = withIdentity(text, message);
    const bytes = this.#encoder.encode(`${line}\n`);
    return bytes.length <= MAX_CALL_BYTES && this.#permit.use(callNumber, () => {
      try {
        writeAllSync(server, bytes);
      } catch {
        // A server that no longer reads is noticed by its exit.
      }
      const call = describeCall(message, callNumber);
      logCall(this.#log, call, key);
      return call;
    });
  }
}

/** Threads share no files, so this one finds the relay's end of the pipe to a child and opens it again. */
function reopenInputOf(pid: number): Deno.FsFile | undefined {
  const linkAt = (path: string): string | undefined => unlessMissing(() => Deno.readLinkSync(path));
  try {
    const pipe = linkAt(`/proc/${pid}/fd/0`);
    if (!pipe?.startsWith("pipe:")) return undefined;
    const ours = listFolder("/proc/self/fd").map(({ name }) => `/proc/self/fd/${name}`);
    const path = ours.find((path) => linkAt(path) === pipe);
    return path === undefined ? undefined : Deno.openSync(path, { write: true });
  } catch {
    return undefined;
  }
}

if (Reflect.get(self, "name") === THREAD.name) {
  const port = self as unknown as MessagePort;
  port.onmessage = ({ data }: MessageEvent<ThreadSetup>): void => {
    const thread = new InputThread(data);
    port.onmessage = (): void => port.postMessage(thread.nextChunk());
  };
}
