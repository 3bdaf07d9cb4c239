import { ReusingEncoder } from "../../../shared/lines.ts";
import type { SentCall } from "../open_requests.ts";
import { SharedBytes } from "./shared_bytes.ts";

/** A positive state is an offer, and is the number that the call would have. */
const WITHDRAWN = 0;
const SENDING = -1;
const SENT = -2;

/** Places in the header. */
const STATE = 0;
const NOTE_LENGTH = 1;

export type PermitMemory = [header: SharedArrayBuffer, note: SharedArrayBuffer];

/** The relay's leave for the input thread to send one call, and the thread's note of that call, in shared memory. */
export class Permit {
  readonly memory: PermitMemory;
  readonly #header: Int32Array;
  readonly #note: SharedBytes;
  readonly #encoder = new ReusingEncoder();
  readonly #decoder = new TextDecoder();

  constructor(memory?: PermitMemory) {
    const header = memory?.[0] ?? new SharedArrayBuffer(2 * Int32Array.BYTES_PER_ELEMENT);
    this.#header = new Int32Array(header);
    this.#note = new SharedBytes(memory?.[1]);
    this.memory = [header, this.#note.memory];
  }

  /** For the relay, after `withdraw`. */
  offer(callNumber: number): void {
    this.#change(WITHDRAWN, callNumber);
  }

  /** For the relay. Gives the call that used the offer, if one did. */
  withdraw(): SentCall | undefined {
    const state = Atomics.load(this.#header, STATE);
    if (state >= WITHDRAWN && this.#change(state, WITHDRAWN)) return undefined;
    // However long the log takes: an answer must find its call entered and logged.
    if (state !== SENT) Atomics.wait(this.#header, STATE, SENDING);
    if (!this.#change(SENT, WITHDRAWN)) return undefined;
    return JSON.parse(this.#decoder.decode(this.#note.take(Atomics.load(this.#header, NOTE_LENGTH))));
  }

  /** For the thread: the number of the call that it may send. */
  get offered(): number | undefined {
    const state = Atomics.load(this.#header, STATE);
    return state > WITHDRAWN ? state : undefined;
  }

  /** For the thread. Runs `send`, unless the offer has been withdrawn meanwhile. */
  use(callNumber: number, send: () => SentCall): boolean {
    if (!this.#change(callNumber, SENDING)) return false;
    try {
      Atomics.store(this.#header, NOTE_LENGTH, this.#note.put(this.#encoder.encode(JSON.stringify(send()))));
      this.#change(SENDING, SENT);
    } finally {
      this.#change(SENDING, WITHDRAWN);
      Atomics.notify(this.#header, STATE);
    }
    return true;
  }

  #change(from: number, to: number): boolean {
    return Atomics.compareExchange(this.#header, STATE, from, to) === from;
  }
}
