import { type Line, LineSplitter } from "../shared/lines.ts";
import type { ChunkSource } from "./pipes.ts";

/** Gives a promise to make the reader wait. */
export type LineHandler<Taken = Line> = (line: Taken) => void | Promise<void>;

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
