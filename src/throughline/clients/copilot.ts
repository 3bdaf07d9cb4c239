import { type Client, stdioEntry, userFolder } from "./client.ts";

export const copilot: Client = {
  id: "copilot",
  title: "Copilot CLI",
  programs: ["copilot"],
  paths: (root, env) => ({
    // It also knows .github/mcp.json, but ignores that file once there is a .mcp.json.
    project: { folder: root, servers: ".mcp.json", hooks: ".github/hooks/throughline.json", skills: ".github/skills" },
    user: {
      folder: userFolder(env, ".copilot", env.COPILOT_HOME),
      servers: "mcp-config.json",
      hooks: "hooks/throughline.json",
      skills: "skills",
    },
  }),
  serversKey: "mcpServers",
  entry: stdioEntry,
  newFile: { hooks: '{ "version": 1\n}\n' },
  // Under these names, it sends the events and tools' names as Claude Code does.
  hooks: [
    { event: "SessionStart", args: ["brief", "--hook"] },
    { event: "PreToolUse", matcher: "Read|Edit|Write|Bash", args: ["hook"] },
    { event: "UserPromptSubmit", args: ["hook"] },
    { event: "PreCompact", args: ["hook"] },
  ],
  passesVariable: (name) => !/^(ANTHROPIC_API_KEY|OPENAI_API_KEY)$/.test(name),
  notes: { project: "Copilot CLI loads a project's servers and hooks only once each person trusts the folder." },
};
