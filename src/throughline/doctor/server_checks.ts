import { basename } from "node:path";
import { counted } from "../../shared/amounts.ts";
import { shellLine } from "../../shared/process/shell_words.ts";
import { isExecutableFile, which } from "../../shared/process/which.ts";
import { isWithin, realLocation } from "../../shared/storage/paths.ts";
import { readTextFile } from "../../shared/storage/text_file.ts";
import { messageOf, sameValue } from "../../shared/values.ts";
import { VERSION } from "../../shared/version.ts";
import { findHooks, HOOKS, PROVE_HOOKS } from "../clients/hooks.ts";
import type { AgentClient, Place } from "../clients/client.ts";
import { CLIENTS } from "../clients/mod.ts";
import { isOwnLaunch, registeredName, SETUP_MARK, throughlineCommand } from "../clients/own_entries.ts";
import { type Finding, ok, problem, warning } from "./finding.ts";
import { handshake } from "./handshake.ts";
import type { Registration } from "./registrations.ts";

/** Mounting would run the project's pinned command and write to the event log. Discovery has a check of its own. */
const WITHOUT_EFFECTS = { GSDW_MOUNT: "off", GSDW_EVENTS: "off" };

export async function checkServers(root: string, registrations: readonly Registration[]): Promise<Finding[]> {
  if (registrations.length > 0) return await Promise.all(registrations.map((entry) => checkServer(root, entry)));
  const remedy = `Run: ${shellLine(throughlineCommand("setup"))}`;
  return [warning("servers", "None is registered with Claude Code or Codex for this project.", remedy)];
}

export function checkHooks(root: string): Finding[] {
  return CLIENTS.flatMap((client) => client.places(root).flatMap((place) => checkHooksIn(client, place)));
}

async function checkServer(root: string, registration: Registration): Promise<Finding> {
  const { client, place, name, server, line } = registration;
  const label = `${name} (${client.title}, ${place.scope} scope)`;
  const env = { ...Deno.env.toObject(), ...registration.env, ...WITHOUT_EFFECTS };
  const program = which(line[0], env, root);
  const remedy = repointing(registration);
  if (!program) {
    return problem("servers", `${label} starts ${line[0]}, which has moved, is missing or is not executable.`, remedy);
  }
  if (place.scope === "project" && !isPlainlyOurs(root, program, registration)) {
    const message = `${label} was not started, since its command comes with the project: ${shellLine(line)}`;
    return warning("servers", message, "If you trust it, check it with: claude mcp list");
  }
  try {
    const greeting = await handshake(line, { cwd: root, env });
    if (greeting.name !== server) {
      return warning("servers", `${label} answers as ${greeting.name}, not as ${server}.`, remedy);
    }
    if (greeting.version !== VERSION) {
      return warning("servers", `${label} is version ${greeting.version}, and this is ${VERSION}.`, remedy);
    }
    return ok(
      "servers",
      `${label} answers${server === "gsd-workflow" ? "" : `, with ${counted(greeting.tools.length, "tool")}`}.`,
    );
  } catch (error) {
    return problem("servers", `${label} fails its handshake. ${messageOf(error)}`, remedy);
  }
}

/** Anyone who wrote the repository may have written `.mcp.json`, and a check-up must not run their code. */
function isPlainlyOurs(root: string, program: string, { server, line, args, env }: Registration): boolean {
  const onlyServes = args?.every((arg) => ["serve", "--trust", "strict", "audit"].includes(arg)) &&
    Object.keys(env).every((name) => name === "GDD_TOOL_PREFIX" || name === SETUP_MARK);
  const own = throughlineCommand();
  const isInstalled = new RegExp(`^(throughline|${server})`, "i").test(basename(program)) &&
    ![program, realLocation(program)].some((path) => isWithin(root, path));
  return onlyServes === true && (isInstalled || sameValue(line.slice(0, own.length), own));
}

function repointing(registration: Registration): string {
  const { client, place, name, server } = registration;
  const setup = setupLine(client, place, "--only", server);
  if (name === registeredName(server) && isOwnLaunch(registration)) return `Run: ${setup}`;
  const remove = shellLine([client.id, ...client.removeArguments(name, place.scope)]);
  return `Correct its command in ${place.serversFile}, or register it afresh: ${remove} && ${setup}`;
}

function checkHooksIn(client: AgentClient, place: Place): Finding[] {
  const { hooksFile } = place;
  try {
    const text = readTextFile(hooksFile);
    const installed = [...HOOKS, ...PROVE_HOOKS].flatMap((hook) => findHooks(hook, text, hooksFile).map((found) => ({ ...hook, ...found })));
    if (installed.length === 0) return [];
    const gone = installed.find(({ ownProgram }) => ownProgram && !isExecutableFile(ownProgram))?.ownProgram;
    if (!gone) return [ok("hook", `${hooksFile} has hooks for ${installed.map(({ event }) => event).join(", ")}.`)];
    const message = `The hook in ${hooksFile} runs ${gone}, which has moved, is missing or is not executable.`;
    return [problem("hook", message, `Run: ${setupLine(client, place)}`)];
  } catch (error) {
    return [problem("settings", messageOf(error), `Repair ${hooksFile}: no hook in it can run.`)];
  }
}

function setupLine(client: AgentClient, { scope }: Place, ...more: string[]): string {
  return shellLine(throughlineCommand("setup", "--client", client.id, "--scope", scope, ...more));
}
