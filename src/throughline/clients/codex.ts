import { join } from "node:path";
import { objectAt } from "../../shared/client_settings.ts";
import { readCodexConfig } from "../../shared/codex_config.ts";
import type { JsonObject } from "../../shared/values.ts";
import { type AgentClient, variableArguments } from "./client.ts";
import { userPath } from "./user_path.ts";

export const codex: AgentClient = {
  id: "codex",
  title: "Codex",
  places: () => [{
    scope: "user",
    serversFile: inCodexHome("config.toml"),
    readServers: () => objectAt(readConfiguration(), ["mcp_servers"], inCodexHome("config.toml")),
    hooksFile: inCodexHome("hooks.json"),
    skillsFolder: inCodexHome("skills"),
  }],
  addArguments: (name, launch) => ["mcp", "add", name, ...variableArguments("--env", launch), "--", ...launch.line],
  removeArguments: (name) => ["mcp", "remove", name],
  async isLoggedIn(run): Promise<boolean> {
    // Another provider, such as a local model, needs no login of Codex's own.
    const { model_provider = "openai" } = readConfiguration();
    return model_provider !== "openai" || (await run(["login", "status"])).code === 0;
  },
  loginRemedy: "Run codex login.",
};

function inCodexHome(name: string): string {
  return join(userPath("CODEX_HOME", ".codex"), name);
}

function readConfiguration(): JsonObject {
  return readCodexConfig(inCodexHome("config.toml"));
}
