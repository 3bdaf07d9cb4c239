const LINE_FEED = 0x0a;

/** Stands for a line that passed the limit. Its bytes are dropped as they arrive, so memory stays bounded. */
export interface OversizedLine {
  /** The first characters, from which a caller may recover a request id. */
  start: string;
}

/** Splits a byte stream into lines without their endings. Blank lines are skipped; a last unended line counts. */
export async function* readLines(
  chunks: AsyncIterable<Uint8Array>,
  maxBytes: number,
): AsyncGenerator<string | OversizedLine> {
  const decoder = new TextDecoder();
  let text = "";
  let bytes = 0;

  function take(piece: Uint8Array, endsLine: boolean): void {
    if (bytes <= maxBytes) text += decoder.decode(piece, { stream: !endsLine });
    else if (endsLine) decoder.decode();
    bytes += piece.length;
  }

  function* finishLine(): Generator<string | OversizedLine> {
    const line = bytes > maxBytes ? { start: text.slice(0, 256) } : text.endsWith("\r") ? text.slice(0, -1) : text;
    text = "";
    bytes = 0;
    if (typeof line !== "string" || /\S/.test(line)) yield line;
  }

  for await (const chunk of chunks) {
    let start = 0;
    for (let end = chunk.indexOf(LINE_FEED); end !== -1; end = chunk.indexOf(LINE_FEED, start)) {
      take(chunk.subarray(start, end), true);
      start = end + 1;
      yield* finishLine();
    }
    if (start < chunk.length) take(chunk.subarray(start), false);
  }
  take(new Uint8Array(), true);
  yield* finishLine();
}
