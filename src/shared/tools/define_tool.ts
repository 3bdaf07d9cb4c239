import type { z } from "zod";
import type { JsonObject } from "../values.ts";

/**
 * Clients decide from these what to ask the user about, and `setup` allows the read-only tools. `openWorldHint` is true
 * for a tool that calls an agent or runs the user's commands.
 */
export type ToolAnnotations =
  | { readOnlyHint: true; openWorldHint: boolean }
  | { readOnlyHint: false; destructiveHint: boolean; idempotentHint?: boolean; openWorldHint: boolean };

export const READ_ONLY = { readOnlyHint: true, openWorldHint: false } as const;

/** For a tool that adds entries or sets values, and deletes none. */
export const ADDITIVE = { readOnlyHint: false, destructiveHint: false, openWorldHint: false } as const;

export const DESTRUCTIVE = { readOnlyHint: false, destructiveHint: true, openWorldHint: false } as const;

/** What a handler may do besides returning its data. */
export interface Call {
  /** Whether the call came over MCP or from the command line. */
  readonly via: "mcp" | "cli";
  /** Aborted when the client cancels, and for a tool that `waits`, at the end of input. */
  readonly signal: AbortSignal;
  /** Adds an item to `data.warnings`. */
  warn(message: string, details?: JsonObject): void;
  /** Tells the caller, if it is listening, how a long call is going. */
  progress(message: string): void;
  /** Lets later calls on this connection start. Call it before waiting on anything slow. */
  stepAside(): void;
}

/** One tool. Its MCP listing, schema file, subcommand and reference entry all derive from this. */
export interface Tool<Context, Input extends z.ZodObject = z.ZodObject, Output extends z.ZodObject = z.ZodObject> {
  name: string;
  description: string;
  annotations: ToolAnnotations;
  input: Input;
  /** The shape of `data`, without `warnings`. Published in `schemas/`, but not listed, to save context. */
  output: Output;
  /** Set for a tool that may wait on an agent. At the end of input it is cancelled, not waited for. */
  waits?: boolean;
  /** The error code for a bad argument, by its path without list indexes, such as `items.name`. */
  codes?: Record<string, string>;
  /** Rules that span arguments. Runs on the decoded arguments, before `input` checks each one. */
  check?(args: JsonObject): void;
  run(args: z.output<Input>, context: Context, call: Call): z.output<Output> | Promise<z.output<Output>>;
  /** The text that the subcommand prints. The default is an outline of the data. */
  render?(data: z.output<Output>): string;
  /** The subcommand's exit code when the call succeeds. The default is 0. */
  exitCode?(data: z.output<Output>): number;
}

/** Infers a handler's argument and result types from its schemas. Annotate the handler's `context` parameter. */
export function defineTool<Context, Input extends z.ZodObject, Output extends z.ZodObject>(
  tool: Tool<Context, Input, Output>,
): Tool<Context, Input, Output> {
  return tool;
}
