import { basename } from "node:path";
import { dashed } from "../../shared/cli/tool_command.ts";
import { expandVariables } from "../../shared/client_settings.ts";
import { ownFile } from "../../shared/process/own_command.ts";
import { isObject, messageOf } from "../../shared/values.ts";
import { type AgentClient, type Launch, launchOf, type Place } from "../clients/client.ts";
import { CLIENTS } from "../clients/mod.ts";
import { SERVERS } from "../servers.ts";
import { type Finding, problem } from "./finding.ts";

/** One of our servers in a client's settings, however it got there. */
export interface Registration extends Launch {
  client: AgentClient;
  place: Place;
  /** Its name in the client. */
  name: string;
  server: string;
  /** What the server itself is given, or `undefined` if it is started through some other program. */
  args: readonly string[] | undefined;
}

const NAMES = SERVERS.map(({ name }) => name);

export function readRegistrations(root: string): { registrations: Registration[]; unreadable: Finding[] } {
  const registrations: Registration[] = [];
  const unreadable = new Map<string, Finding>();
  for (const client of CLIENTS) {
    for (const place of client.places(root)) {
      try {
        registrations.push(...registrationsIn(client, place));
      } catch (error) {
        const remedy = `Repair ${place.serversFile}: ${client.title} cannot start the servers in it.`;
        unreadable.set(place.serversFile, problem("settings", messageOf(error), remedy));
      }
    }
  }
  return { registrations, unreadable: [...unreadable.values()] };
}

/** The value of one of a server's own options. */
export function optionOf({ args = [] }: Registration, option: string): string | undefined {
  const at = args.indexOf(`--${option}`);
  return at === -1 ? args.find((arg) => arg.startsWith(`--${option}=`))?.replace(/^.*?=/, "") : args[at + 1];
}

function registrationsIn(client: AgentClient, place: Place): Registration[] {
  return Object.entries(place.readServers()).flatMap(([name, entry]) => {
    const written = launchOf(entry);
    if (!written || (isObject(entry) && entry.enabled === false)) return [];
    const launch = client.id === "claude" ? expanded(written) : written;
    const identity = identify(name, launch);
    return identity ? [{ client, place, name, ...launch, ...identity }] : [];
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

/** The launch as Claude Code makes it. Codex fills in no variables. */
function expanded({ line: [program, ...args], env }: Launch): Launch {
  const expand = (text: string): string => expandVariables(text, (name, fallback) => Deno.env.get(name) ?? fallback);
  const variables = Object.entries(env).map(([name, value]) => [name, expand(value)]);
  return { line: [expand(program), ...args.map(expand)], env: Object.fromEntries(variables) };
}
