const MAX_WORD_LENGTH = 1024;

/** Keeps the start and the end of a stream in bounded memory, however much passes through. */
export class BoundedOutput {
  readonly #half: number;
  readonly #head: Uint8Array[] = [];
  #headBytes = 0;
  /** A ring, so that a flood makes no garbage, which would pile up faster than it is collected. */
  #tail?: Uint8Array;
  /** All that came after the head, kept or not. */
  #laterBytes = 0;

  constructor(maxBytes: number) {
    this.#half = Math.ceil(maxBytes / 2);
  }

  get truncated(): boolean {
    return this.#laterBytes > this.#half;
  }

  /** Copies what it keeps, so the caller may use `chunk` again. */
  add(chunk: Uint8Array): void {
    const forHead = Math.min(chunk.length, this.#half - this.#headBytes);
    if (forHead > 0) this.#head.push(chunk.slice(0, forHead));
    this.#headBytes += forHead;
    for (let rest = chunk.subarray(forHead); rest.length > 0 && this.#half > 0;) {
      const at = this.#laterBytes % this.#half;
      const piece = rest.subarray(0, this.#half - at);
      (this.#tail ??= new Uint8Array(this.#half)).set(piece, at);
      this.#laterBytes += piece.length;
      rest = rest.subarray(piece.length);
    }
  }

  text(): string {
    const decoder = new TextDecoder();
    const decode = (chunks: Uint8Array[]): string => chunks.map((c) => decoder.decode(c, { stream: true })).join("");
    const ring = this.#tail ?? new Uint8Array();
    const end = this.#laterBytes % this.#half;
    const tail = [...this.#laterBytes >= this.#half ? [ring.subarray(end)] : [], ring.subarray(0, end)];
    if (!this.truncated) return decode([...this.#head, ...tail]) + decoder.decode();

    const [before = "", after = ""] = [this.#head, tail].map((chunks) => decode(chunks) + decoder.decode());
    // A word that the cut splits may be a secret, and redaction would not recognise a part of it.
    const wordStart = before.slice(-MAX_WORD_LENGTH).match(/\S*$/)?.[0] ?? "";
    const wordEnd = after.slice(0, MAX_WORD_LENGTH).match(/^\S*/)?.[0] ?? "";
    const leftOut = this.#laterBytes - this.#half + new TextEncoder().encode(wordStart + wordEnd).length;
    return `${before.slice(0, before.length - wordStart.length)}\n[… ${leftOut} bytes left out …]\n${
      after.slice(wordEnd.length)
    }`;
  }
}
