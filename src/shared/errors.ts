import type { JsonObject } from "./values.ts";

export const ERROR_KINDS = ["validation", "state_conflict", "operation_failed", "unknown"] as const;

export type ErrorKind = typeof ERROR_KINDS[number];

/** A failure that the caller can act on. Its message says what was wrong and what to do next. */
export class ToolError extends Error {
  override readonly name: string = "ToolError";
  readonly kind: ErrorKind;
  readonly code: string;
  readonly context: JsonObject;

  constructor(kind: ErrorKind, code: string, message: string, context: JsonObject = {}) {
    super(message);
    this.kind = kind;
    this.code = code;
    this.context = context;
  }
}

/** `problem` continues a sentence that starts with the path. */
export function brokenFile(path: string, problem: string, remedy: string = "Repair it, then try again"): ToolError {
  return new ToolError("state_conflict", "FILE_BROKEN", `${path} ${problem}. ${remedy}.`, { path });
}

/** The system's name for an error, such as `ENOENT`. */
export function systemCode(error: unknown): string | undefined {
  if (error instanceof ToolError || !(error instanceof Error)) return undefined;
  return "code" in error && typeof error.code === "string" ? error.code : undefined;
}

/** Whether an error means that nothing is at the path, including a path that runs through a plain file. */
export function isMissing(error: unknown): boolean {
  return error instanceof Deno.errors.NotFound || systemCode(error) === "ENOTDIR";
}
