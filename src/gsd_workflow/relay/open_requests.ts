import { isObject, type JsonObject } from "../../shared/values.ts";
import { COMPLETION_TOOLS } from "../events/completions.ts";
import type { EventLog } from "../events/event_log.ts";
import { type CallFields, describeCall, describeResult } from "./call_events.ts";
import type { KeyOrigin } from "./idempotency.ts";

type OpenRequest = { method: unknown } | { fields: CallFields; sentAt: number };

/** A cancelled call may still be answered, and that answer counts. Most never are, so only the latest are kept. */
const MAX_CANCELLED = 1000;

/** The client's requests that the server has yet to answer, and the events that they give rise to. */
export class OpenRequests {
  readonly #log: EventLog;
  readonly #open = new Map<unknown, OpenRequest>();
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

  open({ id, method }: JsonObject): void {
    this.#open.set(id, { method });
  }

  openCall(message: JsonObject, key: KeyOrigin): void {
    const fields = describeCall(message, ++this.#calls);
    this.#open.set(message.id, { fields, sentAt: Date.now() });
    this.#log.append("call", { ...fields, key });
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
    if (request && "fields" in request) {
      this.#log.append("result", { ...request.fields, ...describeResult(message), ms: Date.now() - request.sentAt });
    } else if (request?.method === "tools/list" && !this.#isReady && isObject(result)) {
      this.#isReady = true;
      this.#log.append("ready", summariseTools(result));
    }
  }
}

export function summariseTools({ tools }: JsonObject): { tools: number; hasCompletion: boolean } {
  const names = (Array.isArray(tools) ? tools : []).map((tool) => isObject(tool) ? String(tool.name) : "");
  return { tools: names.length, hasCompletion: names.some((name) => COMPLETION_TOOLS.includes(name)) };
}
