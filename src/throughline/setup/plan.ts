import type { HookOptions } from "../../manifestation/mod.ts";
import { type Hook, HOOKS, PROVE_HOOKS } from "../clients/hooks.ts";
import { SERVERS } from "../servers.ts";
import { excludeSteps } from "./exclude_steps.ts";
import { addHook, hookSubject, removeHook } from "./hook_steps.ts";
import { addOptIn, optInFor, removeOptIn } from "./prove_steps.ts";
import { addServer, hasOwnEntry, otherPlacesWith, removeServer, type Target } from "./server_steps.ts";
import { addSkill, removeSkill, SKILL_SUBJECT, skillFolder } from "./skill_steps.ts";
import { planOrFail, type Step } from "./step.ts";

export interface Wish {
  servers: readonly string[];
  remove: boolean;
  /** Set by `--prove`. With `remove`, nothing but the Stop hook is removed. */
  prove?: HookOptions;
}

/** Apply each step before asking for the next: a step is planned from the files as those before it left them. */
export async function* stepsFor(target: Target, { servers, remove, prove }: Wish): AsyncGenerator<Step> {
  const { place, root } = target;
  if (remove && prove) {
    yield* await removeOptIn(root);
    const servesOthers = place.scope === "user" && (await optInFor(root)).othersExist();
    if (!servesOthers) yield* hookSteps(PROVE_HOOKS, place.hooksFile, true);
    return;
  }
  let othersRemain = false;
  const serverSteps = await planOrFail("servers", place.serversFile, () => {
    const entries = place.readServers();
    othersRemain = SERVERS.some(({ name }) => !servers.includes(name) && hasOwnEntry(entries, name));
    return servers.flatMap((server) => (remove ? removeServer : addServer)(target, entries, server));
  });
  yield* serverSteps;
  // The client cannot even start with that file as it is.
  if (serverSteps.some(({ action }) => action === "fail")) return;

  if (servers.includes("manifestation")) yield* skillSteps(target, remove);
  // The brief goes with the last server, and the other hooks with decision-state.
  const isLast = remove && !othersRemain;
  const hooks = HOOKS.filter(({ subcommand }) =>
    isLast || (subcommand === "brief" ? !remove : servers.includes("decision-state"))
  );
  const removesProve = remove && servers.includes("manifestation");
  if (prove) yield* await addOptIn(root, prove);
  else if (removesProve) yield* await removeOptIn(root);
  if (prove || removesProve || (!remove && (await optInFor(root)).exists())) hooks.push(...PROVE_HOOKS);
  const steps: Step[] = [];
  for await (const step of hookSteps(hooks, place.hooksFile, remove)) {
    steps.push(step);
    yield step;
  }
  if (place.scope === "local" && (isLast || !remove) && mayChangeExclusion(steps, remove)) {
    yield* await excludeSteps(place.hooksFile, !remove);
  }
}

/** The local and project scopes share one skill: it goes with the last of them, and git must see the project's. */
async function* skillSteps(target: Target, remove: boolean): AsyncGenerator<Step> {
  const { scope, skillsFolder } = target.place;
  const folder = skillFolder(skillsFolder);
  const sharers = otherPlacesWith(target, ["manifestation"])
    .filter((other) => other.skillsFolder === skillsFolder)
    .map((other) => other.scope);
  const owners = remove ? sharers : [scope, ...sharers];

  const steps = await planOrFail(SKILL_SUBJECT, folder, async () => {
    if (!remove) return [await addSkill(skillsFolder)];
    return owners.length === 0 ? await removeSkill(skillsFolder) : [];
  });
  yield* steps;
  if ([scope, ...sharers].includes("local") && mayChangeExclusion(steps, remove)) {
    yield* await excludeSteps(folder, owners.includes("local") && !owners.includes("project"));
  }
}

async function* hookSteps(hooks: readonly Hook[], file: string, remove: boolean): AsyncGenerator<Step> {
  for (const hook of hooks) {
    const steps = await planOrFail(
      hookSubject(hook),
      file,
      () => remove ? removeHook(hook, file) : [addHook(hook, file)],
    );
    yield* steps;
    if (steps.some(({ action }) => action === "fail")) return;
  }
}

/** Not after a failure, and never to hide what the user wrote. */
function mayChangeExclusion(steps: Step[], remove: boolean): boolean {
  return !steps.some(({ action }) => action === "fail" || (action === "keep" && !remove));
}
