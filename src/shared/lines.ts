const LINE_FEED = 0x0a;
const START_LENGTH = 256;

/** Stands for a line that passed the limit. Its bytes are dropped as they arrive, so memory stays bounded. */
export interface OversizedLine {
  /** The first characters, from which a caller may recover a request id. */
  start: string;
}

export type Line = string | OversizedLine;

/** Splits bytes into lines without their endings. Blank lines are skipped; a last unended line counts. */
export class LineSplitter {
  readonly #decoder = new TextDecoder();
  readonly #maxBytes: number;
  #text = "";
  /** Kept apart, since cutting it from a long line would first copy all of that line. */
  #start = "";
  #bytes = 0;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  /** The lines that this chunk completes. */
  push(chunk: Uint8Array): Line[] {
    const lines: Line[] = [];
    let start = 0;
    for (let end = chunk.indexOf(LINE_FEED); end !== -1; end = chunk.indexOf(LINE_FEED, start)) {
      this.#take(chunk.subarray(start, end), true);
      start = end + 1;
      const text = this.#text.endsWith("\r") ? this.#text.slice(0, -1) : this.#text;
      if (this.#bytes > this.#maxBytes) lines.push({ start: this.#start });
      else if (/\S/.test(text)) lines.push(text);
      this.#text = this.#start = "";
      this.#bytes = 0;
    }
    if (start < chunk.length) this.#take(chunk.subarray(start), false);
    return lines;
  }

  end(): Line[] {
    return this.push(Uint8Array.of(LINE_FEED));
  }

  #take(piece: Uint8Array, endsLine: boolean): void {
    if (this.#bytes <= this.#maxBytes) {
      const text = this.#decoder.decode(piece, endsLine ? undefined : { stream: true });
      if (this.#start.length < START_LENGTH) this.#start += text.slice(0, START_LENGTH - this.#start.length);
      this.#text += text;
    } else if (endsLine) this.#decoder.decode();
    this.#bytes += piece.length;
    if (this.#bytes > this.#maxBytes) this.#text = "";
  }
}

/** The lines of a byte stream, as `LineSplitter` gives them. */
export async function* readLines(chunks: AsyncIterable<Uint8Array>, maxBytes: number): AsyncGenerator<Line> {
  const splitter = new LineSplitter(maxBytes);
  for await (const chunk of chunks) yield* splitter.push(chunk);
  yield* splitter.end();
}
