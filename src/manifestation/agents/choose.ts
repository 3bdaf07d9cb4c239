import { which } from "../../shared/process/which.ts";
import { isTextList, tryParseJson } from "../../shared/values.ts";
import { badSetting, type Variables } from "../settings.ts";
import type { Agent } from "./agent.ts";
import { claudeAgent } from "./claude.ts";
import { codexAgent } from "./codex.ts";
import { commandAgent } from "./command.ts";

/** The agent that the variables name; by default whichever is installed, Claude Code first. @throws {ToolError} */
export function chooseAgent(env: Variables): Agent {
  const command = env.MANIFESTATION_AGENT_COMMAND?.trim();
  if (command) {
    const argv = tryParseJson(command);
    const [program, ...args] = isTextList(argv) ? argv : [];
    if (program) return commandAgent(program, args, env);
    throw badSetting("MANIFESTATION_AGENT_COMMAND", command, 'a JSON list such as ["python3", "/path/to/agent.py"]');
  }
  const name = env.MANIFESTATION_AGENT?.trim().toLowerCase() || installedAgent(env);
  if (name === "claude") return claudeAgent(env);
  if (name === "codex") return codexAgent(env);
  throw badSetting("MANIFESTATION_AGENT", env.MANIFESTATION_AGENT, "claude or codex");
}

function installedAgent(env: Variables): "claude" | "codex" {
  if (env.MANIFESTATION_CLAUDE?.trim()) return "claude";
  return env.MANIFESTATION_CODEX?.trim() || (!which("claude", env) && which("codex", env)) ? "codex" : "claude";
}
