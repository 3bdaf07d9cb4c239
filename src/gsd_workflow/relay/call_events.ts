// The two events of a tool call. They hold ids only.
import { redactText } from "../../shared/storage/redact.ts";
import { asObject, clip, isObject, type JsonObject, objectsIn } from "../../shared/values.ts";

/** The fields that a call's two events share. */
export type CallFields = {
  call: string;
  tool?: string;
  task?: string;
  /** The `MILESTONE` or `MILESTONE/SLICE` that the call reopens. */
  reopens?: string;
  /** Set for a completion that reports a blocker. */
  blocker?: true;
};

const SLICE_REOPEN_TOOLS: readonly unknown[] = ["gsd_slice_reopen", "gsd_reopen_slice"];
const MILESTONE_REOPEN_TOOLS: readonly unknown[] = ["gsd_milestone_reopen", "gsd_reopen_milestone"];

const MAX_NAME_CHARS = 200;
const MAX_ERROR_CHARS = 300;

export function isToolCall(message: unknown): message is JsonObject & { method: "tools/call" } {
  return isObject(message) && message.method === "tools/call" && message.id !== undefined;
}

export function describeCall({ params }: JsonObject, callNumber: number): CallFields {
  const { name, arguments: given } = asObject(params);
  const { milestoneId, sliceId, taskId, blockerDiscovered } = asObject(given);
  const reopened = SLICE_REOPEN_TOOLS.includes(name) ? [milestoneId, sliceId] : [milestoneId];
  return {
    call: `c${callNumber}`,
    tool: nameOf(name),
    task: joinIds([milestoneId, sliceId, taskId]),
    ...[...SLICE_REOPEN_TOOLS, ...MILESTONE_REOPEN_TOOLS].includes(name) && { reopens: joinIds(reopened) },
    ...blockerDiscovered === true && { blocker: true },
  };
}

export function describeResult({ result, error }: JsonObject): JsonObject {
  if (isObject(result) && !result.isError && !error) {
    const { nextStage, tasksReset } = asObject(result.structuredContent);
    return { ok: true, nextStage: nameOf(nextStage), ...typeof tasksReset === "number" && { tasksReset } };
  }
  const texts = [
    isObject(error) ? error.message : error,
    ...objectsIn(asObject(result).content).map(({ text }) => text),
  ];
  const message = texts.filter((text) => typeof text === "string").join("\n") || "no message";
  return { ok: false, error: redactedStart(message, MAX_ERROR_CHARS) };
}

function joinIds(values: readonly unknown[]): string | undefined {
  const ids = values.map(nameOf);
  return ids.every(Boolean) ? ids.join("/") : undefined;
}

function nameOf(value: unknown): string | undefined {
  return typeof value === "string" && value ? redactedStart(value, MAX_NAME_CHARS) : undefined;
}

/** Redacts before the cut, which could leave half a secret that no pattern matches. */
function redactedStart(text: string, length: number): string {
  return clip(redactText(text), length);
}
