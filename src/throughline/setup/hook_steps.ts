import { withoutValue, withValue, withValueReplaced } from "../../shared/json_edits.ts";
import type { Config, Hook } from "../clients/client.ts";
import { findHooks, hookGroup, hookLine } from "../clients/hooks.ts";
import { commandFor } from "../clients/own_entries.ts";
import type { Change, Step } from "./step.ts";
import { planEdit } from "./user_files.ts";

export function hookStep(config: Config, hook: Hook, { remove }: { remove: boolean }): Step {
  return {
    subject: `${hook.event} hook${hook.args[0] === "prove-hook" ? " for prove" : ""}`,
    file: config.hooks ?? "",
    plan: () => remove ? removeHook(config, hook) : addHook(config, hook),
  };
}

function addHook(config: Config, hook: Hook): Change {
  const installed = findHooks(config, hook);
  const own = installed.find(({ ownProgram }) => ownProgram);
  const line = hookLine(hook, commandFor(config.scope));
  if (own?.command === line) return { action: "none" };
  if (own) {
    const apply = planEdit(config, "hooks", (text = "") => withValueReplaced(text, [...own.path, "command"], line));
    return { action: "update", detail: line, apply };
  }
  if (installed.length > 0) {
    return { action: "keep", detail: `A hook of your own runs throughline ${hook.args[0]} already.` };
  }
  const apply = planEdit(config, "hooks", (text) => withValue(text, ["hooks", hook.event, 0], hookGroup(hook, line)));
  return { action: "add", detail: line, apply };
}

function removeHook(config: Config, hook: Hook): Change | undefined {
  const paths = findHooks(config, hook).filter(({ ownProgram }) => ownProgram)
    .map(({ path, isAlone }) => isAlone ? path.slice(0, -2) : path);
  if (paths.length === 0) return undefined;
  const apply = planEdit(
    config,
    "hooks",
    (text) => paths.reduceRight((rest, path) => rest && withoutValue(rest, path), text),
  );
  return { action: "remove", apply };
}
