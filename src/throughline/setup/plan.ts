import { SERVERS } from "../servers.ts";
import { excludeSteps } from "./exclude_steps.ts";
import { addHook, HOOK_SUBJECT, removeHook } from "./hook_steps.ts";
import { addServer, hasOwnEntry, removeServer, type Target } from "./server_steps.ts";
import { addSkill, removeSkill, SKILL_SUBJECT, skillFolder } from "./skill_steps.ts";
import { planOrFail, type Step } from "./step.ts";

export interface Wish {
  servers: readonly string[];
  remove: boolean;
}

/** Apply each step before asking for the next: a step is planned from the files as those before it left them. */
export async function* stepsFor(target: Target, { servers, remove }: Wish): AsyncGenerator<Step> {
  const { place } = target;
  const { hooksFile, skillsFolder } = place;
  let othersRemain = false;
  const serverSteps = await planOrFail("servers", place.serversFile, () => {
    const entries = place.readServers();
    othersRemain = SERVERS.some(({ name }) => !servers.includes(name) && hasOwnEntry(entries, name));
    return servers.flatMap((server) => (remove ? removeServer : addServer)(target, entries, server));
  });
  yield* serverSteps;
  // The client cannot even start with that file as it is.
  if (serverSteps.some(({ action }) => action === "fail")) return;

  async function* withExclusion(path: string, steps: Step[]): AsyncGenerator<Step> {
    yield* steps;
    const isUsers = steps.some(({ action }) => action === "fail" || (action === "keep" && !remove));
    if (place.scope === "local" && !isUsers) yield* await excludeSteps(path, !remove);
  }

  if (servers.includes("manifestation")) {
    const plan = async (): Promise<Step[]> => remove ? await removeSkill(skillsFolder) : [await addSkill(skillsFolder)];
    yield* withExclusion(skillFolder(skillsFolder), await planOrFail(SKILL_SUBJECT, skillFolder(skillsFolder), plan));
  }
  if (hooksFile !== undefined && !(remove && othersRemain)) {
    const plan = (): Step[] => remove ? removeHook(hooksFile) : [addHook(hooksFile)];
    yield* withExclusion(hooksFile, await planOrFail(HOOK_SUBJECT, hooksFile, plan));
  }
}
