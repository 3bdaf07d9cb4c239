import { isObject, type JsonObject } from "../../shared/values.ts";
import { COMPLETION_TOOLS } from "../events/completions.ts";
import type { EventLog } from "../events/event_log.ts";
import { type Call, describeCall, logCall, logResult } from "./call_events.ts";
import type { KeyOrigin } from "./idempotency.ts";

type OpenRequest = { method: unknown } | Call;

/** A cancelled call may still be answered, and that answer counts. Most never are, so only the latest are kept. */
const MAX_CANCELLED = 1000;

/** The client's requests that the server has yet to answer, and the events that they give rise to. */
export class OpenRequests {
  readonly #log: EventLog;
  #open = new Map<unknown, OpenRequest>();
  readonly #cancelled = new Map<unknown, OpenRequest>();
  #calls = 0;
  #isReady = false;

  constructor(log: EventLog) {
    this.#log = log;
  }

  /** The ids that the client still expects an answer to. */
  ids(): unknown[] {
    return [...this.#open.keys()];
  }

  get isAnyAnswerPossible(): boolean {
    return this.#open.size + this.#cancelled.size > 0;
  }

  isAnswerPossible(id: unknown): boolean {
    return this.#open.has(id) || this.#cancelled.has(id);
  }

  open({ id, method }: JsonObject): void {
    this.#open.set(id, { method });
  }

  get nextCallNumber(): number {
    return this.#calls + 1;
  }

  openCall(message: JsonObject, key: KeyOrigin): void {
    const call = describeCall(message, ++this.#calls);
    this.openLoggedCall(message.id, call);
    logCall(this.#log, call, key);
  }

  openLoggedCall(id: unknown, call: Call): void {
    this.#open.set(id, call);
  }

  /** For calls that were numbered elsewhere. */
  countUpTo(callNumber: number): void {
    this.#calls = callNumber;
  }

  cancel(params: unknown): void {
    const id = isObject(params) ? params.requestId : undefined;
    const request = this.#open.get(id);
    if (!request) return;
    this.#open.delete(id);
    this.#cancelled.set(id, request);
    if (this.#cancelled.size > MAX_CANCELLED) this.#cancelled.delete(this.#cancelled.keys().next().value);
  }

  answer(message: JsonObject): void {
    const { id, result } = message;
    const holder = this.#open.has(id) ? this.#open : this.#cancelled;
    const request = holder.get(id);
    holder.delete(id);
    // A long-lived map would make each new table in V8's old space.
    if (this.#open.size === 0) this.#open = new Map();
    if (request && "subject" in request) logResult(this.#log, request, message);
    else if (request?.method === "tools/list" && !this.#isReady && isObject(result)) {
      this.#isReady = true;
      this.#log.append("ready", summariseTools(result));
    }
  }
}

export function summariseTools({ tools }: JsonObject): { tools: number; hasCompletion: boolean } {
  const names = (Array.isArray(tools) ? tools : []).map((tool) => isObject(tool) ? String(tool.name) : "");
  return { tools: names.length, hasCompletion: names.some((name) => COMPLETION_TOOLS.includes(name)) };
}
