import { redactText } from "../../shared/storage/redact.ts";
import { asObject, clip, isObject, type JsonObject } from "../../shared/values.ts";
import { COMPLETION_TOOLS } from "../events/completions.ts";
import type { EventLog } from "../events/event_log.ts";
import type { KeyOrigin } from "./idempotency.ts";

interface OpenRequest {
  method: unknown;
  /** For a tool call: the fields that its two events share, and when it was sent. */
  about?: { callNumber: number; tool?: string; task?: string; sentAt: number };
}

export interface SentCall extends Required<OpenRequest> {
  id: unknown;
}

const MAX_NAME_CHARS = 200;
const MAX_ERROR_CHARS = 300;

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
    const call = describeCall(message, this.nextCallNumber);
    this.openLoggedCall(call);
    logCall(this.#log, call, key);
  }

  openLoggedCall(call: SentCall): void {
    this.#calls++;
    this.#open.set(call.id, call);
  }

  cancel(params: unknown): void {
    const id = isObject(params) ? params.requestId : undefined;
    const request = this.#open.get(id);
    if (!request) return;
    this.#open.delete(id);
    this.#cancelled.set(id, request);
    if (this.#cancelled.size > MAX_CANCELLED) this.#cancelled.delete(this.#cancelled.keys().next().value);
  }

  answer({ id, result, error }: JsonObject): void {
    const holder = this.#open.has(id) ? this.#open : this.#cancelled;
    const request = holder.get(id);
    holder.delete(id);
    // A long-lived map would make each new table in V8's old space.
    if (this.#open.size === 0) this.#open = new Map();
    if (request?.about) {
      const { callNumber, tool, task, sentAt } = request.about;
      const call = callName(callNumber);
      const { ok, nextStage, failure } = outcomeOf(result, error);
      this.#log.append("result", { call, tool, task, ok, nextStage, error: failure, ms: Date.now() - sentAt });
    } else if (request?.method === "tools/list" && !this.#isReady && isObject(result)) {
      this.#isReady = true;
      this.#log.append("ready", summariseTools(result));
    }
  }
}

export function isToolCall(message: unknown): message is JsonObject & { method: "tools/call" } {
  return isObject(message) && message.method === "tools/call" && message.id !== undefined;
}

export function describeCall({ id, method, params }: JsonObject, callNumber: number): SentCall {
  const { name, arguments: args } = asObject(params);
  return { id, method, about: { callNumber, tool: nameOf(name), task: taskOf(args), sentAt: Date.now() } };
}

export function logCall(log: EventLog, { about: { callNumber, tool, task } }: SentCall, key: KeyOrigin): void {
  log.append("call", { call: callName(callNumber), tool, task, key });
}

/** Without `toFixed`, V8 would cache each number's text in its old space, which is seldom collected. */
function callName(callNumber: number): string {
  return `c${callNumber.toFixed()}`;
}

export function summariseTools({ tools }: JsonObject): { tools: number; hasCompletion: boolean } {
  const names = (Array.isArray(tools) ? tools : []).map((tool) => isObject(tool) ? String(tool.name) : "");
  return { tools: names.length, hasCompletion: names.some((name) => COMPLETION_TOOLS.includes(name)) };
}

function nameOf(value: unknown): string | undefined {
  if (typeof value !== "string" || !value) return undefined;
  // No secret that redaction knows is as short as an ordinary id or tool name.
  return /^\w{1,19}$/.test(value) ? value : clip(redactText(value), MAX_NAME_CHARS);
}

function taskOf(args: unknown): string | undefined {
  if (!isObject(args)) return undefined;
  const ids = [args.milestoneId, args.sliceId, args.taskId].map(nameOf);
  return ids.includes(undefined) ? undefined : ids.join("/");
}

function outcomeOf(result: unknown, error: unknown): { ok: boolean; nextStage?: string; failure?: string } {
  if (isObject(result) && !result.isError && !error) {
    const stage = isObject(result.structuredContent) ? result.structuredContent.nextStage : undefined;
    return { ok: true, nextStage: nameOf(stage) };
  }
  const content = isObject(result) && Array.isArray(result.content) ? result.content : [];
  const texts = [isObject(error) ? error.message : error, ...content.filter(isObject).map(({ text }) => text)];
  const message = texts.filter((text) => typeof text === "string").join("\n") || "no message";
  // Redacted before the cut, which could leave half a secret that no pattern matches.
  return { ok: false, failure: [...redactText(message.slice(0, 8192))].slice(0, MAX_ERROR_CHARS).join("") };
}
