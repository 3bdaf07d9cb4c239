// These are declared from their documentation alone, so they get the servers and nothing else.
import { join } from "node:path";
import { type Environment, SYSTEM } from "../../shared/platform.ts";
import { type Client, commandEntry, stdioEntry, userFolder } from "./client.ts";

export const cursor: Client = {
  id: "cursor",
  title: "Cursor",
  programs: ["cursor", "cursor-agent"],
  paths: (root, env) => ({
    project: { folder: root, servers: ".cursor/mcp.json" },
    user: { folder: userFolder(env, ".cursor"), servers: "mcp.json" },
  }),
  serversKey: "mcpServers",
  entry: stdioEntry,
};

export const vscode: Client = {
  id: "vscode",
  title: "VS Code",
  programs: ["code"],
  paths: (root, env) => ({
    project: { folder: root, servers: ".vscode/mcp.json" },
    user: { folder: join(applicationData(env), "Code", "User"), servers: "mcp.json" },
  }),
  serversKey: "servers",
  entry: stdioEntry,
};

export const kiro: Client = {
  id: "kiro",
  title: "Kiro",
  programs: ["kiro", "kiro-cli"],
  paths: (root, env) => ({
    project: { folder: root, servers: ".kiro/settings/mcp.json" },
    user: { folder: userFolder(env, ".kiro"), servers: "settings/mcp.json" },
  }),
  serversKey: "mcpServers",
  entry: (launch, { readOnlyTools }) => ({ ...commandEntry(launch), autoApprove: readOnlyTools }),
};

function applicationData(env: Environment): string {
  if (SYSTEM === "darwin") return userFolder(env, "Library/Application Support");
  return SYSTEM === "windows"
    ? userFolder(env, "AppData/Roaming", env.APPDATA)
    : userFolder(env, ".config", env.XDG_CONFIG_HOME);
}
