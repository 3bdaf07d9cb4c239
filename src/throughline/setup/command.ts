import type { Command } from "../../shared/cli/program.ts";
import { JSON_OPTION } from "../../shared/cli/tool_command.ts";

export const setup: Command = {
  name: "setup",
  summary: "Register the servers with Claude Code and Codex. It also installs the manifestation skill and, for " +
    "Claude Code, a hook that gives each session the brief. Your other settings are kept.",
  options: {
    client: { value: "claude|codex", description: "Only this client (default: each one on PATH)" },
    scope: { value: "local|project|user", description: "Claude Code's scope (default: local). Codex has only user" },
    only: { value: "NAME,…", description: "Only these servers", repeatable: true },
    "dry-run": { description: "Print the changes without making them" },
    remove: { description: "Undo what setup did" },
    json: JSON_OPTION,
  },
  run: async (invocation) => await (await import("./setup.ts")).setupCommand(invocation),
};
