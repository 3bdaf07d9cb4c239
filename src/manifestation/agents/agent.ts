// The one interface behind which every model call is made.
import { ToolError } from "../../shared/errors.ts";
import type { JsonSchema } from "../../shared/tools/json_schema.ts";
import type { Task } from "../model/plan.ts";

export type Role = "interviewer" | "spec_writer" | "planner" | "tester" | "implementer" | "reviewer";

export interface AgentRequest {
  role: Role;
  /** Who the agent is and the skills that it works by. */
  instructions: string;
  prompt: string;
  /** Draft-07, for the output. */
  schema: JsonSchema;
  readOnly: boolean;
  task?: Task;
  /** The repository. */
  cwd: string;
  /** A folder for temporary files, which the caller removes. It need not exist yet. */
  scratch: string;
  budgetUsd?: number;
  signal: AbortSignal;
  /** Told the pid of the agent's process, before that gets its prompt. */
  onStart(pid: number): void;
}

/** A call may cost money however it ends. */
export type AgentReply =
  & { costUsd: number }
  & ({ output: unknown } | { unreadable: string } | { error: ToolError });

export interface Agent {
  /** What it is, for people. */
  name: string;
  /** Whether it cannot write in a read-only role. If not, the tree is checked after the call. */
  confined: boolean;
  /** Spends nothing. @throws {ToolError} with the remedy, if a call could not succeed. */
  check(repository: string): Promise<void>;
  call(request: AgentRequest): Promise<AgentReply>;
}

export type AgentErrorCode =
  | "AGENT_NOT_FOUND"
  | "AGENT_NOT_LOGGED_IN"
  | "AGENT_RATE_LIMITED"
  | "AGENT_TIMED_OUT"
  | "AGENT_OVER_BUDGET"
  | "AGENT_NOT_CONFINED"
  | "AGENT_WROTE"
  | "AGENT_OUTPUT_INVALID"
  | "AGENT_FAILED";

export function agentError(code: AgentErrorCode, message: string): ToolError {
  return new ToolError("operation_failed", code, message);
}

export function timedOut(role: Role, limitMs: number): ToolError {
  const message = `The ${role} timed out after ${limitMs / 1000} s and was stopped. ` +
    "Try again, or raise MANIFESTATION_AGENT_TIMEOUT_S.";
  return agentError("AGENT_TIMED_OUT", message);
}
