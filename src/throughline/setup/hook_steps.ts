import { dirname } from "node:path";
import { findHooks, type Hook, hookGroup, hookLine } from "../clients/hooks.ts";
import { withoutValue, withValue, withValueReplaced } from "../../shared/json_edits.ts";
import type { Step } from "./step.ts";
import { readExactly, removeEmptyFolders, writeOrRemove } from "./user_files.ts";

export function hookSubject({ event, subcommand }: Hook): string {
  return subcommand === "prove-hook" ? `${event} hook for prove` : `${event} hook`;
}

export function addHook(hook: Hook, file: string): Step {
  const text = readExactly(file);
  const installed = findHooks(hook, text, file);
  const own = installed.find(({ ownProgram }) => ownProgram);
  const step = { subject: hookSubject(hook), file, detail: hookLine(hook) };
  if (own?.command === hookLine(hook)) return { ...step, action: "none" };
  if (own) {
    const updated = withValueReplaced(text ?? "", [...own.path, "command"], hookLine(hook));
    return { ...step, action: "update", apply: () => writeOrRemove(file, updated) };
  }
  if (installed.length > 0) {
    return { ...step, action: "keep", detail: `A hook of your own runs throughline ${hook.subcommand} already.` };
  }
  const added = withValue(text, ["hooks", hook.event, 0], hookGroup(hook));
  return { ...step, action: "add", apply: () => writeOrRemove(file, added) };
}

export function removeHook(hook: Hook, file: string): Step[] {
  const text = readExactly(file);
  const own = findHooks(hook, text, file).filter(({ ownProgram }) => ownProgram);
  if (own.length === 0) return [];
  const removed = own.reduceRight(
    (rest, { path, isAlone }) => rest && withoutValue(rest, isAlone ? path.slice(0, -2) : path),
    text,
  );
  function apply(): void {
    writeOrRemove(file, removed);
    removeEmptyFolders(dirname(file), dirname(file));
  }
  return [{ action: "remove", subject: hookSubject(hook), file, apply }];
}
