// Any command as the agent: one JSON request on stdin, one JSON reply on stdout.
import type { ToolError } from "../../shared/errors.ts";
import { runCommand } from "../../shared/process/run_command.ts";
import { which } from "../../shared/process/which.ts";
import { redactText } from "../../shared/storage/redact.ts";
import { asObject, quote, tryParseJson } from "../../shared/values.ts";
import { tail } from "../text.ts";
import { agentTimeoutMs, agentVariables, type Variables } from "../settings.ts";
import { type Agent, agentError, type AgentReply, type AgentRequest, timedOut } from "./agent.ts";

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
    const { code, ending, stdout, stderr } = await runCommand(locate(cwd), args, {
      cwd,
      env: { ...agentVariables(env), ...budgetUsd !== undefined && { MANIFESTATION_BUDGET_USD: String(budgetUsd) } },
      input: `${input}\n`,
      timeoutMs,
      signal,
      onStart,
    });
    // Some programs log to stdout before they answer.
    const printed = tryParseJson(stdout) ?? tryParseJson(stdout.trimEnd().split("\n").at(-1) ?? "");
    const reply = asObject(printed);
    const costUsd = typeof reply.cost_usd === "number" && reply.cost_usd > 0 ? reply.cost_usd : 0;
    if (ending === "timed_out") return { costUsd, error: timedOut(role, timeoutMs) };
    if (code !== 0) return { costUsd, error: failure(code, stderr.trim() || stdout.trim()) };
    if ("output" in reply) return { costUsd, output: reply.output };
    return { costUsd, unreadable: `stdout must be one JSON object with "output", and was ${quote(stdout.trim())}` };
  }

  return { name: `the command ${program}`, confined: false, check, call };
}

function failure(code: number, output: string): ToolError {
  const said = `The agent command exited with ${code}: ${redactText(tail(output, 400)) || "it printed nothing"}`;
  if (/not logged in|log ?in\b|unauthori[sz]ed|authentication|\b401\b/i.test(output)) {
    return agentError("AGENT_NOT_LOGGED_IN", `${said}. Log the agent in, then try again.`);
  }
  if (/rate.?limit|\b429\b/i.test(output)) return agentError("AGENT_RATE_LIMITED", `${said}. Wait, then try again.`);
  return agentError("AGENT_FAILED", `${said}. Check MANIFESTATION_AGENT_COMMAND by hand, then try again.`);
}
