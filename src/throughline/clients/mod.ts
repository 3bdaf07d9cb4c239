import { ToolError } from "../../shared/errors.ts";
import { runCommand, type RunResult } from "../../shared/process/run_command.ts";
import { claude } from "./claude.ts";
import type { AgentClient } from "./client.ts";
import { codex } from "./codex.ts";

export const CLIENTS: readonly AgentClient[] = [claude, codex];

const TIMEOUT_MS = 60_000;

/** Runs a client's own command. @throws {ToolError} if it cannot be started, or never ends. */
export async function runClient(program: string, args: readonly string[], cwd: string): Promise<RunResult> {
  const result = await runCommand(program, args, { cwd, timeoutMs: TIMEOUT_MS });
  if (result.ending === "exited") return result;
  const message = `${[program, ...args.slice(0, 2)].join(" ")} did not end within a minute. Run it to see why.`;
  throw new ToolError("operation_failed", "CLIENT_FAILED", message);
}
