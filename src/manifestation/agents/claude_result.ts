// What the end of a Claude Code conversation means. Its `subtype` says "success" for several failures.
import type { ToolError } from "../../shared/errors.ts";
import { redactText } from "../../shared/storage/redact.ts";
import { clip, type JsonObject } from "../../shared/values.ts";
import { agentError, type AgentReply } from "./agent.ts";

export interface Ending {
  code: number;
  /** The `result` message, if one came. */
  result?: JsonObject;
  /** The `error` of the last assistant message. */
  apiError?: unknown;
  stderr: string;
}

export function replyFrom(ending: Ending): AgentReply {
  const { code, result } = ending;
  const costUsd = costOf(result);
  if (code === 0 && result?.is_error === false) {
    const output = result.structured_output;
    return output === undefined ? { costUsd, unreadable: "it gave no structured output" } : { costUsd, output };
  }
  if (result?.subtype === "error_max_structured_output_retries") return { costUsd, unreadable: detail(ending) };
  return { costUsd, error: failure(ending) };
}

export function costOf(result: JsonObject | undefined): number {
  return typeof result?.total_cost_usd === "number" ? result.total_cost_usd : 0;
}

export function notLoggedIn(): ToolError {
  const message = "Claude Code is not logged in, or its key was refused. " +
    "Run `claude auth login` or set a valid ANTHROPIC_API_KEY, then try again.";
  return agentError("AGENT_NOT_LOGGED_IN", message);
}

function failure(ending: Ending): ToolError {
  const { code, result, apiError } = ending;
  if (apiError === "authentication_failed" || result?.api_error_status === 401) return notLoggedIn();
  if (apiError === "rate_limit" || result?.api_error_status === 429) {
    return agentError("AGENT_RATE_LIMITED", `Claude Code hit a rate limit (${detail(ending)}). Wait, then try again.`);
  }
  if (result?.subtype === "error_max_budget_usd") {
    return agentError("AGENT_OVER_BUDGET", "The budget ran out during an agent call. Call run again to go on.");
  }
  const remedy = result?.subtype === "error_max_turns"
    ? "Try again, or have make_plan split the task"
    : "Check that `claude -p hello` works and that Claude Code is up to date, then try again";
  return agentError("AGENT_FAILED", `Claude Code failed with exit ${code}: ${detail(ending)}. ${remedy}.`);
}

function detail({ result, stderr }: Ending): string {
  const said = [result?.result, result?.errors, stderr].flat().find((text) => typeof text === "string" && text.trim());
  return redactText(clip(String(said ?? "it gave no result").trim(), 400));
}
