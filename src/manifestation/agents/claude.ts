// The user's own Claude Code CLI as the agent.
import { parse } from "node:path";
import { runCommand } from "../../shared/process/run_command.ts";
import { which } from "../../shared/process/which.ts";
import { isObject, quote, tryParseJson } from "../../shared/values.ts";
import { agentTimeoutMs, projectVariables, type Variables } from "../settings.ts";
import { type Agent, agentError, type AgentReply, type AgentRequest, privateFile } from "./agent.ts";
import { READING_TOOLS } from "./claude_permissions.ts";
import { notLoggedIn } from "./claude_result.ts";
import { converse } from "./claude_session.ts";
import { forwardedSettings } from "./claude_settings.ts";

/** Keeps out the repository's hooks, settings, skills and MCP servers. */
const EVERY_ROLE = [
  ...["-p", "--output-format", "stream-json", "--verbose", "--no-session-persistence"],
  ...["--restricted", "--safe-mode", "--strict-mcp-config", "--disable-slash-commands"],
  ...["--input-format", "stream-json", "--permission-prompt-tool", "stdio"],
];

const READER = ["--tools", READING_TOOLS.join(","), "--permission-mode", "dontAsk", "--max-turns", "60"];

const WRITER = [
  ...["--tools", [...READING_TOOLS, "Write", "Edit", "Bash"].join(","), "--allowedTools", "Bash"],
  ...["--permission-mode", "acceptEdits", "--max-turns", "200"],
];

/** These tie a CLI to the Claude Code session that started this server. */
const SESSION_VARIABLE =
  /^(CLAUDECODE|AI_AGENT|CLAUDE_(PROJECT_DIR|PID|EFFORT)|CLAUDE_CODE_(ENTRYPOINT|EXECPATH|(SESSION|CHILD|MESSAGING|LAUNCHED_BY|STARTER)_.*))$/;

const LOGIN_CHECK_MS = 20_000;

export function claudeAgent(variables: Variables): Agent {
  const timeoutMs = agentTimeoutMs(variables);
  const command = variables.MANIFESTATION_CLAUDE?.trim() || "claude";
  const model = variables.MANIFESTATION_MODEL?.trim();
  const env = withoutSession(projectVariables(variables));

  function program(): string {
    const path = which(command, env);
    if (path) return path;
    const message = `Cannot find Claude Code (${quote(command)}). Install it and put it on PATH, set ` +
      "MANIFESTATION_CLAUDE to its path, or use Codex or another agent (MANIFESTATION_AGENT, MANIFESTATION_AGENT_COMMAND).";
    throw agentError("AGENT_NOT_FOUND", message);
  }

  async function check(repository: string): Promise<void> {
    // Asked away from the repository, whose settings this subcommand would load.
    const place = { cwd: parse(repository).root, env, timeoutMs: LOGIN_CHECK_MS };
    const status = tryParseJson((await runCommand(program(), ["auth", "status"], place)).stdout);
    if (isObject(status) && status.loggedIn === false) throw notLoggedIn(variables);
  }

  async function call(request: AgentRequest): Promise<AgentReply> {
    const path = program();
    const { scratch, instructions, schema, readOnly, budgetUsd } = request;
    const args = [
      ...EVERY_ROLE,
      ...readOnly ? READER : WRITER,
      ...["--json-schema", JSON.stringify(schema)],
      ...["--append-system-prompt-file", privateFile(scratch, "md", instructions)],
      ...budgetUsd === undefined ? [] : ["--max-budget-usd", Math.max(budgetUsd, 1e-6).toFixed(6)],
      ...model ? ["--model", model] : [],
      ...["--settings", privateFile(scratch, "json", JSON.stringify(forwardedSettings(env, request)))],
    ];
    return await converse({
      program: path,
      args,
      env: withoutSession(request.env ?? env),
      serverEnv: variables,
      timeoutMs,
    }, request);
  }

  return { name: `Claude Code (${which(command, env) ?? command})`, confined: true, reportsCost: true, check, call };
}

function withoutSession(env: Variables): Variables {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !SESSION_VARIABLE.test(name)));
}
