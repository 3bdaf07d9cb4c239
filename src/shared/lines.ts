export const LINE_FEED: number = 0x0a;
const CARRIAGE_RETURN = 0x0d;
const START_BYTES = 256;
const PIECE_CHARS = 64 * 1024;
const NOTHING = new Uint8Array();

const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** Stands for a line that passed the limit. Its bytes are dropped as they arrive, so memory stays bounded. */
export interface OversizedLine {
  /** The first characters, from which a caller may recover a request id. */
  start: string;
}

export type Line = string | OversizedLine;

/** Splits bytes into lines without their endings. Blank lines are skipped; a last unended line counts. */
export class LineSplitter {
  readonly #maxBytes: number;
  /** The unended line, in one buffer: as a piece for each chunk, it would cost more the smaller the chunks are. */
  #held: Uint8Array = NOTHING;
  #length = 0;
  #oversized?: OversizedLine;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  /** The lines that this chunk completes. */
  push(chunk: Uint8Array): Line[] {
    const lines: Line[] = [];
    let start = 0;
    for (let end = chunk.indexOf(LINE_FEED); end !== -1; end = chunk.indexOf(LINE_FEED, start)) {
      const line = this.#endLine(chunk.subarray(start, end));
      if (typeof line !== "string" || /\S/.test(line)) lines.push(line);
      start = end + 1;
    }
    if (start < chunk.length) this.#hold(chunk.subarray(start));
    return lines;
  }

  end(): Line[] {
    return this.push(Uint8Array.of(LINE_FEED));
  }

  #endLine(last: Uint8Array): Line {
    if (this.#length === 0 && last.length <= this.#maxBytes) return decodeLine(last);
    this.#hold(last);
    const line = this.#oversized ?? decodeLine(this.#held.subarray(0, this.#length));
    this.#held = NOTHING;
    this.#length = 0;
    this.#oversized = undefined;
    return line;
  }

  #hold(piece: Uint8Array): void {
    if (this.#oversized) return;
    const held = this.#held.subarray(0, this.#length);
    this.#length += piece.length;
    if (this.#length > this.#maxBytes) {
      const first = Uint8Array.of(...held.subarray(0, START_BYTES), ...piece.subarray(0, START_BYTES));
      this.#oversized = { start: decoder.decode(first.subarray(0, START_BYTES)) };
      this.#held = NOTHING;
      return;
    }
    if (this.#length > this.#held.length) {
      this.#held = new Uint8Array(Math.min(this.#length * 2, this.#maxBytes));
      this.#held.set(held);
    }
    this.#held.set(piece, held.length);
  }
}

/** The text of the bytes before a line feed. */
function decodeLine(line: Uint8Array): string {
  return decoder.decode(line[line.length - 1] === CARRIAGE_RETURN ? line.subarray(0, -1) : line);
}

/** The lines of a byte stream, as `LineSplitter` gives them. */
export async function* readLines(chunks: AsyncIterable<Uint8Array>, maxBytes: number): AsyncGenerator<Line> {
  const splitter = new LineSplitter(maxBytes);
  for await (const chunk of chunks) yield* splitter.push(chunk);
  yield* splitter.end();
}

/** A line and its ending as bytes, a piece at a time: encoded whole, a long line would be held twice more. */
export function* encodeLine(line: string): Generator<Uint8Array> {
  let start = 0;
  while (line.length - start > PIECE_CHARS) {
    const splitsPair = (line.codePointAt(start + PIECE_CHARS - 1) ?? 0) > 0xffff;
    const end = start + PIECE_CHARS - (splitsPair ? 1 : 0);
    yield encoder.encode(line.slice(start, end));
    start = end;
  }
  yield encoder.encode(`${line.slice(start)}\n`);
}
