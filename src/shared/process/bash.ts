import { ToolError } from "../errors.ts";
import { bashCandidates, type Environment, SYSTEM, type System } from "../platform.ts";
import { which } from "./which.ts";

/**
 * The bash that runs users' commands, since `/bin/sh` may lack `pipefail`.
 *
 * @throws {ToolError} `SHELL_NOT_FOUND`
 */
export function findBash(env: Environment = Deno.env.toObject(), system: System = SYSTEM): string {
  const found = bashCandidates(which("git", env), system).map((name) => which(name, env)).find(Boolean);
  if (found) return found;
  const remedy = system === "windows" ? "Install Git for Windows, which has it" : "Install it and put it on PATH";
  throw new ToolError("operation_failed", "SHELL_NOT_FOUND", `Cannot find bash, which runs the tests. ${remedy}.`);
}
