import { ToolError } from "../../shared/errors.ts";
import { shellLine } from "../../shared/process/shell_words.ts";
import { clip, type JsonObject, ownValue, sameValue } from "../../shared/values.ts";
import { type AgentClient, launchOf, type Place } from "../clients/client.ts";
import { runClient } from "../clients/mod.ts";
import { isOwnLaunch, registeredName, wantedLaunch } from "../clients/own_entries.ts";
import { withoutValue, withValue, withValueReplaced } from "../../shared/json_edits.ts";
import type { Step } from "./step.ts";
import { readExactly, writeOrRemove } from "./user_files.ts";

export interface Target {
  client: AgentClient;
  place: Place;
  root: string;
}

/** What `mcp add` writes. Any other key was set afterwards, and adding the entry again would lose it. */
const PLAIN_KEYS = ["type", "command", "args", "env"];

export function hasOwnEntry(entries: JsonObject, server: string): boolean {
  return isOwnLaunch(launchOf(ownValue(entries, registeredName(server))));
}

/** The client's other scopes in which setup has registered one of `servers`. One that cannot be read has none. */
export function otherPlacesWith({ client, place, root }: Target, servers: readonly string[]): Place[] {
  return client.places(root).filter(({ scope }) => scope !== place.scope).filter((other) => {
    try {
      return servers.some((server) => hasOwnEntry(other.readServers(), server));
    } catch {
      return false;
    }
  });
}

export function addServer(target: Target, entries: JsonObject, server: string): Step {
  const { client, place } = target;
  const name = registeredName(server);
  const entry = ownValue(entries, name);
  const wanted = wantedLaunch(server, place.scope);
  const step = { subject: `server ${name}`, file: place.serversFile, detail: shellLine(wanted.line) };
  const add = (): Promise<void> => change(target, client.addArguments(name, wanted, place.scope));

  if (entry === undefined) {
    const edit = (text?: string): string => withValue(text, ["mcpServers", name], place.readServers()[name]);
    return { ...step, action: "add", apply: () => keepingLayout(place, add, edit) };
  }
  const launch = launchOf(entry);
  const isOwn = isOwnLaunch(launch);
  if (isOwn && launch?.line[0] === wanted.line[0]) return { ...step, action: "none" };
  if (!isOwn) {
    const remove = shellLine([client.id, ...client.removeArguments(name, place.scope)]);
    return { ...step, action: "keep", detail: `This entry is not setup's. To replace it, first run: ${remove}` };
  }
  const isPlain = Object.keys(entry ?? {}).every((key) => PLAIN_KEYS.includes(key)) &&
    sameValue([launch?.line.slice(1), launch?.env], [wanted.line.slice(1), wanted.env]);
  if (!isPlain) {
    const detail = `It starts another copy, and has settings of your own. Edit it there to start: ${step.detail}`;
    return { ...step, action: "keep", detail };
  }
  const replace = (): Promise<void> => change(target, client.removeArguments(name, place.scope)).then(add);
  const edit = (text = ""): string => withValueReplaced(text, ["mcpServers", name, "command"], wanted.line[0]);
  return { ...step, action: "update", apply: () => keepingLayout(place, replace, edit) };
}

export function removeServer(target: Target, entries: JsonObject, server: string): Step[] {
  const { client, place } = target;
  const name = registeredName(server);
  const step = { subject: `server ${name}`, file: place.serversFile };
  const args = client.removeArguments(name, place.scope);
  if (!Object.hasOwn(entries, name)) return [];
  if (!hasOwnEntry(entries, server)) {
    const detail = `This entry is not setup's. To remove it, run: ${shellLine([client.id, ...args])}`;
    return [{ ...step, action: "keep", detail }];
  }
  const edit = (text = ""): string | undefined => withoutValue(text, ["mcpServers", name]);
  return [{ ...step, action: "remove", apply: () => keepingLayout(place, () => change(target, args), edit) }];
}

async function change({ client, root }: Target, args: string[]): Promise<void> {
  const { code, stdout, stderr } = await runClient(client.id, args, root);
  if (code === 0) return;
  const message = `${shellLine([client.id, ...args])} failed: ${clip((stderr || stdout).trim(), 1000)}`;
  throw new ToolError("operation_failed", "CLIENT_FAILED", message);
}

/** Claude Code reformats all of `.mcp.json`, which people commit. Its change is carried over to the text as it was. */
async function keepingLayout(
  { scope, serversFile }: Place,
  run: () => Promise<void>,
  edit: (original?: string) => string | undefined,
): Promise<void> {
  if (scope !== "project") return await run();
  const original = readExactly(serversFile);
  await run();
  writeOrRemove(serversFile, edit(original));
}
