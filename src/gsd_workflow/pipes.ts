// Bytes to and from a child, by the cheapest way that the runtime has: every relayed call passes here.
import { encodeLine, ReusingEncoder } from "../shared/lines.ts";
import type { ChunkSource } from "../shared/pump.ts";
import { barePipe } from "./bare_pipe.ts";

const CHUNK_BYTES = 64 * 1024;

/** Reads into one buffer again and again, where the default reader would allocate one for each read. */
export function pipeSource(stream: ReadableStream<Uint8Array>): ChunkSource {
  const pipe = barePipe(stream);
  if (pipe) {
    const buffer = new Uint8Array(CHUNK_BYTES);
    return () => pipe.read(buffer).then((count) => count > 0 ? buffer.subarray(0, count) : void stream.cancel());
  }
  const reader = stream.getReader({ mode: "byob" });
  let buffer = new ArrayBuffer(CHUNK_BYTES);
  return async () => {
    const { value, done } = await reader.read(new Uint8Array(buffer));
    if (done) return undefined;
    buffer = value.buffer;
    return value;
  };
}

/** Writes in order, and at once if nothing is waiting. It never fails: a child that no longer reads has exited. */
export class PipeSink {
  readonly #writer: WritableStreamDefaultWriter<Uint8Array>;
  readonly #writeAll: (bytes: Uint8Array) => Promise<void>;
  readonly #encoder = new ReusingEncoder();
  #last = Promise.resolve();
  #unfinished = 0;
  readonly #finishOne = (): void => void this.#unfinished--;

  constructor(stream: WritableStream<Uint8Array>) {
    this.#writer = stream.getWriter();
    this.#writeAll = barePipe(stream)?.writeAll ?? ((bytes) => this.#writer.write(bytes));
  }

  writeLine(line: string): Promise<void> {
    if (line.length < CHUNK_BYTES) return this.#inTurn(() => this.#writeAll(this.#encoder.encode(`${line}\n`)));
    return this.#inTurn(async () => {
      for (const bytes of encodeLine(line)) await this.#writeAll(bytes);
    });
  }

  /** Takes effect after all that has been written. */
  close(): void {
    this.#inTurn(() => this.#writer.close());
  }

  #inTurn(step: () => Promise<void>): Promise<void> {
    const done = this.#unfinished++ === 0 ? step() : this.#last.then(step);
    return this.#last = done.then(this.#finishOne, this.#finishOne);
  }
}
