// The user's own Claude Code CLI as the agent.
import { join, parse } from "node:path";
import { parseSettings } from "../../shared/client_settings.ts";
import { homeVariable } from "../../shared/platform.ts";
import { runCommand } from "../../shared/process/run_command.ts";
import { which } from "../../shared/process/which.ts";
import { createFile } from "../../shared/storage/atomic_write.ts";
import { ensureFolder } from "../../shared/storage/folders.ts";
import { readTextFile } from "../../shared/storage/text_file.ts";
import { isObject, type JsonObject, quote, tryParseJson } from "../../shared/values.ts";
import { agentTimeoutMs, agentVariables, type Variables } from "../settings.ts";
import { type Agent, agentError, type AgentReply, type AgentRequest } from "./agent.ts";
import { notLoggedIn } from "./claude_result.ts";
import { converse, READING_TOOLS } from "./claude_session.ts";

/** Keeps out the repository's hooks, settings, skills and MCP servers. */
const EVERY_ROLE = [
  ...["-p", "--output-format", "stream-json", "--verbose", "--no-session-persistence"],
  ...["--restricted", "--safe-mode", "--strict-mcp-config", "--disable-slash-commands"],
];

const READER = [
  ...["--tools", READING_TOOLS.join(","), "--permission-mode", "dontAsk", "--max-turns", "60"],
  ...["--input-format", "stream-json", "--permission-prompt-tool", "stdio"],
];

const WRITER = [
  ...["--tools", [...READING_TOOLS, "Write", "Edit", "Bash"].join(","), "--allowedTools", "Bash"],
  ...["--permission-mode", "acceptEdits", "--permission-prompts", "none", "--max-turns", "200"],
];

/** These tie a CLI to the Claude Code session that started this server. */
const SESSION_VARIABLE =
  /^(CLAUDECODE|AI_AGENT|CLAUDE_(PROJECT_DIR|PID|EFFORT)|CLAUDE_CODE_(ENTRYPOINT|EXECPATH|(SESSION|CHILD|MESSAGING|LAUNCHED_BY|STARTER)_.*))$/;

const LOGIN_CHECK_MS = 20_000;

export function claudeAgent(variables: Variables): Agent {
  const timeoutMs = agentTimeoutMs(variables);
  const command = variables.MANIFESTATION_CLAUDE?.trim() || "claude";
  const model = variables.MANIFESTATION_MODEL?.trim();
  const env = Object.fromEntries(
    Object.entries(agentVariables(variables)).filter(([name]) => !SESSION_VARIABLE.test(name)),
  );

  function program(): string {
    const path = which(command, env);
    if (path) return path;
    const message = `Cannot find Claude Code (${quote(command)}). Install it and put it on PATH, set ` +
      "MANIFESTATION_CLAUDE to its path, or set MANIFESTATION_AGENT_COMMAND to use another agent.";
    throw agentError("AGENT_NOT_FOUND", message);
  }

  async function check(repository: string): Promise<void> {
    // Asked away from the repository, whose settings this subcommand would load.
    const place = { cwd: parse(repository).root, env, timeoutMs: LOGIN_CHECK_MS };
    const status = tryParseJson((await runCommand(program(), ["auth", "status"], place)).stdout);
    if (isObject(status) && status.loggedIn === false) throw notLoggedIn();
  }

  async function call(request: AgentRequest): Promise<AgentReply> {
    const path = program();
    const { scratch, instructions, schema, readOnly, budgetUsd } = request;
    const settings = forwardedSettings(env);
    const args = [
      ...EVERY_ROLE,
      ...readOnly ? READER : WRITER,
      ...["--json-schema", JSON.stringify(schema)],
      ...["--append-system-prompt-file", privateFile(scratch, "md", instructions)],
      ...budgetUsd === undefined ? [] : ["--max-budget-usd", Math.max(budgetUsd, 1e-6).toFixed(6)],
      ...model ? ["--model", model] : [],
      ...settings ? ["--settings", privateFile(scratch, "json", JSON.stringify(settings))] : [],
    ];
    return await converse({ program: path, args, env, timeoutMs }, request);
  }

  return { name: `Claude Code (${which(command, env) ?? command})`, confined: true, check, call };
}

/** `--restricted` drops the user's own settings too. These three say which model to call, and how. */
function forwardedSettings(env: Variables): JsonObject | undefined {
  const home = env[homeVariable()];
  const folder = env.CLAUDE_CONFIG_DIR || (home && join(home, ".claude"));
  if (!folder) return undefined;
  const path = join(folder, "settings.json");
  const settings = parseSettings(readTextFile(path), path);
  const kept = Object.entries(settings).filter(([key]) => ["model", "env", "apiKeyHelper"].includes(key));
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

/** A file, since the settings may hold secrets and any user can read a command line. */
function privateFile(folder: string, extension: string, content: string): string {
  const path = join(folder, `${crypto.randomUUID()}.${extension}`);
  ensureFolder(folder);
  createFile(path, content, { mode: 0o600, sync: false });
  return path;
}
