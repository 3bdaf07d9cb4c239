// What an agent says it is doing. It is shown, and never judged.
import { isObject, type JsonObject } from "../../shared/values.ts";
import type { Output } from "./output.ts";
import { mergeUpdate, toToolCall } from "./tool_calls.ts";

export class Activity {
  readonly #output: Output;
  readonly #calls = new Map<unknown, JsonObject>();
  readonly #usage: JsonObject = {};
  readonly #turnId = crypto.randomUUID();
  #hasSpoken = false;

  constructor(output: Output) {
    this.#output = output;
  }

  get hasSpoken(): boolean {
    return this.#hasSpoken;
  }

  get hasUsedTools(): boolean {
    return this.#calls.size > 0;
  }

  say(text: string): void {
    if (text === "") return;
    this.#hasSpoken ||= /\S/.test(text);
    this.#output.text(text);
  }

  /** Takes an ACP session update. Unknown kinds are ignored. */
  update(update: unknown): void {
    if (!isObject(update)) return;
    const { sessionUpdate: kind, content } = update;
    const text = isObject(content) && typeof content.text === "string" ? content.text : "";
    if (kind === "agent_message_chunk") this.say(text);
    else if (kind === "agent_thought_chunk" && text) this.#output.thought(text);
    else if (kind === "tool_call" || kind === "tool_call_update") this.toolCall(update);
    else if (kind === "usage_update") this.noteUsage(update, ["used", "size", "cost"]);
  }

  /** Merges an update into its call, and gives all the fields that the call now has. */
  toolCall(update: JsonObject): JsonObject {
    const known = this.#calls.get(update.toolCallId);
    const fields = mergeUpdate(known ?? {}, update);
    const call = toToolCall(fields);
    if (update.toolCallId === undefined) return fields;
    this.#calls.set(update.toolCallId, fields);
    if (!known || JSON.stringify(toToolCall(known)) !== JSON.stringify(call)) this.#output.tool(call);
    return fields;
  }

  /** Shows a call from our own events, for an agent that reports none. Those hold no arguments. */
  relayedCall({ type, pid, call, tool, ok }: JsonObject): void {
    if (type !== "call" && type !== "result") return;
    const status = type === "call" ? "in_progress" : ok ? "completed" : "failed";
    // A host may derive an idempotency key from the id, so it must not repeat in another turn.
    this.toolCall({ toolCallId: `gsdw-${this.#turnId}-${pid}-${call}`, title: tool, status });
  }

  /** Takes kiro's metadata. */
  metadata(metadata: JsonObject): void {
    this.noteUsage(metadata, ["contextUsagePercentage", "turnDurationMs"]);
    if (!Array.isArray(metadata.meteringUsage)) return;
    this.#usage.credits = metadata.meteringUsage.filter(isObject).filter(({ unit }) => unit === "credit")
      .reduce((sum, { value }) => sum + (Number(value) || 0), 0);
  }

  noteUsage(figures: JsonObject, names: readonly string[]): void {
    for (const name of names) if ((figures[name] ?? null) !== null) this.#usage[name] = figures[name];
  }

  finish(): void {
    if (Object.keys(this.#usage).length > 0) this.#output.usage(this.#usage);
  }
}
