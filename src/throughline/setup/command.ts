import { dirname } from "node:path";
import { print, printEnvelope, printNotice } from "../../shared/cli/output.ts";
import type { Invocation } from "../../shared/cli/program.ts";
import { ToolError } from "../../shared/errors.ts";
import { settleFolder } from "../../shared/storage/atomic_write.ts";
import { findRepositoryRoot } from "../../shared/storage/repository.ts";
import { failure, success } from "../../shared/tools/envelope.ts";
import type { JsonObject } from "../../shared/values.ts";
import { projectRoot } from "../project.ts";
import { chosenServers, chosenTargets } from "./choices.ts";
import { excludeFile } from "./exclude_steps.ts";
import { stepsFor, type Wish } from "./plan.ts";
import { chosenHookOptions } from "./prove_steps.ts";
import { otherPlacesWith, type Target } from "./server_steps.ts";
import { skillFolder } from "./skill_steps.ts";
import { type Action, applyOrFail, type Step } from "./step.ts";

const VERBS: Record<Action, [done: string, planned: string]> = {
  add: ["added", "would add"],
  update: ["updated", "would update"],
  remove: ["removed", "would remove"],
  none: ["unchanged", "unchanged"],
  keep: ["kept", "would keep"],
  fail: ["FAILED", "FAILED"],
};

export async function setupCommand(invocation: Invocation): Promise<number> {
  const root = projectRoot(invocation);
  const prove = chosenHookOptions(invocation, root);
  const wish = { servers: chosenServers(invocation), remove: invocation.has("remove"), prove };
  const targets = chosenTargets(invocation, root);
  const [dryRun, json] = [invocation.has("dry-run"), invocation.has("json")];
  const steps: (Step & JsonObject)[] = [];
  for (const target of targets) {
    if (!json) print(heading(target));
    if (!dryRun) settleFolders(target);
    const earlierSteps = steps.length;
    for await (const planned of stepsFor(target, wish)) {
      const { action, subject, file, detail } = dryRun ? planned : await applyOrFail(planned);
      steps.push({ client: target.client.id, scope: target.place.scope, action, subject, file, detail });
      if (!json) print(describe({ action, subject, file, detail }, dryRun));
    }
    if (!json && steps.length === earlierSteps) print("  nothing to remove");
  }

  const changes = steps.filter(({ action }) => ["add", "update", "remove"].includes(action)).length;
  const data = { dry_run: dryRun, changes, steps };
  const failed = steps.filter(({ action }) => action === "fail");
  if (failed.length > 0) {
    const files = [...new Set(failed.map(({ file }) => file))].join(", ");
    const message = `Setup could not finish in ${files}. Put that right, then run it again.`;
    return printEnvelope(failure(new ToolError("operation_failed", "SETUP_INCOMPLETE", message, data)), { json });
  }
  const notes = targets.flatMap((target) => notesOn(target, wish));
  if (json) return printEnvelope(success({ ...data, notes }), { json });
  print(`\n${conclusion(changes, dryRun, wish)}`);
  for (const note of notes) printNotice(`note: ${note}`);
  return 0;
}

/** A setup that was killed may have left a temporary file, or a change that is not durable yet. */
function settleFolders({ place: { serversFile, hooksFile, skillsFolder }, root }: Target): void {
  const files = [serversFile, hooksFile, excludeFile(root)].filter((file) => file !== undefined);
  for (const folder of [skillFolder(skillsFolder), ...files.map((file) => dirname(file))]) settleFolder(folder);
}

function heading({ client, place, root }: Target): string {
  return `${client.title}, for ${place.scope === "user" ? "all your projects" : root} (${place.scope} scope)`;
}

function describe({ action, subject, file, detail }: Step, dryRun: boolean): string {
  const line = `  ${VERBS[action][dryRun ? 1 : 0]} ${subject} in ${file}`;
  return detail === undefined || action === "none" ? line : `${line}\n    ${detail.replaceAll("\n", "\n    ")}`;
}

function conclusion(changes: number, dryRun: boolean, { remove }: Wish): string {
  if (changes === 0) return "Nothing to change.";
  if (dryRun) return "This was a dry run: nothing was changed.";
  if (remove) return "Removed. The state in your projects is untouched.";
  return "Done. Start a new agent session to use the servers. To check them, run: throughline doctor";
}

function notesOn(target: Target, { servers, remove, prove }: Wish): string[] {
  const { client, place, root } = target;
  if (remove && prove) return [];
  if (remove) {
    return otherPlacesWith(target, servers).map(({ scope }) =>
      `${client.title} has servers at ${scope} scope too. Add --scope ${scope} for those.`
    );
  }
  if (client.id === "codex") return ["Codex runs a hook only once you trust it. Start codex, and enter /hooks."];
  if (place.scope === "project") {
    return [`${client.title} asks you to approve a project's servers when it next starts.`];
  }
  if (place.scope === "local" && findRepositoryRoot(root) === undefined) {
    return [`${root} is not in a git repository. Run setup in your project, or use --scope user for all projects.`];
  }
  return [];
}
