import { join, resolve } from "node:path";
import { ToolError } from "../../shared/errors.ts";
import { homeVariable } from "../../shared/platform.ts";

/** The path that `variable` gives, or else `name` in the home directory. @throws {ToolError} if neither is set. */
export function userPath(variable: string, name: string): string {
  const [given, home] = [Deno.env.get(variable), Deno.env.get(homeVariable())];
  if (given) return resolve(given);
  if (home) return join(resolve(home), name);
  const message = `Cannot find the agent's settings. Set ${homeVariable()} or ${variable}, then try again.`;
  throw new ToolError("validation", "NO_HOME", message);
}
