import { join, resolve } from "node:path";
import { brokenFile, ToolError } from "../../shared/errors.ts";
import { homeVariable } from "../../shared/platform.ts";
import { isObject, type JsonObject } from "../../shared/values.ts";

/** The path that `variable` gives, or else `name` in the home directory. @throws {ToolError} if neither is set. */
export function userPath(variable: string, name: string): string {
  const [given, home] = [Deno.env.get(variable), Deno.env.get(homeVariable())];
  if (given) return resolve(given);
  if (home) return join(resolve(home), name);
  const message = `Cannot find the agent's settings. Set ${homeVariable()} or ${variable}, then try again.`;
  throw new ToolError("validation", "NO_HOME", message);
}

/** The object under `keys`; an empty one if it is absent. @throws {ToolError} if something else is there. */
export function objectAt(content: JsonObject, keys: readonly string[], file: string): JsonObject {
  return keys.reduce((parent, key) => {
    const value = Object.hasOwn(parent, key) ? parent[key] : {};
    if (isObject(value)) return value;
    throw brokenFile(file, `does not hold an object as "${key}"`);
  }, content);
}
