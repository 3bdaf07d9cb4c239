import { ToolError } from "../errors.ts";
import { isObject, type JsonObject, messageOf } from "../values.ts";
import { conflictLine, readTextFile } from "./text_file.ts";

/** `JSON.parse` takes any depth, but `JSON.stringify` and whatever else recurses would run out of stack. */
const MAX_FILE_DEPTH = 200;

export interface JsonFileOptions {
  /** The highest `format` that this release understands. Leave it out for files that other programs own. */
  newestFormat?: number;
}

/**
 * Reads a file that holds one JSON object, or gives `undefined` if there is no such file.
 *
 * @throws {ToolError} as `parseJsonFile` does.
 */
export function readJsonFile(path: string, options: JsonFileOptions = {}): JsonObject | undefined {
  const text = readTextFile(path);
  return text === undefined ? undefined : parseJsonFile(text, path, options);
}

/** @throws {ToolError} `FILE_CONFLICTED`, `FILE_BROKEN` or `FORMAT_TOO_NEW`, naming `path`. */
export function parseJsonFile(text: string, path: string, { newestFormat }: JsonFileOptions = {}): JsonObject {
  const refuse = (code: string, problem: string, context: JsonObject = {}): ToolError =>
    new ToolError("state_conflict", code, `${path} ${problem}`, { path, ...context });

  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    const line = conflictLine(text.split("\n"));
    if (line) throw refuse("FILE_CONFLICTED", `has a git conflict at line ${line}. Resolve it first.`, { line });
    throw refuse("FILE_BROKEN", `is not valid JSON (${messageOf(error)}). Repair it or restore it from git.`);
  }
  if (!isObject(value)) throw refuse("FILE_BROKEN", "does not hold a JSON object. Repair it or restore it from git.");
  if (isTooDeep(value)) {
    throw refuse("FILE_BROKEN", `is nested more than ${MAX_FILE_DEPTH} deep. Flatten it or restore it from git.`);
  }
  const format = Number(value.format);
  if (newestFormat !== undefined && format > newestFormat) {
    const problem = `has format ${format}, and this release reads up to ${newestFormat}. Upgrade Throughline.`;
    throw refuse("FORMAT_TOO_NEW", problem, { format });
  }
  return value;
}

/** Whether a parsed value passes `MAX_FILE_DEPTH`. */
export function isTooDeep(value: unknown, depth: number = 1): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth > MAX_FILE_DEPTH || Object.values(value).some((item) => isTooDeep(item, depth + 1));
}

/** JSON as it is stored for people and git: indented, with a final newline. */
export function formatJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
