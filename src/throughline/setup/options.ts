import type { HookOptions } from "../../manifestation/mod.ts";
import { choiceOption, choicesOption } from "../../shared/cli/option_values.ts";
import { type Invocation, UsageError } from "../../shared/cli/program.ts";
import { ToolError } from "../../shared/errors.ts";
import { strayPlace } from "../../shared/storage/paths.ts";
import { findRepositoryRoot } from "../../shared/storage/repository.ts";
import { type Config, configsOf, SCOPES } from "../clients/client.ts";
import { CLIENTS, installedClients } from "../clients/mod.ts";
import { ownServers } from "../clients/own_entries.ts";
import { SERVERS } from "../servers.ts";

export interface SetupOptions {
  configs: readonly Config[];
  servers: readonly string[];
  remove: boolean;
  /** Set for a `--remove` that names no client or scope: other projects depend on the user scope. */
  keepsUserScope: boolean;
  /** Set by `--prove`. With `remove`, nothing but the Stop hook is removed. */
  prove?: HookOptions;
}

/** @throws {UsageError} */
export function setupOptions(invocation: Invocation, root: string): SetupOptions {
  const remove = invocation.has("remove");
  return {
    servers: chosenServers(invocation),
    prove: chosenHookOptions(invocation, root),
    configs: chosenConfigs(invocation, root),
    remove,
    keepsUserScope: remove && !invocation.has("client") && !invocation.has("scope"),
  };
}

function chosenServers(invocation: Invocation): string[] {
  const all = SERVERS.map(({ name }) => name);
  if (!invocation.has("only")) return all;
  const names = choicesOption(invocation, "only", all);
  if (names.length === 0) throw new UsageError(`--only names no server. Choose from: ${all.join(", ")}.`);
  return all.filter((name) => names.includes(name));
}

/** The clients that were named, or else each installed one. `--remove` also takes those that only a teammate has. */
function chosenConfigs(invocation: Invocation, root: string): Config[] {
  const ids = CLIENTS.map(({ id }) => id);
  const named = choicesOption(invocation, "client", ids);
  const scope = choiceOption(invocation, "scope", SCOPES);
  // In the home directory, most clients' project files are their user files.
  const place = scope === "project" && !invocation.has("remove") && strayPlace(root);
  if (place) throw new UsageError(`${root} is ${place}. Run setup in your project, or use --scope user.`);
  const installed = installedClients(root);
  const configs = CLIENTS.flatMap((client) => {
    const config = configsOf(client, root).find((config) =>
      scope ? config.scope === scope : config.scope !== "project"
    );
    if (!config && named.includes(client.id)) {
      throw new UsageError(`${client.id} has no ${scope} scope. Use --scope user or --scope project.`);
    }
    if (!config) return [];
    if (named.length > 0) return named.includes(client.id) ? [config] : [];
    return installed.includes(client) || (invocation.has("remove") && ownServers(config).length > 0) ? [config] : [];
  });
  if (configs.length > 0) return configs;
  const message = `Cannot find a client${scope ? ` that has a ${scope} scope` : ""}, on PATH or by its folder. ` +
    `Install one, or name it with --client: ${ids.join(", ")}.`;
  throw new ToolError("operation_failed", "CLIENT_NOT_FOUND", message);
}

function chosenHookOptions(invocation: Invocation, root: string): HookOptions | undefined {
  if (!invocation.has("prove")) {
    const stray = ["test", "setup", "copy"].find((name) => invocation.has(name));
    if (stray) throw new UsageError(`--${stray} is for the Stop hook. Add --prove.`);
    return undefined;
  }
  if (!findRepositoryRoot(root)) throw new UsageError(`--prove needs a git repository, and ${root} is not in one.`);
  const copy = invocation.has("copy") ? [...invocation.values("copy")] : undefined;
  return { test: invocation.value("test"), setup: invocation.value("setup"), copy };
}
