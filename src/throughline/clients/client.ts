import type { CommandLine } from "../../shared/process/own_command.ts";
import type { RunResult } from "../../shared/process/run_command.ts";
import { isObject, type JsonObject } from "../../shared/values.ts";

export const SCOPES = ["local", "project", "user"] as const;

export type Scope = typeof SCOPES[number];

/** How a client starts a server. */
export interface Launch {
  line: CommandLine;
  env: Record<string, string>;
}

/** One scope of one client, for one project. */
export interface Place {
  scope: Scope;
  /** The file in which the client keeps this scope's servers. */
  serversFile: string;
  /** Each server's entry, by name. @throws {ToolError} naming the file, if it cannot be parsed. */
  readServers(): JsonObject;
  /** The settings file that holds hooks. */
  hooksFile: string;
  skillsFolder: string;
}

/** An agent's command-line program. Its files are only read here: servers are changed through its own commands. */
export interface AgentClient {
  /** Both its program and its name after `--client`. */
  id: "claude" | "codex";
  title: string;
  /** The first is the default. */
  places(root: string): [Place, ...Place[]];
  addArguments(name: string, launch: Launch, scope: Scope): string[];
  removeArguments(name: string, scope: Scope): string[];
  isLoggedIn(run: (args: string[]) => Promise<RunResult>): Promise<boolean>;
  loginRemedy: string;
}

/** What a server's entry starts, or `undefined` for a remote or malformed one. */
export function launchOf(entry: unknown): Launch | undefined {
  if (!isObject(entry)) return undefined;
  const { command, args = [], env = {} } = entry;
  if (typeof command !== "string" || !Array.isArray(args) || !isObject(env)) return undefined;
  const variables = Object.entries(env).map(([name, value]) => [name, String(value)]);
  return { line: [command, ...args.map(String)], env: Object.fromEntries(variables) };
}

export function variableArguments(flag: string, { env }: Launch): string[] {
  return Object.entries(env).flatMap(([name, value]) => [flag, `${name}=${value}`]);
}
