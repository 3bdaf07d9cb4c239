import { basename, isAbsolute } from "node:path";
import { counted } from "../../shared/amounts.ts";
import { ownFile } from "../../shared/process/own_command.ts";
import { shellLine } from "../../shared/process/shell_words.ts";
import { which } from "../../shared/process/which.ts";
import { isWithin, realLocation } from "../../shared/storage/paths.ts";
import { messageOf, sameValue } from "../../shared/values.ts";
import { VERSION } from "../../shared/version.ts";
import type { Client, Config } from "../clients/client.ts";
import { findHooks } from "../clients/hooks.ts";
import { installedClients } from "../clients/mod.ts";
import {
  ALLOWED_BEFORE,
  isOwnLaunch,
  ownServers,
  registeredName,
  SETUP_MARK,
  throughlineCommand,
} from "../clients/own_entries.ts";
import { repositoryOf } from "../project.ts";
import { type Finding, ok, problem, warning } from "./finding.ts";
import { handshake } from "./handshake.ts";
import { allConfigs, type Registration } from "./registrations.ts";

/** Mounting would run the project's pinned command and write to the event log. Discovery has a check of its own. */
const WITHOUT_EFFECTS = { GSDW_MOUNT: "off", GSDW_EVENTS: "off" };

export async function checkServers(root: string, registrations: readonly Registration[]): Promise<Finding[]> {
  if (registrations.length === 0) {
    const remedy = `Run: ${shellLine(throughlineCommand("setup"))}`;
    return [warning("servers", "None is registered with any client for this project.", remedy)];
  }
  const installed = installedClients(root);
  // A team's files may be for clients that this person does not use.
  const used = registrations.filter(({ config }) => config.scope !== "project" || installed.includes(config.client));
  const findings: Finding[] = [];
  // One client at a time: eight clients' servers, started together, could miss the time limit.
  for (const group of Map.groupBy(used.length > 0 ? used : registrations, ({ config }) => config.client).values()) {
    findings.push(...await Promise.all(group.map((registration) => checkServer(root, registration))));
  }
  return [...findings, ...installed.flatMap((client) => checkIsSetUp(root, client, registrations))];
}

export function checkHooks(root: string): Finding[] {
  return allConfigs(root).flatMap(checkHooksIn);
}

function checkIsSetUp(root: string, client: Client, registrations: readonly Registration[]): Finding[] {
  const configs = registrations.map(({ config }) => config).filter((config) => config.client === client);
  const setup = shellLine(throughlineCommand("setup", "--client", client.id));
  const [first] = configs;
  if (!first) return [warning("servers", `${client.title} has none of the servers here.`, `Run: ${setup}`)];
  if (!client.ignoresParentSettings || configs.some((config) => config.root === root)) return [];
  const message = `${client.title} does not read ${first.hooks} when it is launched in ${root}.`;
  return [warning("servers", message, `Launch it in ${first.root}, or run: ${setup}`)];
}

async function checkServer(root: string, registration: Registration): Promise<Finding> {
  const { config: { client, scope }, name, server, line } = registration;
  const label = `${name} (${client.title}, ${scope} scope)`;
  const env = { ...registration.inherited, ...registration.env, ...WITHOUT_EFFECTS };
  const program = which(line[0], env, root);
  const remedy = scope === "project" ? installing(line[0]) : repointing(registration);
  if (!program) return problem("servers", `${label} starts ${missing(line[0])}`, remedy);
  if (scope === "project" && !isPlainlyOurs(repositoryOf(root), program, registration)) {
    const message = `${label} was not started, since its command comes with the project: ${shellLine(line)}`;
    return warning("servers", message, `If you trust it, check it in ${client.title}.`);
  }
  try {
    const greeting = await handshake(line, { cwd: root, env });
    if (greeting.name !== server) {
      return warning("servers", `${label} answers as ${greeting.name}, not as ${server}.`, remedy);
    }
    if (greeting.version !== VERSION) {
      return warning("servers", `${label} is version ${greeting.version}, and this is ${VERSION}.`, remedy);
    }
    const tools = server === "gsd-workflow" ? "" : `, with ${counted(greeting.tools.length, "tool")}`;
    return ok("servers", `${label} answers${tools}.`);
  } catch (error) {
    return problem("servers", `${label} fails its handshake. ${messageOf(error)}`, remedy);
  }
}

/** Anyone who wrote the repository may have written its project scope, and a check-up must not run their code. */
function isPlainlyOurs(repository: string, program: string, { server, line, args, env }: Registration): boolean {
  const onlyServes = args?.every((arg) => ["serve", "--trust", "strict", "audit"].includes(arg)) &&
    Object.keys(env).every((name) => ["GDD_TOOL_PREFIX", SETUP_MARK, ALLOWED_BEFORE].includes(name));
  const own = throughlineCommand();
  const isInstalled = new RegExp(`^(throughline|${server})`, "i").test(basename(program)) &&
    ![program, realLocation(program)].some((path) => isWithin(repository, path));
  return onlyServes === true && (isInstalled || sameValue(line.slice(0, own.length), own));
}

function missing(program: string): string {
  return `${program}, which ${
    basename(program) === program ? "is not on PATH" : "has moved, is missing or is not executable"
  }.`;
}

/** The project scope's files are the team's, so the remedy is always on this machine. */
function installing(program: string): string {
  if (isAbsolute(program)) return `Copy ${ownFile()} to ${program}.`;
  return `Install ${program} ${VERSION} in a folder on PATH, ahead of any other copy. This one is ${ownFile()}.`;
}

function repointing(registration: Registration): string {
  const { config, name, server } = registration;
  const setup = setupLine(config, "--only", server);
  if (name === registeredName(config.client, server) && isOwnLaunch(registration)) return `Run: ${setup}`;
  return `Correct its command in ${config.servers}, or delete it there and run: ${setup}`;
}

function checkHooksIn(config: Config): Finding[] {
  const { client: { hooks = [] }, scope, hooks: file } = config;
  try {
    const installed = hooks.flatMap((hook) => findHooks(config, hook).map((found) => ({ ...hook, ...found })));
    if (installed.length === 0) return [];
    const gone = installed.find(({ ownProgram }) => ownProgram && !which(ownProgram))?.ownProgram;
    if (gone) {
      const remedy = scope === "project" ? installing(gone) : `Run: ${setupLine(config)}`;
      return [problem("hook", `The hook in ${file} runs ${missing(gone)}`, remedy)];
    }
    // As after an upgrade from 0.1.0, which had only the brief.
    const lacksRecall = ownServers(config).includes("decision-state") &&
      !installed.some(({ args }) => args[0] === "hook");
    if (lacksRecall && scope !== "project") {
      const remedy = `Run: ${setupLine(config, "--only", "decision-state")}`;
      return [warning("hook", `${file} has no hook that brings decisions to the agent.`, remedy)];
    }
    return [ok("hook", `${file} has hooks for ${[...new Set(installed.map(({ event }) => event))].join(", ")}.`)];
  } catch (error) {
    return [problem("settings", messageOf(error), `Repair ${file}: no hook in it can run.`)];
  }
}

function setupLine({ client, scope }: Config, ...more: string[]): string {
  return shellLine(throughlineCommand("setup", "--client", client.id, "--scope", scope, ...more));
}
