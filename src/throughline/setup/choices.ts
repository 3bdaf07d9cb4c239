import { choiceOption, choicesOption } from "../../shared/cli/option_values.ts";
import { type Invocation, UsageError } from "../../shared/cli/program.ts";
import { ToolError } from "../../shared/errors.ts";
import { which } from "../../shared/process/which.ts";
import { SCOPES } from "../clients/client.ts";
import { CLIENTS } from "../clients/mod.ts";
import { SERVERS } from "../servers.ts";
import type { Target } from "./server_steps.ts";

/** @throws {UsageError} */
export function chosenServers(invocation: Invocation): string[] {
  const all = SERVERS.map(({ name }) => name);
  if (!invocation.has("only")) return all;
  const names = choicesOption(invocation, "only", all);
  if (names.length === 0) throw new UsageError(`--only names no server. Choose from: ${all.join(", ")}.`);
  return all.filter((name) => names.includes(name));
}

/** The client that was named, or else each installed one that has the scope. @throws if there is none. */
export function chosenTargets(invocation: Invocation, root: string): Target[] {
  const id = choiceOption(invocation, "client", CLIENTS.map(({ id }) => id));
  const scope = choiceOption(invocation, "scope", SCOPES);
  const suitable = CLIENTS.filter((client) => client.id === (id ?? client.id)).flatMap((client) => {
    const place = client.places(root).find((place) => place.scope === (scope ?? place.scope));
    return place ? [{ client, place, root }] : [];
  });
  if (suitable.length === 0) {
    throw new UsageError(`${id} has no ${scope} scope: its servers are for every project. Leave out --scope.`);
  }
  const installed = suitable.filter(({ client }) => which(client.id));
  if (installed.length > 0) return installed;
  const programs = suitable.map(({ client }) => `${client.id} (${client.title})`).join(" or ");
  const message = `Cannot find ${programs} on PATH. Install it, or add its folder to PATH, then try again.`;
  throw new ToolError("operation_failed", "CLIENT_NOT_FOUND", message);
}
