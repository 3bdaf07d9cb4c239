// The Claude Code plugin: what `throughline setup` installs, in one folder that is also its own marketplace.
import type { TarFileInput } from "nanotar";
import { SKILL_TEXT } from "../../src/manifestation/mod.ts";
import { executableName, type System } from "../../src/shared/platform.ts";
import { formatJson } from "../../src/shared/storage/json_file.ts";
import type { JsonObject } from "../../src/shared/values.ts";
import { VERSION } from "../../src/shared/version.ts";
import { claude } from "../../src/throughline/clients/claude.ts";
import { stdioEntry } from "../../src/throughline/clients/client.ts";
import { CLAUDE_HOOKS, hookGroup, hookLine } from "../../src/throughline/clients/hooks.ts";
import { registeredName, wantedLaunch } from "../../src/throughline/clients/own_entries.ts";
import { SERVERS } from "../../src/throughline/servers.ts";

const NAME = "throughline";
const DESCRIPTION = "Keeps a coding agent's project state outside the chat";

export function pluginFiles(executable: Uint8Array, system: System, licenses: string): TarFileInput[] {
  const path = `bin/${executableName(NAME, system)}`;
  const program = `\${CLAUDE_PLUGIN_ROOT}/${path}`;
  const servers = SERVERS.map(({ name }) => [registeredName(claude, name), stdioEntry(wantedLaunch(name, [program]))]);
  const hooks: Record<string, JsonObject[]> = {};
  for (const hook of CLAUDE_HOOKS) {
    // In double quotes, since the shell must expand the variable.
    (hooks[hook.event] ??= []).push(hookGroup(hook, hookLine(hook, [NAME]).replace(NAME, `"${program}"`)));
  }
  const author = { name: "Throughline" };
  const texts = {
    ".claude-plugin/plugin.json": formatJson({ name: NAME, version: VERSION, description: DESCRIPTION, author }),
    ".claude-plugin/marketplace.json": formatJson({
      name: NAME,
      description: DESCRIPTION,
      owner: author,
      plugins: [{ name: NAME, source: "./" }],
    }),
    ".mcp.json": formatJson({ mcpServers: Object.fromEntries(servers) }),
    "hooks/hooks.json": formatJson({ hooks }),
    "skills/manifestation/SKILL.md": SKILL_TEXT,
    "licenses.txt": licenses,
  };
  return [
    ...Object.entries(texts).map(([name, data]) => ({ name: `${NAME}/${name}`, data })),
    { name: `${NAME}/${path}`, data: executable, attrs: { mode: "755" } },
  ];
}
