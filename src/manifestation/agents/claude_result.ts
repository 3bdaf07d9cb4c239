// What the end of a Claude Code conversation means. Its `subtype` says "success" for several failures.
import type { ToolError } from "../../shared/errors.ts";
import { redactText } from "../../shared/storage/redact.ts";
import { asObject, clip, type JsonObject } from "../../shared/values.ts";
import type { Variables } from "../settings.ts";
import { agentError, type AgentReply, NO_USAGE, serviceError, type Usage } from "./agent.ts";

export interface Ending {
  code: number;
  /** The `result` message, if one came. */
  result?: JsonObject;
  /** The last assistant message, if one came. */
  assistant?: JsonObject;
  stderr: string;
}

const TOKEN_COUNTS = ["input_tokens", "output_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];

export function replyFrom(ending: Ending, serverEnv: Variables): AgentReply {
  const { code, result } = ending;
  const usage = usageOf(ending);
  if (code === 0 && result?.is_error === false) {
    const output = result.structured_output;
    return output === undefined ? { ...usage, unreadable: "it gave no structured output" } : { ...usage, output };
  }
  if (result?.subtype === "error_max_structured_output_retries") return { ...usage, unreadable: detail(ending) };
  return { ...usage, error: failure(ending, serverEnv) };
}

export function usageOf({ result, assistant }: Ending): Usage {
  if (typeof result?.total_cost_usd !== "number") return assistant ? { costUsd: null, tokens: null } : NO_USAGE;
  const tokens = TOKEN_COUNTS.reduce((sum, name) => sum + Number(asObject(result.usage)[name] ?? 0), 0);
  return { costUsd: result.total_cost_usd, tokens: tokens || null };
}

/** Names the client that may have hidden the user's login from this server. */
export function notLoggedIn(serverEnv: Variables): ToolError {
  const hasLogin = ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"].some((name) =>
    serverEnv[name]
  );
  const hidden = serverEnv.CLAUDECODE
    ? " If you log in with CLAUDE_CODE_OAUTH_TOKEN, that is the cause: Claude Code hides it from its servers."
    : " If Codex started this server, it hides ANTHROPIC_API_KEY unless the server's `env_vars` names it: " +
      "`throughline setup` sees to that.";
  const message = `Claude Code is not logged in, or its key was refused.${hasLogin ? "" : hidden} ` +
    "Run `claude auth login` or set a valid ANTHROPIC_API_KEY, then try again.";
  return agentError("AGENT_NOT_LOGGED_IN", message);
}

function failure(ending: Ending, serverEnv: Variables): ToolError {
  const { code, result, assistant } = ending;
  if (assistant?.error === "authentication_failed" || result?.api_error_status === 401) return notLoggedIn(serverEnv);
  if (assistant?.error === "cloud_credential_error") {
    const message = `Claude Code could not get its cloud credentials (${
      detail(ending)
    }). Log in to your cloud provider, then try again.`;
    return agentError("AGENT_NOT_LOGGED_IN", message);
  }
  if (result?.subtype === "error_max_budget_usd") {
    return agentError("AGENT_OVER_BUDGET", "The budget ran out during an agent call. Call run again to go on.");
  }
  const apiError = [result?.api_error_status, assistant?.error].filter(Boolean).join(" ");
  const refusal = apiError ? serviceError("Claude Code", `${apiError}: ${detail(ending)}`) : undefined;
  const remedy = result?.subtype === "error_max_turns"
    ? "Try again, or have make_plan split the task"
    : "Check that `claude -p hello` works and that Claude Code is up to date, then try again";
  return refusal ?? agentError("AGENT_FAILED", `Claude Code failed with exit ${code}: ${detail(ending)}. ${remedy}.`);
}

function detail({ result, stderr }: Ending): string {
  const said = [result?.result, result?.errors, stderr].flat().find((text) => typeof text === "string" && text.trim());
  return clip(redactText(String(said ?? "it gave no result").trim()), 400);
}
