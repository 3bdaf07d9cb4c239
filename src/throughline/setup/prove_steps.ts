// The Stop hook of `setup --prove`, and the user's opt-in, without which that hook does nothing.
import { type HookOptions, OptIn } from "../../manifestation/mod.ts";
import { sameValue } from "../../shared/values.ts";
import type { Config } from "../clients/client.ts";
import { repositoryOf } from "../project.ts";
import { hookStep } from "./hook_steps.ts";
import type { SetupOptions } from "./options.ts";
import type { Change, Step } from "./step.ts";

export async function proveSteps(config: Config, options: SetupOptions): Promise<Step[]> {
  const { servers, remove, prove, keepsUserScope } = options;
  const hooks = (config.client.hooks ?? []).filter(({ args }) => args[0] === "prove-hook")
    .map((hook) => hookStep(config, hook, options));
  if (hooks.length === 0) return [];
  const optIn = await OptIn.of(repositoryOf(config.root), Deno.env.toObject());
  const step = { subject: "opt-in to run this repository's tests", file: optIn.file };
  if (!remove) {
    if (prove) return [{ ...step, plan: () => addOptIn(optIn, prove) }, ...hooks];
    // One person's opt-in must not change the files that a team commits.
    return optIn.exists() && config.scope !== "project" ? hooks : [];
  }
  if (!prove && !servers.includes("manifestation")) return [];
  const servesOthers = config.scope === "user" && (prove || keepsUserScope) && optIn.othersExist();
  const plan = (): Change | undefined => optIn.exists() ? { action: "remove", apply: () => optIn.remove() } : undefined;
  return [{ ...step, plan }, ...servesOthers ? [] : hooks];
}

async function addOptIn(optIn: OptIn, options: HookOptions): Promise<Change> {
  const current = await optIn.read();
  if (current && sameValue(current, options)) return { action: "none" };
  return { action: current ? "update" : "add", apply: () => optIn.write(options) };
}
