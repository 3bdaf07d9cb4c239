import { basename } from "node:path";
import { dashed } from "../../shared/cli/tool_command.ts";
import { expandVariables } from "../../shared/client_settings.ts";
import { homeVariable } from "../../shared/platform.ts";
import { ownFile } from "../../shared/process/own_command.ts";
import { asObject, messageOf } from "../../shared/values.ts";
import { type Config, configsOf, type Launch, launchOf } from "../clients/client.ts";
import { readServers } from "../clients/config_file.ts";
import { CLIENTS } from "../clients/mod.ts";
import { repositoryOf } from "../project.ts";
import { SERVERS } from "../servers.ts";
import { type Finding, problem } from "./finding.ts";

/** One of our servers in a client's settings, however it got there. */
export interface Registration extends Launch {
  config: Config;
  /** Its name in the client. */
  name: string;
  server: string;
  /** What the server itself is given, or `undefined` if it is started through some other program. */
  args: readonly string[] | undefined;
  /** The part of doctor's own environment that this client would pass on to the server. */
  inherited: Record<string, string>;
}

const NAMES = SERVERS.map(({ name }) => name);

/** Every scope of every client. A package has its repository's project scope as well as its own. */
export function allConfigs(root: string): Config[] {
  const configs = CLIENTS.flatMap((client) => {
    const own = configsOf(client, root);
    const above = configsOf(client, repositoryOf(root)).filter(({ scope }) => scope === "project");
    return root === repositoryOf(root) ? own : own.toSpliced(-1, 0, ...above);
  });
  // In the home directory, a client's project file is its user file.
  return configs.filter(({ scope, client, servers }) =>
    scope !== "project" ||
    !configs.some((other) => other.scope === "user" && other.client === client && other.servers === servers)
  );
}

/** For each client, the narrowest scope comes first. */
export function readRegistrations(root: string): { registrations: Registration[]; unreadable: Finding[] } {
  const registrations: Registration[] = [];
  const unreadable = new Map<string, Finding>();
  for (const config of allConfigs(root)) {
    try {
      registrations.push(...registrationsIn(config));
    } catch (error) {
      const remedy = `Repair ${config.servers}: no client can start the servers in it.`;
      unreadable.set(config.servers, problem("settings", messageOf(error), remedy));
    }
  }
  return { registrations, unreadable: [...unreadable.values()] };
}

/** The value of one of a server's own options. */
export function optionOf({ args = [] }: Registration, option: string): string | undefined {
  const at = args.indexOf(`--${option}`);
  return at === -1 ? args.find((arg) => arg.startsWith(`--${option}=`))?.replace(/^.*?=/, "") : args[at + 1];
}

function registrationsIn(config: Config): Registration[] {
  return Object.entries(readServers(config)).flatMap(([name, value]) => {
    const [entry, written] = [asObject(value), launchOf(value)];
    if (!written || entry.enabled === false || entry.disabled === true) return [];
    const launch = expanded(written, config);
    const identity = identify(name, launch);
    const passed = Object.entries(Deno.env.toObject()).filter(([name]) =>
      config.client.passesVariable?.(name, entry) ?? true
    );
    return identity ? [{ config, name, ...launch, ...identity, inherited: Object.fromEntries(passed) }] : [];
  });
}

function identify(name: string, { line }: Launch): Pick<Registration, "server" | "args"> | undefined {
  // A bundle comes after Deno's own options.
  const combinedAt = Math.max(line.indexOf(ownFile()), 0) + 1;
  const combined = NAMES.find((server) => server === line[combinedAt]);
  if (combined) return { server: combined, args: line.slice(combinedAt + 1) };
  const single = NAMES.find((server) => basename(line[0]).toLowerCase().startsWith(server));
  if (single) return { server: single, args: line.slice(1) };
  // Under this name is usually GSD's own server, and a second copy of that ends the first.
  const wrapped = NAMES.find((server) => server === dashed(name) && server !== "gsd-workflow");
  return wrapped === undefined ? undefined : { server: wrapped, args: undefined };
}

/** The launch with `${NAME}` and the editors' `${env:NAME}` filled in, as the client would. */
function expanded(launch: Launch, { client: { id }, root }: Config): Launch {
  if (id === "codex") return launch;
  const { line: [program, ...args], env } = launch;
  const values: Record<string, string | undefined> = {
    ...Deno.env.toObject(),
    ...id === "claude" && { CLAUDE_CODE_OAUTH_TOKEN: "" },
    workspaceFolder: root,
    userHome: Deno.env.get(homeVariable()),
  };
  const expand = (text: string): string =>
    expandVariables(text.replace(/\$?\{env:/g, "${"), (name, fallback) => values[name] ?? fallback);
  const variables = Object.entries(env).map(([name, value]) => [name, expand(value)]);
  return { line: [expand(program), ...args.map(expand)], env: Object.fromEntries(variables) };
}
