import { dirname, join } from "node:path";
import { ToolError } from "../errors.ts";
import { SYSTEM, type System } from "../platform.ts";
import { type Environment, isExecutableFile, which } from "./which.ts";

/**
 * The bash that runs users' commands, since `/bin/sh` may lack `pipefail`.
 *
 * @throws {ToolError} `SHELL_NOT_FOUND`
 */
export function findBash(env: Environment = Deno.env.toObject(), system: System = SYSTEM): string {
  const found = system === "windows" ? gitBash(env) : which("bash", env);
  if (found) return found;
  const remedy = system === "windows" ? "Install Git for Windows, which has it" : "Install it and put it on PATH";
  throw new ToolError("operation_failed", "SHELL_NOT_FOUND", `Cannot find bash, which runs the tests. ${remedy}.`);
}

/** The `bash` on a Windows `PATH` is usually the door to WSL, which is another machine. */
function gitBash(env: Environment): string | undefined {
  const git = which("git", env);
  if (!git) return undefined;
  return ["..", "../.."].map((up) => join(dirname(git), up, "bin", "bash.exe")).find(isExecutableFile);
}
