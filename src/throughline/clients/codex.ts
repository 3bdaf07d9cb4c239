import { join } from "node:path";
import { parse, TomlError } from "smol-toml";
import { objectAt } from "../../shared/client_settings.ts";
import { brokenFile } from "../../shared/errors.ts";
import { readTextFile } from "../../shared/storage/text_file.ts";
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
  const file = inCodexHome("config.toml");
  try {
    return parse(readTextFile(file) ?? "", { integersAsBigInt: "asNeeded" });
  } catch (error) {
    // The parser's own message quotes the line, which may hold a key.
    throw error instanceof TomlError ? brokenFile(file, `is not valid TOML at line ${error.line}`) : error;
  }
}
