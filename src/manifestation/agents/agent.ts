// The one interface behind which every model call is made.
import { join } from "node:path";
import { ToolError } from "../../shared/errors.ts";
import { createFile } from "../../shared/storage/atomic_write.ts";
import { ensureFolder } from "../../shared/storage/folders.ts";
import type { JsonSchema } from "../../shared/tools/json_schema.ts";
import type { Task } from "../model/plan.ts";
import type { Variables } from "../settings.ts";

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
  /** Where the agent works: a workspace, or the user's checkout for a role that is confined to reading. */
  cwd: string;
  /** The user's checkout, whose restrictions hold in `cwd` too. */
  repository: string;
  /** The project's folder inside the repository, which may have restrictions of its own. */
  subfolder?: string;
  /** The workspace's environment. The default is the server's. */
  env?: Variables;
  /** A folder for temporary files, which the caller removes. It need not exist yet. */
  scratch: string;
  budgetUsd?: number;
  signal: AbortSignal;
  /** Told the pid of the agent's process, before that gets its prompt. */
  onStart(pid: number): void;
}

/** What one call used. `null` is unknown. */
export interface Usage {
  costUsd: number | null;
  tokens: number | null;
}

/** The usage of a call that never reached a model. */
export const NO_USAGE: Readonly<Usage> = { costUsd: 0, tokens: null };

/** A call may cost money however it ends. */
export type AgentReply = Usage & ({ output: unknown } | { unreadable: string } | { error: ToolError });

export interface Agent {
  /** What it is, for people. */
  name: string;
  /** Whether it cannot write in a read-only role. If not, the tree is checked after the call. */
  confined: boolean;
  /** Whether a budget can be enforced. Undefined where only its replies can tell. */
  reportsCost?: boolean;
  /** Spends nothing. @throws {ToolError} with the remedy, if a call could not succeed. */
  check(repository: string): Promise<void>;
  call(request: AgentRequest): Promise<AgentReply>;
}

export type AgentErrorCode =
  | "AGENT_NOT_FOUND"
  | "AGENT_NOT_LOGGED_IN"
  | "AGENT_RATE_LIMITED"
  | "AGENT_OVERLOADED"
  | "AGENT_OUT_OF_CREDIT"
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

/** The error for a model service that refused to work, if what `agent` said shows one. */
export function serviceError(agent: string, said: string): ToolError | undefined {
  // A used-up quota comes with the status of a rate limit, but waiting does not help.
  if (
    /credit balance|out of credit|insufficient.quota|quota exceeded|exceeded your current quota|billing/i.test(said)
  ) {
    return agentError("AGENT_OUT_OF_CREDIT", `${agent} is out of credit (${said}). Add credit, then try again.`);
  }
  if (/rate.?limit|usage limit|\b429\b/i.test(said)) {
    return agentError("AGENT_RATE_LIMITED", `${agent} hit a rate limit (${said}). Wait, then try again.`);
  }
  if (/overloaded|high demand|at capacity|\b(?:503|529)\b/i.test(said)) {
    return agentError("AGENT_OVERLOADED", `${agent}'s model service is overloaded (${said}). Wait, then try again.`);
  }
  return undefined;
}

/** Writes a file for the agent's program, since any user can read a command line. Gives its path. */
export function privateFile(folder: string, extension: string, content: string): string {
  const path = join(folder, `${crypto.randomUUID()}.${extension}`);
  ensureFolder(folder);
  createFile(path, content, { mode: 0o600, sync: false });
  return path;
}
