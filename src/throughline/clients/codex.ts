import { asObject, type JsonObject } from "../../shared/values.ts";
import { type Client, commandEntry, userFolder } from "./client.ts";
import { CLAUDE_HOOKS } from "./hooks.ts";
import { SERVER_VARIABLES } from "./server_variables.ts";

/** What Codex gives every server, on POSIX systems and on Windows. */
const ALWAYS_PASSED =
  /^(HOME|LOGNAME|PATH|SHELL|USER|LANG|LC_ALL|TERM|TMPDIR|TZ|PATHEXT|COMSPEC|SYSTEM(ROOT|DRIVE)|USER(NAME|DOMAIN|PROFILE)|(LOCAL)?APPDATA|TE?MP)$/i;

const TRUST_HOOKS = "Codex runs a hook only once you trust it. Start codex, and enter /hooks.";

export const codex: Client = {
  id: "codex",
  title: "Codex",
  programs: ["codex"],
  paths: (root, env) => ({
    project: { folder: root, servers: ".codex/config.toml", hooks: ".codex/hooks.json", skills: ".agents/skills" },
    user: {
      folder: userFolder(env, ".codex", env.CODEX_HOME),
      servers: "config.toml",
      hooks: "hooks.json",
      skills: "skills",
    },
  }),
  serversKey: "mcp_servers",
  entry: (launch, { server, settings }) => ({
    ...commandEntry(launch),
    env_vars: [
      ...new Set([...SERVER_VARIABLES[server] ?? [], ...server === "manifestation" ? providerKeys(settings) : []]),
    ],
  }),
  strictJson: true,
  hooks: CLAUDE_HOOKS,
  passesVariable: (name, { env_vars }) => ALWAYS_PASSED.test(name) || [env_vars].flat().includes(name),
  loginRemedy: "Run codex login.",
  notes: { user: TRUST_HOOKS, project: `Each person must trust this project in Codex. ${TRUST_HOOKS}` },
};

/** The variables that hold the keys of the user's own model providers. */
function providerKeys({ model_providers }: JsonObject): string[] {
  return Object.values(asObject(model_providers)).map((provider) => asObject(provider).env_key)
    .filter((name) => typeof name === "string");
}
