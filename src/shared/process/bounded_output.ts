/** Keeps the start and the end of a stream in bounded memory, however much passes through. */
export class BoundedOutput {
  readonly #half: number;
  readonly #head: Uint8Array[] = [];
  readonly #tail: Uint8Array[] = [];
  #headBytes = 0;
  #tailBytes = 0;
  #droppedBytes = 0;

  constructor(maxBytes: number) {
    this.#half = maxBytes / 2;
  }

  get truncated(): boolean {
    return this.#droppedBytes > 0;
  }

  add(chunk: Uint8Array): void {
    // Copied, since a short chunk may be a view of a large buffer that it would keep alive.
    const forHead = Math.min(chunk.length, Math.floor(this.#half - this.#headBytes));
    if (forHead > 0) this.#head.push(chunk.slice(0, forHead));
    this.#headBytes += forHead;
    if (forHead < chunk.length) this.#tail.push(chunk.slice(forHead));
    this.#tailBytes += chunk.length - forHead;

    for (let oldest = this.#tail[0]; oldest && this.#tailBytes > this.#half; oldest = this.#tail[0]) {
      const dropped = Math.min(oldest.length, Math.ceil(this.#tailBytes - this.#half));
      if (dropped === oldest.length) this.#tail.shift();
      else this.#tail[0] = oldest.subarray(dropped);
      this.#tailBytes -= dropped;
      this.#droppedBytes += dropped;
    }
  }

  text(): string {
    const decoder = new TextDecoder();
    const decode = (chunks: Uint8Array[]): string => chunks.map((c) => decoder.decode(c, { stream: true })).join("");
    const head = decode(this.#head);
    const gap = this.truncated ? `${decoder.decode()}\n[… ${this.#droppedBytes} bytes left out …]\n` : "";
    return head + gap + decode(this.#tail) + decoder.decode();
  }
}
