import { join } from "node:path";
import { type Client, commandEntry, userFolder } from "./client.ts";

export const gemini: Client = {
  id: "gemini",
  title: "Gemini CLI",
  programs: ["gemini"],
  paths: (root, env) => ({
    project: {
      folder: root,
      servers: ".gemini/settings.json",
      hooks: ".gemini/settings.json",
      skills: ".gemini/skills",
    },
    user: {
      folder: join(userFolder(env, "", env.GEMINI_CLI_HOME), ".gemini"),
      servers: "settings.json",
      hooks: "settings.json",
      skills: "skills",
    },
  }),
  serversKey: "mcpServers",
  entry: commandEntry,
  ignoresParentSettings: true,
  // Its policies take a server's name to end at the first underscore.
  serverNames: { "gdd-state": "gdd-state" },
  hooks: [
    { event: "SessionStart", args: ["brief", "--hook"] },
    // BeforeTool cannot add context.
    { event: "AfterTool", matcher: "read_file|write_file|replace|run_shell_command", args: ["hook"] },
    { event: "BeforeAgent", args: ["hook"] },
  ],
  allowList: { at: ["tools", "allowed"], rule: (name, tool) => `mcp_${name}_${tool}` },
  passesVariable: (name) => !/TOKEN|SECRET|PASSWORD|KEY|AUTH|CREDENTIAL/i.test(name),
  notes: {
    user: "Gemini CLI starts servers only in a folder that you trust.",
    project: "Gemini CLI loads a project's servers and hooks only once each person trusts the folder.",
  },
};
