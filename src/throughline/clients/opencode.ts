import { join } from "node:path";
import { isPresent } from "../../shared/try_fs.ts";
import { type Client, userFolder } from "./client.ts";
import source from "./opencode_plugin.js" with { type: "text" };

export const opencode: Client = {
  id: "opencode",
  title: "OpenCode",
  programs: ["opencode"],
  paths(root, env): ReturnType<Client["paths"]> {
    const folder = join(userFolder(env, ".config", env.XDG_CONFIG_HOME), "opencode");
    return {
      project: {
        folder: root,
        servers: configIn(root),
        plugin: ".opencode/plugins/throughline.js",
        skills: ".opencode/skills",
      },
      user: { folder, servers: configIn(folder), plugin: "plugins/throughline.js", skills: "skills" },
    };
  },
  serversKey: "mcp",
  entry: ({ line, env }) => ({ type: "local", command: line, environment: env }),
  // OpenCode writes this key into a file that lacks it, which would change a committed one.
  newFile: { servers: '{ "$schema": "https://opencode.ai/config.json"\n}\n' },
  plugin: (command) => source.replace('["throughline"]', () => JSON.stringify(command)),
};

function configIn(folder: string): string {
  return ["opencode.json", "opencode.jsonc"].find((name) => isPresent(join(folder, name))) ?? "opencode.json";
}
