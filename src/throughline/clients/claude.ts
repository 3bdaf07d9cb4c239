import { join } from "node:path";
import { objectAt, parseSettings } from "../../shared/client_settings.ts";
import { withForwardSlashes } from "../../shared/platform.ts";
import { statIfPresent } from "../../shared/storage/files.ts";
import { findRepositoryRoot, mainCheckout } from "../../shared/storage/repository.ts";
import { readTextFile } from "../../shared/storage/text_file.ts";
import { isObject, type JsonObject, tryParseJson } from "../../shared/values.ts";
import { type AgentClient, type Place, variableArguments } from "./client.ts";
import { userPath } from "./user_path.ts";

export const claude: AgentClient = {
  id: "claude",
  title: "Claude Code",
  places,
  // The name goes first, since -e takes every word that follows it.
  addArguments: (name, launch, scope) =>
    ["mcp", "add", name, "--scope", scope].concat(variableArguments("-e", launch), "--", launch.line),
  removeArguments: (name, scope) => ["mcp", "remove", name, "--scope", scope],
  async isLoggedIn(run): Promise<boolean> {
    const { code, stdout } = await run(["auth", "status"]);
    const status = tryParseJson(stdout);
    return isObject(status) ? status.loggedIn === true : code === 0;
  },
  loginRemedy: "Run claude auth login, or set ANTHROPIC_API_KEY.",
};

function places(root: string): [Place, ...Place[]] {
  const configuration = userPath("CLAUDE_CONFIG_DIR", ".claude");
  // Old installations have the first, and Claude Code goes on using it.
  const userFile = [join(configuration, ".config.json")].find(statIfPresent) ??
    join(userPath("CLAUDE_CONFIG_DIR", ""), ".claude.json");
  // The local scope is one for a whole repository, its worktrees included.
  const repository = findRepositoryRoot(root);
  const anchor = repository === undefined ? root : mainCheckout(repository);
  return [{
    scope: "local",
    ...serversIn(userFile, ["projects", withForwardSlashes(anchor), "mcpServers"]),
    hooksFile: join(anchor, ".claude", "settings.local.json"),
    skillsFolder: join(root, ".claude", "skills"),
  }, {
    scope: "project",
    ...serversIn(join(root, ".mcp.json"), ["mcpServers"]),
    hooksFile: join(root, ".claude", "settings.json"),
    skillsFolder: join(root, ".claude", "skills"),
  }, {
    scope: "user",
    ...serversIn(userFile, ["mcpServers"]),
    hooksFile: join(configuration, "settings.json"),
    skillsFolder: join(configuration, "skills"),
  }];
}

function serversIn(file: string, keys: string[]): Pick<Place, "serversFile" | "readServers"> {
  const readServers = (): JsonObject => objectAt(parseSettings(readTextFile(file), file), keys, file);
  return { serversFile: file, readServers };
}
