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
      // Nothing goes into .opencode, since OpenCode would fetch packages into that folder in every clone.
      project: { folder: root, servers: configIn(root), skills: ".agents/skills" },
      user: { folder, servers: configIn(folder), plugin: "plugins/throughline.js", skills: "skills" },
    };
  },
  serversKey: "mcp",
  entry: ({ line, env }) => ({ type: "local", command: line, environment: env }),
  // OpenCode writes this key into a file that lacks it, which would change a committed one.
  newFile: { servers: '{ "$schema": "https://opencode.ai/config.json"\n}\n' },
  // Given any plugin, OpenCode waits at every start until it has this package, for over a minute with no network.
  plugin: (command, folder) =>
    isPresent(join(folder, "node_modules/@opencode-ai/plugin"))
      ? source.replace('["throughline"]', () => JSON.stringify(command))
      : undefined,
  notes: {
    user: "OpenCode gets the brief through a plugin, which setup adds once OpenCode has been run with a network.",
  },
};

function configIn(folder: string): string {
  return ["opencode.json", "opencode.jsonc"].find((name) => isPresent(join(folder, name))) ?? "opencode.json";
}
