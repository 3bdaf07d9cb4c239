// Any command as the agent: one JSON request on stdin, one JSON reply on stdout.
import type { ToolError } from "../../shared/errors.ts";
import { runCommand } from "../../shared/process/run_command.ts";
import { which } from "../../shared/process/which.ts";
import { redactText } from "../../shared/storage/redact.ts";
import { asObject, quote, tryParseJson } from "../../shared/values.ts";
import { tail } from "../text.ts";
import { agentTimeoutMs, projectVariables, type Variables } from "../settings.ts";
import {
  type Agent,
  agentError,
  type AgentReply,
  type AgentRequest,
  NO_USAGE,
  serviceError,
  timedOut,
} from "./agent.ts";

export function commandAgent(program: string, args: readonly string[], env: Variables): Agent {
  const timeoutMs = agentTimeoutMs(env);

  function locate(repository: string): string {
    const path = which(program, env, repository);
    if (path) return path;
    const message = `Cannot find the agent's program ${
      quote(program)
    }. Install it, or correct MANIFESTATION_AGENT_COMMAND.`;
    throw agentError("AGENT_NOT_FOUND", message);
  }

  const check = (repository: string): Promise<void> => Promise.resolve().then(() => void locate(repository));

  async function call(request: AgentRequest): Promise<AgentReply> {
    const { role, instructions, prompt, schema, readOnly, task, cwd, budgetUsd, signal, onStart } = request;
    const input = JSON.stringify({ role, prompt: `${instructions}\n\n${prompt}`, schema, read_only: readOnly, task });
    const { code, ending, stdout, stderr } = await runCommand(locate(request.repository), args, {
      cwd,
      env: {
        ...request.env ?? projectVariables(env),
        ...budgetUsd !== undefined && { MANIFESTATION_BUDGET_USD: String(budgetUsd) },
      },
      input: `${input}\n`,
      timeoutMs,
      signal,
      onStart,
    });
    // Some programs log to stdout before they answer.
    const printed = tryParseJson(stdout) ?? tryParseJson(stdout.trimEnd().split("\n").at(-1) ?? "");
    const reply = asObject(printed);
    const usage = { costUsd: amount(reply.cost_usd), tokens: amount(reply.tokens) };
    if (ending === "timed_out") return { ...usage, error: timedOut(role, timeoutMs) };
    if (code !== 0) {
      const error = failure(code, tail(redactText(stderr.trim() || stdout.trim()), 400));
      return { ...error.code === "AGENT_NOT_LOGGED_IN" ? NO_USAGE : usage, error };
    }
    if ("output" in reply) return { ...usage, output: reply.output };
    const shown = quote(redactText(stdout.trim()));
    return { ...usage, unreadable: `stdout must be one JSON object with "output", and was ${shown}` };
  }

  return { name: `the command ${program}`, confined: false, check, call };
}

function amount(value: unknown): number | null {
  return typeof value === "number" && value >= 0 && Number.isFinite(value) ? value : null;
}

function failure(code: number, output: string): ToolError {
  const said = `The agent command exited with ${code}: ${output || "it printed nothing"}`;
  if (/not logged in|log ?in\b|unauthori[sz]ed|authentication|\b401\b/i.test(output)) {
    return agentError("AGENT_NOT_LOGGED_IN", `${said}. Log the agent in, then try again.`);
  }
  return serviceError("The agent command", output) ??
    agentError("AGENT_FAILED", `${said}. Check MANIFESTATION_AGENT_COMMAND by hand, then try again.`);
}
