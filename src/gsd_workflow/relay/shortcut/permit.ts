import { ReusingEncoder } from "../../../shared/lines.ts";
import type { RequestId } from "../../../shared/mcp/json_rpc.ts";
import type { Call } from "../call_events.ts";
import { SharedBytes } from "./shared_bytes.ts";

/** Places among the flags. */
const [STATE, IS_DELIVERING] = [0, 1];

/** A positive state is an offer, and is the number that the call would have. */
const WITHDRAWN = 0;
const BUSY = -1;
const SENT = -2;

/** Places among the note's numbers. Its text is the id as JSON, if that is no number, and then the call's subject. */
const [ID, CALL_NUMBER, SENT_AT, TEXT_BYTES, ID_CHARS] = [0, 1, 2, 3, 4];

export type PermitMemory = [flags: SharedArrayBuffer, numbers: SharedArrayBuffer, text: SharedArrayBuffer];

export interface Note {
  id: RequestId;
  callNumber: number;
  call: Call;
}

/** The relay's leave for its threads to pass on one call after another, and their note of the open one. */
export class Permit {
  readonly memory: PermitMemory;
  readonly #flags: Int32Array;
  readonly #numbers: Float64Array;
  readonly #text: SharedBytes;
  readonly #encoder = new ReusingEncoder();
  readonly #decoder = new TextDecoder();

  constructor(memory?: PermitMemory) {
    const flags = memory?.[0] ?? new SharedArrayBuffer(2 * Int32Array.BYTES_PER_ELEMENT);
    const numbers = memory?.[1] ?? new SharedArrayBuffer(5 * Float64Array.BYTES_PER_ELEMENT);
    this.#flags = new Int32Array(flags);
    this.#numbers = new Float64Array(numbers);
    this.#text = new SharedBytes(memory?.[2]);
    this.memory = [flags, numbers, this.#text.memory];
  }

  /** For the relay, after `withdraw`. */
  offer(callNumber: number): void {
    this.#change(WITHDRAWN, callNumber);
  }

  get isWithdrawn(): boolean {
    return Atomics.load(this.#flags, STATE) === WITHDRAWN;
  }

  /** For the relay, if it made an offer. Gives the number of the last call, and its note if it is unanswered. */
  withdraw(): Note | Pick<Note, "callNumber"> | undefined {
    for (;;) {
      const state = this.#restingState();
      if (state === WITHDRAWN) return undefined;
      if (this.#change(state, WITHDRAWN)) return state === SENT ? this.#note() : { callNumber: state - 1 };
    }
  }

  /** For the thread with the calls: the number of the one that it may send. */
  get offered(): number | undefined {
    const state = Atomics.load(this.#flags, STATE);
    return state > WITHDRAWN ? state : undefined;
  }

  /** For the thread with the calls. Runs `send`, unless the offer has been withdrawn meanwhile. */
  use({ id, callNumber, call }: Note, send: () => void): boolean {
    if (!this.#change(callNumber, BUSY)) return false;
    try {
      const idText = typeof id === "number" ? "" : JSON.stringify(id);
      this.#numbers[ID] = Number(id);
      this.#numbers[ID_CHARS] = idText.length;
      this.#numbers[CALL_NUMBER] = callNumber;
      this.#numbers[SENT_AT] = call.sentAt;
      this.#numbers[TEXT_BYTES] = this.#text.put(this.#encoder.encode(idText + call.subject));
      send();
    } finally {
      this.#rest(SENT);
    }
    return true;
  }

  /** For the thread with the answers. If the noted call has this id, runs `log` and offers the next call. */
  renew(id: unknown, log: (call: Call) => void): boolean {
    if (this.#restingState() !== SENT) return false;
    const { id: notedId, callNumber, call } = this.#note();
    if (notedId !== id || !this.#change(SENT, BUSY)) return false;
    try {
      Atomics.store(this.#flags, IS_DELIVERING, 1);
      log(call);
    } finally {
      this.#rest(callNumber + 1);
    }
    return true;
  }

  /** For the thread with the answers, after `renew`, once the answer is written. */
  noteDelivery(): void {
    Atomics.store(this.#flags, IS_DELIVERING, 0);
  }

  /** Whether an answer is logged but not yet written. A client that does not read can make that last. */
  get isDelivering(): boolean {
    return Atomics.load(this.#flags, IS_DELIVERING) === 1;
  }

  #note(): Note {
    const number = (place: number): number => this.#numbers[place] ?? 0;
    const text = this.#decoder.decode(this.#text.take(number(TEXT_BYTES)));
    const idChars = number(ID_CHARS);
    return {
      id: idChars ? JSON.parse(text.slice(0, idChars)) : number(ID),
      callNumber: number(CALL_NUMBER),
      call: { subject: text.slice(idChars), sentAt: number(SENT_AT) },
    };
  }

  /** Waits however long the log takes: an answer must find its call logged. */
  #restingState(): number {
    for (;;) {
      const state = Atomics.load(this.#flags, STATE);
      if (state !== BUSY) return state;
      Atomics.wait(this.#flags, STATE, BUSY);
    }
  }

  #rest(state: number): void {
    Atomics.store(this.#flags, STATE, state);
    Atomics.notify(this.#flags, STATE);
  }

  #change(from: number, to: number): boolean {
    return Atomics.compareExchange(this.#flags, STATE, from, to) === from;
  }
}
