import { SerialQueue } from "./queue.ts";

const encoder = new TextEncoder();

/** Standard input as chunks, each valid until the next. Cheaper to start than `Deno.stdin.readable`. */
export async function* stdinChunks(): AsyncGenerator<Uint8Array> {
  const buffer = new Uint8Array(64 * 1024);
  for (let count = await Deno.stdin.read(buffer); count !== null; count = await Deno.stdin.read(buffer)) {
    yield buffer.subarray(0, count);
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
      const bytes = encoder.encode(`${line}\n`);
      for (let written = 0; written < bytes.length;) written += await this.#sink.write(bytes.subarray(written));
    });
  }

  flush(): Promise<void> {
    return this.#queue.idle();
  }
}

/** Reports on stderr. A closed stderr is ignored: a diagnostic must never fail the work it describes. */
export function logLine(message: string): void {
  try {
    writeAllSync(Deno.stderr, encoder.encode(`${message}\n`));
  } catch {
    // Nowhere is left to say so.
  }
}
