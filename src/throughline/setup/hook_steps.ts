import { dirname } from "node:path";
import { type BriefHook, briefHookGroup, briefHookLine, findBriefHooks, HOOK_PATH } from "../clients/brief_hook.ts";
import { type JsonPath, withoutValue, withValue, withValueReplaced } from "../../shared/json_edits.ts";
import type { Step } from "./step.ts";
import { readExactly, removeEmptyFolders, writeOrRemove } from "./user_files.ts";

export const HOOK_SUBJECT = "SessionStart hook";

export function addHook(file: string): Step {
  const text = readExactly(file);
  const hooks = findBriefHooks(text, file);
  const own = hooks.find(({ ownProgram }) => ownProgram);
  const step = { subject: HOOK_SUBJECT, file, detail: briefHookLine() };
  if (own?.command === briefHookLine()) return { ...step, action: "none" };
  if (own) {
    const updated = withValueReplaced(text ?? "", [...pathTo(own), "command"], briefHookLine());
    return { ...step, action: "update", apply: () => writeOrRemove(file, updated) };
  }
  if (hooks.length > 0) return { ...step, action: "keep", detail: "A hook of your own runs the brief already." };
  const added = withValue(text, [...HOOK_PATH, 0], briefHookGroup());
  return { ...step, action: "add", apply: () => writeOrRemove(file, added) };
}

export function removeHook(file: string): Step[] {
  const text = readExactly(file);
  const own = findBriefHooks(text, file).filter(({ ownProgram }) => ownProgram);
  if (own.length === 0) return [];
  const removed = own.reduceRight(
    (rest, hook) => rest && withoutValue(rest, hook.isAlone ? pathTo(hook).slice(0, -2) : pathTo(hook)),
    text,
  );
  function apply(): void {
    writeOrRemove(file, removed);
    removeEmptyFolders(dirname(file), dirname(file));
  }
  return [{ action: "remove", subject: HOOK_SUBJECT, file, apply }];
}

function pathTo({ at: [group, hook] }: BriefHook): JsonPath {
  return [...HOOK_PATH, group, "hooks", hook];
}
