// The two events of a tool call. They hold ids only.
import { redactText } from "../../shared/storage/redact.ts";
import { asObject, clip, isObject, type JsonObject } from "../../shared/values.ts";
import { type EventLog, membersOf } from "../events/event_log.ts";
import type { KeyOrigin } from "./idempotency.ts";

export interface Call {
  /** The fields that both events have, as JSON text. */
  subject: string;
  sentAt: number;
}

const MAX_NAME_CHARS = 200;
const MAX_ERROR_CHARS = 300;

export function isToolCall(message: unknown): message is JsonObject & { method: "tools/call" } {
  return isObject(message) && message.method === "tools/call" && message.id !== undefined;
}

export function describeCall({ params }: JsonObject, callNumber: number): Call {
  const { name, arguments: args } = asObject(params);
  const [tool, task] = [nameOf(name), taskOf(args)];
  // Without `toFixed`, V8 would cache each number's text in its old space, which is seldom collected.
  let subject = `"call":"c${callNumber.toFixed()}"`;
  if (tool) subject += `,"tool":"${tool}"`;
  if (task) subject += `,"task":"${task}"`;
  return { subject, sentAt: Date.now() };
}

export function logCall(log: EventLog, { subject }: Call, key: KeyOrigin): void {
  log.appendMembers("call", `${subject},"key":"${key}"`);
}

export function logResult(log: EventLog, { subject, sentAt }: Call, { result, error }: JsonObject): void {
  log.appendMembers("result", `${subject},${outcomeOf(result, error)},"ms":${Date.now() - sentAt}`);
}

/** As it stands between quotes in JSON. */
function nameOf(value: unknown): string | undefined {
  if (typeof value !== "string" || !value) return undefined;
  // No secret that redaction knows is as short as an ordinary id or tool name.
  return /^\w{1,19}$/.test(value) ? value : JSON.stringify(clip(redactText(value), MAX_NAME_CHARS)).slice(1, -1);
}

function taskOf(args: unknown): string | undefined {
  if (!isObject(args)) return undefined;
  const milestone = nameOf(args.milestoneId), slice = nameOf(args.sliceId), task = nameOf(args.taskId);
  return milestone && slice && task && `${milestone}/${slice}/${task}`;
}

/** As JSON text. */
function outcomeOf(result: unknown, error: unknown): string {
  if (isObject(result) && !result.isError && !error) {
    const stage = isObject(result.structuredContent) && nameOf(result.structuredContent.nextStage);
    return stage ? `"ok":true,"nextStage":"${stage}"` : '"ok":true';
  }
  const content = isObject(result) && Array.isArray(result.content) ? result.content : [];
  const texts = [isObject(error) ? error.message : error, ...content.filter(isObject).map(({ text }) => text)];
  const message = texts.filter((text) => typeof text === "string").join("\n") || "no message";
  // Redacted before the cut, which could leave half a secret that no pattern matches.
  return membersOf({ ok: false, error: [...redactText(message.slice(0, 8192))].slice(0, MAX_ERROR_CHARS).join("") });
}
