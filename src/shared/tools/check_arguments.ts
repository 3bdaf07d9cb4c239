import type { z } from "zod";
import { ToolError } from "../errors.ts";
import { clip, isObject, type JsonObject, ownValue, quote, tryParseJson } from "../values.ts";
import { decodeArguments } from "./decode_arguments.ts";
import type { Call, Tool } from "./define_tool.ts";
import type { JsonSchema } from "./json_schema.ts";
import { checkLimits, type InputLimits } from "./limits.ts";

export interface ArgumentRules {
  limits: InputLimits;
  /** By default an unknown argument is refused, so that a misspelling never drops data. */
  unknownArguments?: "refuse" | "warn";
}

const INVALID = "VALIDATION_INVALID_ARGUMENT";

/**
 * Turns what a client sent into what a tool's handler takes.
 *
 * @throws {ToolError} of kind `validation`, for the first thing that is wrong.
 */
export function checkArguments<Context>(
  sent: unknown,
  tool: Tool<Context>,
  schema: JsonSchema,
  rules: ArgumentRules,
  call: Pick<Call, "warn">,
): JsonObject {
  const given = typeof sent === "string" ? tryParseJson(sent) ?? sent : sent ?? {};
  if (!isObject(given)) {
    const message = `The arguments must be a JSON object of names and values, not ${describeType(given)}.`;
    throw new ToolError("validation", INVALID, message);
  }
  const args = decodeArguments(given, schema);
  checkLimits(args, rules.limits);

  const valid = Object.keys(schema.properties ?? {});
  const unknown = Object.keys(args).filter((name) => !valid.includes(name));
  if (unknown.length > 0) {
    const problem = `${tool.name} has no argument ${clip(unknown.map(quote).join(", "), 200)}`;
    const advice = valid.length > 0 ? `It takes: ${valid.join(", ")}.` : "It takes no arguments.";
    if (rules.unknownArguments === "warn") call.warn(`${problem}, so that was ignored. ${advice}`);
    else throw new ToolError("validation", "VALIDATION_UNKNOWN_ARGUMENT", `${problem}. ${advice}`, { valid });
  }

  tool.check?.(args);
  const result = tool.input.safeParse(args, { reportInput: true });
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw issue ? invalidArgument(issue, tool.codes ?? {}) : result.error;
}

function describeType(value: unknown): string {
  return Array.isArray(value) ? "a list" : `a ${typeof value}`;
}

function invalidArgument(issue: z.core.$ZodIssue, codes: Record<string, string>): ToolError {
  const steps = issue.path.map((step) => typeof step === "number" ? `[${step}]` : `.${String(step)}`);
  const argument = clip(steps.join("").slice(1), 120);
  const ownCode: unknown = issue.code === "custom" ? issue.params?.code : undefined;
  const field = issue.path.filter((step) => typeof step === "string").join(".");
  const code = typeof ownCode === "string" ? ownCode : ownValue(codes, field) ?? INVALID;
  const rule = clip(issue.message.replace(/^Invalid (input|option): /, "").replace(/, received \w+$/, ""), 500);
  const problem = issue.input === undefined ? "is missing" : `cannot be ${quote(issue.input)}`;
  return new ToolError("validation", code, `Argument ${argument} ${problem}: ${rule}.`, { argument });
}
