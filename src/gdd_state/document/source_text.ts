import { type SavedAs, toEditable } from "./saved_as.ts";

export interface Line {
  /** Without its ending or a byte order mark. */
  readonly text: string;
  /** In bytes, ending included. */
  readonly size: number;
  readonly ending: "\n" | "\r\n" | "";
}

const encoder = new TextEncoder();

/** A file as lines over its original bytes. Edits splice the bytes, so all that they do not touch stays exact. */
export class SourceText {
  readonly lines: readonly Line[];
  readonly #bytes: Uint8Array;
  readonly #savedAs: SavedAs;

  private constructor(bytes: Uint8Array, lines: readonly Line[], savedAs: SavedAs) {
    this.#bytes = bytes;
    this.lines = lines;
    this.#savedAs = savedAs;
  }

  static from(file: Uint8Array): SourceText {
    const { bytes, savedAs } = toEditable(file);
    return new SourceText(bytes, splitLines(bytes, new TextDecoder()), savedAs);
  }

  toBytes(): Uint8Array {
    return this.#savedAs(this.#bytes);
  }

  /** Lines `start` up to `end` as text with LF endings. */
  textBetween(start: number, end: number): string {
    return this.lines.slice(start, end).map(({ text, ending }) => ending ? `${text}\n` : text).join("");
  }

  /** Puts whole lines before line `at`. At the end of a file with no final newline, it still has none. */
  insert(at: number, texts: readonly string[]): SourceText {
    return this.replaceRange(at, at, texts.join("\n") + (this.lines[at - 1]?.ending === "" ? "" : "\n"));
  }

  remove(at: number): SourceText {
    return this.replaceRange(at, at + 1, "");
  }

  /** Replaces lines `start` up to `end` with LF text, which takes the ending of the file's first line. */
  replaceRange(start: number, end: number, text: string): SourceText {
    const ending = this.lines[0]?.ending || "\n";
    const added = text.replaceAll("\n", ending);
    const unended = this.lines[start - 1];
    if (unended?.ending !== "" || text === "") return this.#splice(start, end, 0, added);
    return this.#splice(start - 1, end, unended.size, ending + added);
  }

  /** Changes one line's text and keeps its ending. */
  rewrite(at: number, text: string): SourceText {
    const line = this.lines[at];
    if (!line || line.text === text) return this;
    // Bytes that are not UTF-8 survive if they lie before the change, as in an entry whose status changes.
    const validFrom = line.text.lastIndexOf("\ufffd") + 1;
    const keptChars = text.startsWith(line.text.slice(0, validFrom)) ? validFrom : 0;
    const keptBytes = keptChars && line.size - encoder.encode(line.text.slice(keptChars) + line.ending).length;
    return this.#splice(at, at + 1, keptBytes, text.slice(keptChars) + line.ending);
  }

  /** Replaces lines `start` up to `end`, but for their first `keptBytes`. */
  #splice(start: number, end: number, keptBytes: number, text: string): SourceText {
    const from = sizeOf(this.lines, 0, start);
    const to = from + sizeOf(this.lines, start, end);
    const added = encoder.encode(text);
    const addedEnd = from + keptBytes + added.length;
    const bytes = new Uint8Array(addedEnd + this.#bytes.length - to);
    bytes.set(this.#bytes.subarray(0, from + keptBytes));
    bytes.set(added, from + keptBytes);
    bytes.set(this.#bytes.subarray(to), addedEnd);
    const changed = splitLines(bytes.subarray(from, addedEnd), new TextDecoder("utf-8", { ignoreBOM: true }));
    return new SourceText(bytes, this.lines.slice(0, start).concat(changed, this.lines.slice(end)), this.#savedAs);
  }
}

function sizeOf(lines: readonly Line[], start: number, end: number): number {
  let size = 0;
  for (let at = start; at < end; at++) size += lines[at]?.size ?? 0;
  return size;
}

/** A line feed decodes as itself even amid invalid UTF-8, so text and bytes split at the same places. */
function splitLines(bytes: Uint8Array, decoder: TextDecoder): Line[] {
  const lines: Line[] = [];
  let start = 0;
  for (const piece of decoder.decode(bytes).split("\n")) {
    if (start === bytes.length) break;
    const feed = bytes.indexOf(0x0a, start);
    const end = feed === -1 ? bytes.length : feed + 1;
    const ending = feed === -1 ? "" : piece.endsWith("\r") ? "\r\n" : "\n";
    const text = ending === "\r\n" ? piece.slice(0, -1) : piece;
    lines.push({ text, size: end - start, ending });
    start = end;
  }
  return lines;
}
