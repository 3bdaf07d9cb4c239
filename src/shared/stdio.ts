import { encodeLine } from "./lines.ts";
import { SerialQueue } from "./queue.ts";
import { sleep } from "./time.ts";

const POLL_MS = 5;

const encoder = new TextEncoder();

/** Standard input as chunks, each valid until the next. A connection that breaks is an end of input. */
export async function* stdinChunks(): AsyncGenerator<Uint8Array> {
  const buffer = new Uint8Array(64 * 1024);
  for (;;) {
    try {
      const count = await Deno.stdin.read(buffer);
      if (count === null) return;
      yield buffer.subarray(0, count);
    } catch (error) {
      if (error instanceof Deno.errors.ConnectionReset) return;
      // Deno 1.41 does not wait on an empty input that our parent made non-blocking.
      if (!(error instanceof Deno.errors.WouldBlock)) throw error;
      await sleep(POLL_MS);
    }
  }
}

/** A single `write` may take only part of what it is given. */
export function writeAllSync(sink: { writeSync(bytes: Uint8Array): number }, bytes: Uint8Array): void {
  for (let written = 0; written < bytes.length;) written += sink.writeSync(bytes.subarray(written));
}

/** Writes whole lines in order without blocking the process, so a reader that stalls cannot freeze a lock's holder. */
export class LineWriter {
  readonly #queue = new SerialQueue();
  readonly #sink: { write(bytes: Uint8Array): Promise<number> };

  constructor(sink: { write(bytes: Uint8Array): Promise<number> }) {
    this.#sink = sink;
  }

  write(line: string): Promise<void> {
    return this.#queue.add(async () => {
      for (const bytes of encodeLine(line)) {
        for (let written = 0; written < bytes.length;) written += await this.#sink.write(bytes.subarray(written));
      }
    });
  }

  flush(): Promise<void> {
    return this.#queue.idle();
  }
}

export function logLine(message: string): void {
  writeIfOpen(Deno.stderr, `${message}\n`);
}

export function writeIfOpen(stream: typeof Deno.stdout | typeof Deno.stderr, text: string): void {
  try {
    writeAllSync(stream, encoder.encode(text));
  } catch {
    // A reader that has had enough, such as `head`, must change neither the work nor its exit code.
  }
}
