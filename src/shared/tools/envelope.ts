import { type ErrorKind, ToolError } from "../errors.ts";
import { type JsonObject, messageOf } from "../values.ts";

export type Warning = { message: string } & JsonObject;

export type Success = { success: true; data: JsonObject & { warnings?: Warning[] } };

export type Failure = {
  success: false;
  error: { code: string; message: string; kind: ErrorKind; context?: JsonObject };
};

export type Envelope = Success | Failure;

export function success(data: JsonObject, warnings: Warning[] = []): Success {
  return { success: true, data: warnings.length > 0 ? { ...data, warnings } : data };
}

/** Anything but a `ToolError` is `UNKNOWN`, the one code that has no context. */
export function failure(error: unknown): Failure {
  if (!(error instanceof ToolError) || error.code === "UNKNOWN") {
    return { success: false, error: { code: "UNKNOWN", message: messageOf(error), kind: "unknown" } };
  }
  const { code, message, kind, context } = error;
  return { success: false, error: { code, message, kind, context } };
}
