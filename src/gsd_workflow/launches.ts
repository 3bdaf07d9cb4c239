// How an agent is told to start the mount, in each agent's own format.
import { dirname } from "node:path";
import { ToolError } from "../shared/errors.ts";
import { type Environment, hasPosixShell, homeVariable, SYSTEM, type System } from "../shared/platform.ts";
import { shellQuoted } from "../shared/process/shell_words.ts";
import type { Mounted } from "./discovery/discover.ts";
import type { Entry } from "./discovery/findings.ts";
import { MODULES } from "./discovery/installation.ts";
import { OVERRIDE_VARIABLES } from "./discovery/override.ts";
import { selfCommand } from "./self.ts";
import { pathVariable, type TrustMode, variable } from "./settings.ts";

export interface Launch {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

export type AcpServer = { name: string; command: string; args: string[]; env: { name: string; value: string }[] };

/** The only spelling known to work in kiro. */
export const KIRO_SERVER_NAME = "gsdworkflow";

/** In the Claude agent this name replaces the project's own entry, where another would start a second server. */
export const SERVER_NAME = "gsd-workflow";

const KIRO_CALL_LIMIT_MS = 900_000;

const PATH_VARIABLES: readonly string[] = [
  homeVariable(),
  "GSD_HOME",
  "GSD_STATE_DIR",
  "GSD_CLI_PATH",
  "GSD_BIN_PATH",
  "GSD_CODING_AGENT_DIR",
  ...Object.keys(MODULES),
];

const VERBATIM_VARIABLES: readonly string[] = [
  "PATH",
  "PATHEXT",
  "XDG_CONFIG_HOME",
  "XDG_STATE_HOME",
  "APPDATA",
  "LOCALAPPDATA",
  "GSDW_STARTUP_TIMEOUT_MS",
  "PI_KIRO_MCP_STARTUP_TIMEOUT_MS",
  ...OVERRIDE_VARIABLES,
];

export function isKiro(agentName: unknown): boolean {
  return typeof agentName === "string" && /\bkiro/i.test(agentName);
}

export function selfLaunch(...args: string[]): Launch {
  const [command, ...ownArgs] = selfCommand();
  return { command, args: [...ownArgs, "serve", ...args] };
}

/** The `--project` from which `serve` will come to the same conclusion. */
export function projectArgument({ root, start, pinFile }: Mounted): string {
  const isPinBelowRoot = root !== undefined && pinFile !== undefined && dirname(pinFile).length > root.length;
  return root === undefined || isPinBelowRoot ? start : root;
}

/** Our relay, with all that its discovery depends on: an agent may pass on none of its own environment. */
export function agentLaunch(
  discovery: Mounted,
  env: Environment,
  { trust, events }: { trust: TrustMode; events?: string },
): Launch {
  const project = ["--project", projectArgument(discovery)];
  const place = events === undefined ? project : ["--require", ...project, "--events", events];
  // The agent starts it in a folder of its own choosing, so paths are made absolute.
  const pathOrWord = (name: string, isWord: RegExp): string | undefined =>
    isWord.test(env[name] ?? "") ? variable(env, name) : pathVariable(env, name);
  const carried = [
    ...[...VERBATIM_VARIABLES, ...discovery.server.variables ?? []].map((name) => [name, variable(env, name)]),
    ...PATH_VARIABLES.map((name) => [name, pathVariable(env, name)]),
    ["GSDW_NODE", pathOrWord("GSDW_NODE", /^[^\\/]*$/)],
    ["GSDW_EVENTS", pathOrWord("GSDW_EVENTS", /^\s*off\s*$/i)],
  ];
  return { ...selfLaunch(...place, "--trust", trust), env: Object.fromEntries(carried.filter(([, value]) => value)) };
}

/** GSD's own entry, for a format that has no working folder. @throws {ToolError} `NO_SHELL` on Windows. */
export function throughShell({ command, args, cwd, env }: Entry, system: System = SYSTEM): Launch {
  if (!hasPosixShell(system)) {
    const message = "This format has no working folder, and Windows has no /bin/sh to set one. Leave out --direct.";
    throw new ToolError("validation", "NO_SHELL", message);
  }
  const script = `cd ${shellQuoted(cwd)} && exec ${[command, ...args].map(shellQuoted).join(" ")}`;
  return { command: "/bin/sh", args: ["-c", script], env };
}

export function acpServer(name: string, { command, args, env = {} }: Launch): AcpServer {
  return { name, command, args, env: Object.entries(env).map(([name, value]) => ({ name, value })) };
}

export function kiroServers(launch: Launch): Record<string, Launch & { timeout: number }> {
  return { [KIRO_SERVER_NAME]: { ...launch, timeout: KIRO_CALL_LIMIT_MS } };
}
