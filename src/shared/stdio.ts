import { encodeLine } from "./lines.ts";
import type { ChunkSource } from "./pump.ts";
import { SerialQueue } from "./queue.ts";
import { sleep, sleepSync } from "./time.ts";

const POLL_MS = 5;

const encoder = new TextEncoder();

/** Standard input. Cheaper to start than `Deno.stdin.readable`. */
export function stdinSource(): ChunkSource {
  const buffer = new Uint8Array(64 * 1024);
  return async () => {
    for (;;) {
      try {
        const count = await Deno.stdin.read(buffer);
        return count === null ? undefined : buffer.subarray(0, count);
      } catch (error) {
        if (isEndOfInput(error)) return undefined;
        await sleep(POLL_MS);
      }
    }
  };
}

export interface BlockingSource {
  readSync(into: Uint8Array): number | null;
}

/** Gives the count, or `null` at the end of input. For a thread that has nothing else to do. */
export function readBlocking(source: BlockingSource, into: Uint8Array): number | null {
  for (;;) {
    try {
      return source.readSync(into);
    } catch (error) {
      if (isEndOfInput(error)) return null;
      sleepSync(POLL_MS);
    }
  }
}

/**
 * A connection that breaks is an end of input. Not so an empty input that our parent made non-blocking, on which
 * Deno 1.41 will not wait. @throws the error of any other failed read.
 */
function isEndOfInput(readError: unknown): boolean {
  if (readError instanceof Deno.errors.ConnectionReset) return true;
  if (readError instanceof Deno.errors.WouldBlock) return false;
  throw readError;
}

/** Standard input as chunks, each valid until the next. */
export async function* stdinChunks(): AsyncGenerator<Uint8Array> {
  const next = stdinSource();
  for (let chunk = await next(); chunk; chunk = await next()) yield chunk;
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
