import { ToolError } from "../errors.ts";
import { clip, isObject, type JsonObject } from "../values.ts";

export interface InputLimits {
  /** In UTF-16 units, for keys as for values. */
  maxStringLength: number;
  maxDepth: number;
  /** Of all arguments together, as JSON. */
  maxBytes: number;
  maxListItems?: number;
}

/** @throws {ToolError} naming the first limit that the arguments pass. */
export function checkLimits(args: JsonObject, limits: InputLimits): void {
  checkValue(args, "", 0, limits);
  const bytes = new TextEncoder().encode(JSON.stringify(args)).length;
  if (bytes > limits.maxBytes) {
    const problem = `The arguments take ${bytes} bytes, and the limit is ${limits.maxBytes}. Send less in one call.`;
    throw exceeded("TOO_LARGE", problem, { maxInputBytes: limits.maxBytes, bytes });
  }
}

function checkValue(value: unknown, path: string, depth: number, limits: InputLimits): void {
  const { maxStringLength, maxDepth, maxListItems = Infinity } = limits;
  if (depth > maxDepth) {
    throw exceeded("TOO_DEEP", `${label(path)} is nested deeper than the limit of ${maxDepth}. Flatten it.`, {
      maxDepth,
    });
  }
  if (typeof value === "string" && value.length > maxStringLength) {
    const problem = `${label(path)} has ${value.length} characters, and the limit is ${maxStringLength}. Shorten it.`;
    throw exceeded("FIELD_TOO_LARGE", problem, { maxStringLen: maxStringLength, length: value.length });
  }
  if (Array.isArray(value)) {
    if (value.length > maxListItems) {
      const problem = `${label(path)} has ${value.length} items, and the limit is ${maxListItems}. Send fewer.`;
      throw exceeded("LIST_TOO_LONG", problem, { maxListItems, length: value.length });
    }
    value.forEach((item, index) => checkValue(item, `${path}[${index}]`, depth + 1, limits));
  } else if (isObject(value)) {
    for (const [key, item] of Object.entries(value)) {
      const itemPath = path ? `${path}.${clip(key, 40)}` : clip(key, 40);
      checkValue(key, itemPath, depth, limits);
      checkValue(item, itemPath, depth + 1, limits);
    }
  }
}

function label(path: string): string {
  return `Argument ${clip(path, 80)}`;
}

function exceeded(limit: string, message: string, context: JsonObject): ToolError {
  return new ToolError("validation", `VALIDATION_INPUT_${limit}`, message, context);
}
