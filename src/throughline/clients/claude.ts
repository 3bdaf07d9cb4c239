import { join } from "node:path";
import { withForwardSlashes } from "../../shared/platform.ts";
import { findRepositoryRoot, mainCheckout } from "../../shared/storage/repository.ts";
import { isPresent } from "../../shared/try_fs.ts";
import { type Client, stdioEntry, userFolder } from "./client.ts";
import { CLAUDE_HOOKS } from "./hooks.ts";

export const claude: Client = {
  id: "claude",
  title: "Claude Code",
  programs: ["claude"],
  paths(root, env): ReturnType<Client["paths"]> {
    const folder = userFolder(env, ".claude", env.CLAUDE_CONFIG_DIR);
    // Old installations have the first, and Claude Code goes on using it.
    const servers = [join(folder, ".config.json")].find(isPresent) ??
      join(userFolder(env, "", env.CLAUDE_CONFIG_DIR), ".claude.json");
    // The local scope is one for a whole repository, its worktrees included.
    const repository = findRepositoryRoot(root);
    const main = repository === undefined ? root : mainCheckout(repository);
    const serversAt = ["projects", withForwardSlashes(main), "mcpServers"];
    const hooks = join(main, ".claude/settings.local.json");
    return {
      local: { folder: root, servers, serversAt, hooks, skills: ".claude/skills" },
      project: { folder: root, servers: ".mcp.json", hooks: ".claude/settings.json", skills: ".claude/skills" },
      user: { folder, servers, hooks: "settings.json", skills: "skills" },
    };
  },
  serversKey: "mcpServers",
  entry: stdioEntry,
  strictJson: true,
  ignoresParentSettings: true,
  hooks: CLAUDE_HOOKS,
  allowList: { at: ["permissions", "allow"], rule: (name, tool) => `mcp__${name}__${tool}` },
  passesVariable: (name) => name !== "CLAUDE_CODE_OAUTH_TOKEN",
  loginRemedy: "Run claude auth login, or set ANTHROPIC_API_KEY.",
  notes: { project: "Claude Code asks each person to trust this folder and approve its servers." },
};
