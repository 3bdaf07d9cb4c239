import { join, resolve } from "node:path";
import { ToolError } from "../../shared/errors.ts";
import { type Environment, homeVariable } from "../../shared/platform.ts";
import type { CommandLine } from "../../shared/process/own_command.ts";
import { isObject, type JsonObject } from "../../shared/values.ts";

export const SCOPES = ["local", "project", "user"] as const;

export type Scope = typeof SCOPES[number];

/** How a client starts a server. */
export interface Launch {
  line: CommandLine;
  env: Record<string, string>;
}

export interface Hook {
  event: string;
  matcher?: string;
  /** What `throughline` is given. */
  args: readonly ["brief" | "hook" | "prove-hook", ...string[]];
  /** In seconds. */
  timeout?: number;
}

/** Where one scope's settings are. */
export interface ConfigPaths {
  /** What the other paths are relative to. It is never removed. */
  folder: string;
  servers: string;
  /** The keys under which that file lists servers, if not the client's `serversKey`. */
  serversAt?: readonly string[];
  /** The file that holds hooks, and any allowed tools. */
  hooks?: string;
  /** The folder of skills. */
  skills?: string;
  /** The file for the client's `plugin`. */
  plugin?: string;
}

/** All that setup, doctor and the manual know of a client. */
export interface Client {
  /** Its name after `--client`. */
  id: string;
  title: string;
  /** It is installed if one of these is on `PATH`, or its user scope's folder exists. */
  programs: readonly string[];
  /** The default scope is `local` if there is one, and otherwise `user`. */
  paths(root: string, env: Environment): { local?: ConfigPaths; project: ConfigPaths; user: ConfigPaths };
  serversKey: string;
  /** `settings` is the whole file that the entry goes into. */
  entry(launch: Launch, context: { server: string; readOnlyTools: string[]; settings: JsonObject }): JsonObject;
  /** The name that a server gets, where the usual one will not do. */
  serverNames?: Readonly<Record<string, string>>;
  /** Set if it refuses comments and trailing commas. */
  strictJson?: boolean;
  /** Set if it reads the project scope's hooks only in the folder where it is launched, and so not in a package. */
  ignoresParentSettings?: boolean;
  /** What a new file starts as. The layout is one that nobody types, so that it tells setup's file from the user's. */
  newFile?: { servers?: string; hooks?: string };
  hooks?: readonly Hook[];
  /** The source of a plugin that runs `command`, if a client without hooks can load one from `folder`. */
  plugin?(command: CommandLine, folder: string): string | undefined;
  /** The list in the hooks' file of the tools that run without asking. */
  allowList?: { at: readonly string[]; rule(name: string, tool: string): string };
  /** Whether a server inherits this variable. By default it inherits all. */
  passesVariable?(name: string, entry: JsonObject): boolean;
  /** How to log in, for a client that manifestation can use as its agent. */
  loginRemedy?: string;
  /** What the user must do, such as give their trust, before a scope's servers or hooks run. */
  notes?: Partial<Record<Scope, string>>;
}

/** One scope of one client, for one project. Its paths are absolute. */
export interface Config extends ConfigPaths {
  client: Client;
  scope: Scope;
  root: string;
  serversAt: readonly string[];
}

/** A client's scopes, narrowest first. */
export function configsOf(client: Client, root: string, env: Environment = Deno.env.toObject()): Config[] {
  const declared = client.paths(root, env);
  return SCOPES.flatMap((scope) => {
    const paths = declared[scope];
    if (!paths) return [];
    const { folder, serversAt = [client.serversKey] } = paths;
    const [hooks, skills, plugin] = [paths.hooks, paths.skills, paths.plugin].map((path) =>
      path && resolve(folder, path)
    );
    return [{ client, scope, root, folder, servers: resolve(folder, paths.servers), serversAt, hooks, skills, plugin }];
  });
}

/** The folder that a client's own variable gives, or else `name` in the home directory. @throws {ToolError} */
export function userFolder(env: Environment, name: string, given?: string): string {
  const home = env[homeVariable()];
  if (given) return resolve(given);
  if (home) return join(resolve(home), name);
  throw new ToolError(
    "validation",
    "NO_HOME",
    `Cannot find the agents' settings. Set ${homeVariable()}, then try again.`,
  );
}

/** The entry that most clients take. */
export function commandEntry({ line: [command, ...args], env }: Launch): JsonObject {
  return { command, args, env };
}

export function stdioEntry(launch: Launch): JsonObject {
  return { type: "stdio", ...commandEntry(launch) };
}

/** What any client's entry starts, or `undefined` for a remote or malformed one. */
export function launchOf(entry: unknown): Launch | undefined {
  if (!isObject(entry)) return undefined;
  const { command, args = [], environment = {}, env = environment } = entry;
  const [program, ...rest] = [command, args].flat();
  if (typeof program !== "string" || !isObject(env)) return undefined;
  const variables = Object.entries(env).map(([name, value]) => [name, String(value)]);
  return { line: [program, ...rest.map(String)], env: Object.fromEntries(variables) };
}
