import { tryParseJson } from "../../shared/values.ts";
import { badSetting, type Variables } from "../settings.ts";
import type { Agent } from "./agent.ts";
import { claudeAgent } from "./claude.ts";
import { commandAgent } from "./command.ts";

/** @throws {ToolError} `BAD_SETTING` */
export function chooseAgent(env: Variables): Agent {
  const setting = env.MANIFESTATION_AGENT_COMMAND?.trim();
  if (!setting) return claudeAgent(env);
  const argv = tryParseJson(setting);
  const [program, ...args] = Array.isArray(argv) && argv.every((arg) => typeof arg === "string") ? argv : [];
  if (program) return commandAgent(program, args, env);
  throw badSetting("MANIFESTATION_AGENT_COMMAND", setting, 'a JSON list such as ["python3", "/path/to/agent.py"]');
}
