// Tool calls as ACP agents report them, in kiro's dialect and the Claude agent's.
import { asObject, isObject, type JsonObject, objectsIn } from "../../shared/values.ts";

export type ToolCall = {
  id: string;
  /** Without the agent's prefix for the server. */
  name: string;
  /** The MCP server that has the tool, if one does. */
  server?: string;
  /** `null` while it is not known. */
  input: unknown;
  status: string;
};

/** The fields of a call after an update. Absent and null fields change nothing, at any depth of `_meta`. */
export function mergeUpdate(known: JsonObject, update: JsonObject): JsonObject {
  return { ...known, ...present(update), _meta: mergeDeeply(known._meta, update._meta) };
}

export function toToolCall(fields: JsonObject): ToolCall {
  const { toolCallId, rawInput, rawOutput, status } = fields;
  return {
    id: String(toolCallId),
    ...identify(fields),
    input: isObject(rawInput) ? withoutPurpose(rawInput) : rawInput ?? null,
    status: holdsError(rawOutput) ? "failed" : String(status ?? "pending"),
  };
}

function identify({ _meta, title, kind }: JsonObject): Pick<ToolCall, "name" | "server"> {
  const { kiro, claudeCode } = asObject(_meta);
  if (isObject(kiro) && typeof kiro.toolName === "string") {
    return { name: kiro.toolName, server: typeof kiro.mcpServerName === "string" ? kiro.mcpServerName : undefined };
  }
  const stated = asObject(claudeCode).toolName;
  const label = String(stated ?? title ?? "unknown");
  // The title of a shell call is the model's own text, which could be made to look like one of our tools.
  const isTrusted = stated !== undefined || (kind ?? "other") === "other";
  const match = label.match(/^mcp__([\w-]+?)__([\w.-]+)$/) ?? label.match(/^Running: @([\w-]+)\/([\w.-]+)$/);
  return isTrusted && match?.[2] ? { name: match[2], server: match[1] } : { name: label };
}

/** kiro adds this argument for display, and the server never receives it. */
function withoutPurpose({ __tool_use_purpose: _purpose, ...input }: JsonObject): JsonObject {
  return input;
}

/** kiro reports a tool's error with the status `completed`. */
function holdsError(rawOutput: unknown): boolean {
  return objectsIn(asObject(rawOutput).items).some((item) => asObject(item.Json).isError === true);
}

function present(object: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== null && value !== undefined));
}

function mergeDeeply(known: unknown, update: unknown): unknown {
  if (!isObject(known) || !isObject(update)) return update ?? known;
  const merged = Object.entries(update).map(([key, value]) => [key, mergeDeeply(known[key], value)]);
  return { ...known, ...Object.fromEntries(merged) };
}
