import { type Line, LineSplitter } from "./lines.ts";

/** Gives the next bytes, which need only last until the next call, or nothing at the end. */
export type ChunkSource = (isAtLineStart?: boolean) => Promise<Uint8Array | undefined>;

/** Gives a promise to make the reader wait. */
export type LineHandler<Taken = Line> = (line: Taken) => void | Promise<void>;

/**
 * Hands over each line as it arrives. Every call passes here, so it avoids async generators.
 *
 * @param onLine Is also told whether the line came alone. If not, its sender does not wait for replies.
 */
export async function pumpLines(
  source: ChunkSource,
  maxBytes: number,
  onLine: (line: Line, cameAlone: boolean) => ReturnType<LineHandler>,
): Promise<void> {
  const splitter = new LineSplitter(maxBytes);
  for (let isOpen = true; isOpen;) {
    const chunk = await source(splitter.isAtLineStart);
    isOpen = chunk !== undefined;
    const lines = chunk ? splitter.push(chunk) : splitter.end();
    for (const line of lines) {
      const wait = onLine(line, lines.length === 1);
      if (wait) await wait;
    }
  }
}
