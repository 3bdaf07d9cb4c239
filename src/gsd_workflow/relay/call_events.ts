// The two events of a tool call. They hold ids only.
import { redactText } from "../../shared/storage/redact.ts";
import { asObject, clip, isObject, type JsonObject, objectsIn } from "../../shared/values.ts";

/** The fields that a call's two events share. */
export type CallFields = { call: string; tool?: string; task?: string };

const MAX_NAME_CHARS = 200;
const MAX_ERROR_CHARS = 300;

export function isToolCall(message: unknown): message is JsonObject & { method: "tools/call" } {
  return isObject(message) && message.method === "tools/call" && message.id !== undefined;
}

export function describeCall({ params }: JsonObject, callNumber: number): CallFields {
  const { name, arguments: args } = asObject(params);
  return { call: `c${callNumber}`, tool: nameOf(name), task: taskOf(asObject(args)) };
}

export function describeResult({ result, error }: JsonObject): JsonObject {
  if (isObject(result) && !result.isError && !error) {
    return { ok: true, nextStage: nameOf(asObject(result.structuredContent).nextStage) };
  }
  const texts = [
    isObject(error) ? error.message : error,
    ...objectsIn(asObject(result).content).map(({ text }) => text),
  ];
  const message = texts.filter((text) => typeof text === "string").join("\n") || "no message";
  return { ok: false, error: redactedStart(message, MAX_ERROR_CHARS) };
}

function taskOf({ milestoneId, sliceId, taskId }: JsonObject): string | undefined {
  const ids = [milestoneId, sliceId, taskId].map(nameOf);
  return ids.every(Boolean) ? ids.join("/") : undefined;
}

function nameOf(value: unknown): string | undefined {
  return typeof value === "string" && value ? redactedStart(value, MAX_NAME_CHARS) : undefined;
}

/** Redacts before the cut, which could leave half a secret that no pattern matches. */
function redactedStart(text: string, length: number): string {
  return clip(redactText(text), length);
}
