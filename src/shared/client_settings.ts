// The JSON in which agent clients keep their servers and hooks, such as `.mcp.json`.
import { brokenFile } from "./errors.ts";
import { parseJsonFile } from "./storage/json_file.ts";
import { isObject, type JsonObject } from "./values.ts";

/** A file that is absent or blank holds no settings. @throws {ToolError} naming `file`, if it cannot be parsed. */
export function parseSettings(text: string | undefined, file: string): JsonObject {
  return parseJsonFile(text?.trim() || "{}", file);
}

/** The object under `keys`; an empty one if it is absent. @throws {ToolError} if something else is there. */
export function objectAt(content: JsonObject, keys: readonly string[], file: string): JsonObject {
  return keys.reduce((parent, key) => {
    const value = Object.hasOwn(parent, key) ? parent[key] : {};
    if (isObject(value)) return value;
    throw brokenFile(file, `does not hold an object as "${key}"`);
  }, content);
}

/** Fills in `${NAME}` and `${NAME:-default}`. One for which `valueOf` gives nothing stays as it is written. */
export function expandVariables(
  text: string,
  valueOf: (name: string, fallback: string | undefined) => string | undefined,
): string {
  return text.replace(
    /\$\{([A-Za-z_]\w*)(?::-([^}]*))?\}/g,
    (whole, name: string, fallback?: string) => valueOf(name, fallback) ?? whole,
  );
}
