// The order of setup's steps in one scope of one client.
import { dirname } from "node:path";
import { SKILL_TEXT, skillPath } from "../../manifestation/mod.ts";
import { realLocation } from "../../shared/storage/paths.ts";
import { attempt } from "../../shared/try_fs.ts";
import { type Config, configsOf } from "../clients/client.ts";
import { readServers } from "../clients/config_file.ts";
import { findHooks } from "../clients/hooks.ts";
import { CLIENTS } from "../clients/mod.ts";
import { commandFor, ownServers } from "../clients/own_entries.ts";
import { excludeStep } from "./exclude_steps.ts";
import { wholeFileStep } from "./file_steps.ts";
import { hookStep } from "./hook_steps.ts";
import type { SetupOptions } from "./options.ts";
import { proveSteps } from "./prove_steps.ts";
import { ServerSteps } from "./server_steps.ts";
import type { StepRunner } from "./step.ts";

export async function install(runner: StepRunner, config: Config, options: SetupOptions): Promise<void> {
  const { client, scope, hooks, plugin } = config;
  for (const server of options.servers) {
    const steps = await ServerSteps.of(config, server);
    const action = await runner.run(steps.add());
    // The client cannot even start with that file as it is.
    if (action === "fail") return;
    if (action !== "keep") await runner.run(steps.allow());
  }
  await updateSkill(runner, config, options);
  for (const hook of client.hooks ?? []) {
    const isWanted = hook.args[0] === "brief" ||
      (hook.args[0] === "hook" && options.servers.includes("decision-state"));
    if (isWanted) await runner.run(hookStep(config, hook, options));
  }
  for (const step of await proveSteps(config, options)) await runner.run(step);
  if (plugin) {
    await runner.run(wholeFileStep(config, "plugin", plugin, client.plugin?.(commandFor(scope), config.folder)));
  }
  if (scope === "local" && hooks && !runner.hasFailed(hooks)) await exclude(runner, hooks, true);
}

/** The brief goes with the last server, and the other hooks with decision-state. */
export async function uninstall(runner: StepRunner, config: Config, options: SetupOptions): Promise<void> {
  const { client, scope, hooks, plugin } = config;
  for (const step of await proveSteps(config, options)) await runner.run(step);
  if (options.prove || (scope === "user" && options.keepsUserScope)) return;

  // Without the servers' file, there is no telling what the remaining servers need.
  if (await runner.run({ subject: "servers", file: config.servers, plan: () => void readServers(config) })) return;
  const isLast = ownServers(config).every((server) => options.servers.includes(server));
  for (const hook of client.hooks?.toReversed() ?? []) {
    const goesWithServer = hook.args[0] === "hook" && options.servers.includes("decision-state");
    if (goesWithServer || (isLast && hook.args[0] !== "prove-hook")) await runner.run(hookStep(config, hook, options));
  }
  if (plugin && isLast) await runner.run(wholeFileStep(config, "plugin", plugin, undefined));
  await updateSkill(runner, config, options);
  const sharedWith = clientThatStays(config, options);
  for (const server of options.servers.toReversed()) {
    const steps = await ServerSteps.of(config, server);
    // Without its entry, a later run could not tell which rules are setup's.
    if (await runner.run(steps.disallow()) === "fail") return;
    await runner.run(steps.remove(sharedWith));
  }
  if (scope === "local" && hooks && isLast) await exclude(runner, hooks, false);
}

/** Scopes that share a folder of skills share the skill: it goes with the last of them, and git must see a project's. */
async function updateSkill(runner: StepRunner, config: Config, { servers, remove }: SetupOptions): Promise<void> {
  const { client, root, scope, skills } = config;
  if (!skills || !servers.includes("manifestation")) return;
  const file = skillPath(skills);
  const sharers = CLIENTS.flatMap((other) => configsOf(other, root))
    .filter((other) => other.client !== client || other.scope !== scope)
    .filter((other) => other.skills && isSameFile(skillPath(other.skills), file))
    .filter((other) => ownServers(other).includes("manifestation"))
    .map((other) => other.scope);
  const owners = remove ? sharers : [scope, ...sharers];
  if (!remove || owners.length === 0) {
    const action = await runner.run(
      wholeFileStep(config, "manifestation skill", file, remove ? undefined : SKILL_TEXT),
    );
    // What the user wrote is never hidden.
    if (action === "fail" || (action === "keep" && !remove)) return;
  }
  if ([scope, ...sharers].includes("local")) {
    await exclude(runner, dirname(file), owners.includes("local") && !owners.includes("project"));
  }
}

async function exclude(runner: StepRunner, path: string, hidden: boolean): Promise<void> {
  const step = excludeStep(path, { hidden });
  if (step) await runner.run(step);
}

/** The title of another client that is set up with the same file of servers, as two are with `.mcp.json`. */
function clientThatStays({ root, servers }: Config, { configs }: SetupOptions): string | undefined {
  return CLIENTS.filter((client) => !configs.some((config) => config.client === client))
    .flatMap((client) => configsOf(client, root))
    .filter((other) => isSameFile(other.servers, servers))
    .find((other) => other.client.hooks?.some((hook) => attempt(() => findHooks(other, hook).length > 0)))
    ?.client.title;
}

/** Teams link one client's file or folder to another's, to keep a single copy. */
function isSameFile(one: string, other: string): boolean {
  return attempt(() => realLocation(one) === realLocation(other)) ?? false;
}
