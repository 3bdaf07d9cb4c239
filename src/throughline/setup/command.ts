import { print, printEnvelope, printNotice } from "../../shared/cli/output.ts";
import type { Invocation } from "../../shared/cli/program.ts";
import { ToolError } from "../../shared/errors.ts";
import { failure, success } from "../../shared/tools/envelope.ts";
import type { JsonObject } from "../../shared/values.ts";
import type { Config } from "../clients/client.ts";
import { ownServers } from "../clients/own_entries.ts";
import { projectRoot } from "../project.ts";
import { closingNotes } from "./notes.ts";
import { type SetupOptions, setupOptions } from "./options.ts";
import { install, uninstall } from "./plan.ts";
import { type Action, type Outcome, StepRunner } from "./step.ts";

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
  const options = setupOptions(invocation, root);
  const [dryRun, json] = [invocation.has("dry-run"), invocation.has("json")];
  const steps: (Outcome & JsonObject)[] = [];
  for (const config of options.configs) {
    const runner = new StepRunner({ dryRun });
    await (options.remove ? uninstall : install)(runner, config, options);
    steps.push(...runner.outcomes.map((outcome) => ({ client: config.client.id, scope: config.scope, ...outcome })));
    const lines = runner.outcomes.map((outcome) => describe(outcome, dryRun));
    if (!json) print([heading(config), ...lines.length > 0 ? lines : [unchanged(config, options)]].join("\n"));
  }

  const changes = steps.filter(({ action }) => ["add", "update", "remove"].includes(action)).length;
  const data = { dry_run: dryRun, changes, steps };
  const failed = steps.filter(({ action }) => action === "fail");
  if (failed.length > 0) {
    const files = [...new Set(failed.map(({ file }) => file))].join(", ");
    const message = `Setup could not finish in ${files}. Put that right, then run it again.`;
    return printEnvelope(failure(new ToolError("operation_failed", "SETUP_INCOMPLETE", message, data)), { json });
  }
  const notes = await closingNotes(root, options);
  if (json) return printEnvelope(success({ ...data, notes }), { json });
  print(`\n${conclusion(changes, dryRun, options)}`);
  for (const note of notes) printNotice(`note: ${note}`);
  return 0;
}

function heading({ client, scope, root }: Config): string {
  return `${client.title}, for ${scope === "user" ? "all your projects" : root} (${scope} scope)`;
}

function unchanged(config: Config, { keepsUserScope }: SetupOptions): string {
  return keepsUserScope && config.scope === "user" && ownServers(config).length > 0
    ? "  left alone"
    : "  nothing to remove";
}

function describe({ action, subject, file, detail }: Outcome, dryRun: boolean): string {
  const line = `  ${VERBS[action][dryRun ? 1 : 0]} ${subject} in ${file}`;
  return detail === undefined ? line : `${line}\n    ${detail.replaceAll("\n", "\n    ")}`;
}

function conclusion(changes: number, dryRun: boolean, { remove }: SetupOptions): string {
  if (changes === 0) return "Nothing to change.";
  if (dryRun) return "This was a dry run: nothing was changed.";
  if (remove) return "Removed. The state in your projects is untouched.";
  return "Done. Start a new agent session to use the servers. To check them, run: throughline doctor";
}
