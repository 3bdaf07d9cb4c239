// Runs one of the project's commands.
import { ToolError } from "../../shared/errors.ts";
import { SYSTEM } from "../../shared/platform.ts";
import { findBash } from "../../shared/process/bash.ts";
import { runCommand } from "../../shared/process/run_command.ts";
import { isShuttingDown } from "../../shared/process/shutdown.ts";
import type { Variables } from "../settings.ts";
import { keepingImportHook } from "./environment.ts";

export interface CommandResult {
  command: string;
  cwd: string;
  code: number;
  timedOut: boolean;
  /** Both streams in order, without colours. */
  output: string;
  /** Whether the middle of the output was left out. */
  truncated: boolean;
  durationMs: number;
}

export interface ShellOptions {
  cwd: string;
  env: Variables;
  timeoutMs: number;
  signal?: AbortSignal;
  maxOutputBytes?: number;
  onStart(pid: number): void;
}

const MAX_OUTPUT_BYTES = 4 * 1024 * 1024;

/** Waits for the line that is sent once the pid is on record, so that a crash cannot leave an unknown orphan. */
const PROLOGUE = "read -r _ || exit; exec </dev/null 2>&1; ";

/** Runners' output is read, so it must be in English. macOS has no `C.UTF-8`. */
const FIXED: Variables = { CI: "1", LC_ALL: SYSTEM === "darwin" ? "en_US.UTF-8" : "C.UTF-8", LANGUAGE: "en" };

/** @throws {ToolError} `SHELL_NOT_FOUND`, or `CANCELLED`, since a command that we stopped has not failed. */
export async function runShell(command: string, options: ShellOptions): Promise<CommandResult> {
  const { cwd, env, maxOutputBytes = MAX_OUTPUT_BYTES } = options;
  const start = performance.now();
  const { code, ending, stdout, stderr, truncated } = await runCommand(
    findBash(env),
    ["-o", "pipefail", "-c", PROLOGUE + keepingImportHook(command, env)],
    { ...options, env: { ...env, ...FIXED }, input: "\n", maxOutputBytes },
  );
  if (ending === "cancelled" || isShuttingDown()) throw cancelled();
  const durationMs = performance.now() - start;
  return {
    command,
    cwd,
    code,
    timedOut: ending === "timed_out",
    output: plainText(stdout + stderr),
    truncated,
    durationMs,
  };
}

/** Removes colours. Cuts very long lines too, on which the patterns that read output would take quadratic time. */
export function plainText(output: string): string {
  return output.replace(/\r\n?/g, "\n").replace(/(?<![^\n])([^\n]{2000})[^\n]+/g, "$1…")
    // deno-lint-ignore no-control-regex
    .replace(/\x1b\[[0-9;?]*[A-Za-z]/g, "");
}

/** The error for a call that the client or the user stopped. */
export function cancelled(): ToolError {
  return new ToolError("operation_failed", "CANCELLED", "The call was cancelled. Make it again to go on.");
}
