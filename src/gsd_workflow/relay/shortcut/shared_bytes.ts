export const SHARED_BYTES: number = 64 * 1024;

/** Memory that two threads take turns with. Sending bytes in messages would leave megabytes for the collector. */
export class SharedBytes {
  readonly memory: SharedArrayBuffer;
  readonly #shared: Uint8Array;
  /** A decoder would copy shared bytes to a new buffer each time. */
  readonly #own: Uint8Array;

  constructor(memory: SharedArrayBuffer = new SharedArrayBuffer(SHARED_BYTES)) {
    this.memory = memory;
    this.#shared = new Uint8Array(memory);
    this.#own = new Uint8Array(memory.byteLength);
  }

  /** Gives the count, which the other thread must be told. */
  put(bytes: Uint8Array): number {
    this.#shared.set(bytes);
    return bytes.length;
  }

  /** The bytes last only until the next call. */
  take(count: number): Uint8Array {
    this.#own.set(this.#shared.subarray(0, count));
    return this.#own.subarray(0, count);
  }
}
