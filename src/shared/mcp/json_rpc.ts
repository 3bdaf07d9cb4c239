import type { OversizedLine } from "../lines.ts";
import { isObject, type JsonObject, tryParseJson } from "../values.ts";

export const MAX_LINE_BYTES: number = 10 * 1024 * 1024;

export const PARSE_ERROR = -32700;
export const INVALID_REQUEST = -32600;
export const METHOD_NOT_FOUND = -32601;
export const INVALID_PARAMS = -32602;
export const INTERNAL_ERROR = -32603;

export type RequestId = string | number;

export type Incoming =
  | { kind: "request"; id: RequestId; method: string; params: JsonObject }
  | { kind: "notification"; method: string; params: JsonObject }
  | { kind: "response"; id: RequestId | null; message: JsonObject }
  | { kind: "invalid"; reply: JsonObject };

export function resultReply(id: RequestId, result: JsonObject): JsonObject {
  return { jsonrpc: "2.0", id, result };
}

export function errorReply(id: RequestId | null, code: number, message: string): JsonObject {
  return { jsonrpc: "2.0", id, error: { code, message } };
}

/** Sorts one line of input. Whatever is not a message comes back with the error reply that it is owed. */
export function parseMessage(line: string | OversizedLine): Incoming {
  if (typeof line !== "string") {
    const id = tryParseJson(line.start.match(/^[^{]*\{[^{[]*?"id"\s*:\s*(-?\d+|"[^"\\]*")\s*,/)?.[1] ?? "");
    return invalid(id, INVALID_REQUEST, "The message is over the limit of 10 MiB. Send less in one call.");
  }
  const message = tryParseJson(line);
  if (message === undefined) return invalid(null, PARSE_ERROR, "The line is not JSON. Send one JSON object a line.");
  if (!isObject(message)) return invalid(null, INVALID_REQUEST, "Send one JSON-RPC object a line, and no batches.");

  const { id, method } = message;
  const params = message.params ?? {};
  if (message.jsonrpc !== "2.0") return invalid(id, INVALID_REQUEST, 'The message needs "jsonrpc": "2.0".');
  if (method === undefined && ("result" in message || "error" in message)) {
    return { kind: "response", id: isRequestId(id) ? id : null, message };
  }
  if (typeof method !== "string") return invalid(id, INVALID_REQUEST, 'The message needs a string as its "method".');
  if (!isObject(params)) return invalid(id, INVALID_REQUEST, '"params" must be an object.');
  if (id === undefined) return { kind: "notification", method, params };
  if (!isRequestId(id)) return invalid(null, INVALID_REQUEST, '"id" must be a string or a whole number.');
  return { kind: "request", id, method, params };
}

export function isRequestId(value: unknown): value is RequestId {
  return typeof value === "string" || Number.isSafeInteger(value);
}

function invalid(id: unknown, code: number, message: string): Incoming {
  return { kind: "invalid", reply: errorReply(isRequestId(id) ? id : null, code, message) };
}
