import { type Line, LineSplitter } from "../shared/lines.ts";

/** Gives a promise to make the reader wait. */
export type LineHandler<Taken = Line> = (line: Taken) => void | Promise<void>;

/** Gives the next bytes, which need only last until the next call, or nothing at the end. */
export type ChunkSource = () => Promise<Uint8Array | undefined>;

const CHUNK_BYTES = 64 * 1024;

/** Hands over each line as it arrives. Every relayed call passes here twice, so it avoids async generators. */
export async function pumpLines(source: ChunkSource, maxBytes: number, onLine: LineHandler): Promise<void> {
  const splitter = new LineSplitter(maxBytes);
  for (let isOpen = true; isOpen;) {
    const chunk = await source();
    isOpen = chunk !== undefined;
    for (const line of chunk ? splitter.push(chunk) : splitter.end()) {
      const wait = onLine(line);
      if (wait) await wait;
    }
  }
}

export function stdinSource(): ChunkSource {
  const buffer = new Uint8Array(CHUNK_BYTES);
  return () => Deno.stdin.read(buffer).then((count) => count === null ? undefined : buffer.subarray(0, count));
}

/** Reads into one buffer again and again, where the default reader would allocate one for each read. */
export function streamSource(stream: ReadableStream<Uint8Array>): ChunkSource {
  const reader = stream.getReader({ mode: "byob" });
  let buffer = new ArrayBuffer(CHUNK_BYTES);
  return async () => {
    const { value, done } = await reader.read(new Uint8Array(buffer));
    if (done) return undefined;
    buffer = value.buffer;
    return value;
  };
}
