import { ToolError } from "../../shared/errors.ts";
import { redact } from "../../shared/storage/redact.ts";
import { canonicalJson, isObject, type JsonObject, ownValue, quote, sameValue } from "../../shared/values.ts";
import { listOf } from "../model/stored_values.ts";
import { keysOfBoth, mergePatch, pointerTo, stepsOf, valueAt, without, withValueAt } from "../model/json_values.ts";

export const MAX_DEPTH = 16;

/** One value that an update replaced. A side that is missing was absent. */
export type Change = { path: string; before?: unknown; after?: unknown };

export type RemovedItem = { path: string; item: unknown };

export interface StateEdit {
  patch?: JsonObject;
  /** Items by list. A key is a top-level name or a JSON Pointer. */
  append?: JsonObject;
  remove?: JsonObject;
}

/** @throws {ToolError} if the edit touches `format`, or treats as a list something that is none. */
export function applyEdit(state: JsonObject, edit: StateEdit, warn: (message: string) => void): JsonObject {
  const { patch = {}, append = {}, remove = {} } = edit;
  let next = mergePatch(state, patch);
  if (!sameValue(next.format, state.format)) {
    const message = "The key format belongs to the file and cannot be patched. Leave it out.";
    throw new ToolError("validation", "VALIDATION_RESERVED_KEY", message, { path: "/format" });
  }
  for (const [name, items] of Object.entries(append)) {
    const list = listIn(next, name);
    const added = new Map(without(listOf(items), list).map((item) => [canonicalJson(item), item]));
    if (added.size > 0) next = withValueAt(next, stepsOf(name), [...list, ...added.values()]);
  }
  for (const [name, items] of Object.entries(remove)) {
    const list = listIn(next, name);
    // Arguments arrive redacted, and must still find a secret that someone typed into the file.
    const unwanted = listOf(items);
    for (const item of without(unwanted, redact(list))) warn(`${quote(name)} has no item ${quote(item)} to remove.`);
    const dropped = new Set(unwanted.map(canonicalJson));
    const kept = list.filter((item) => !dropped.has(canonicalJson(redact(item))));
    if (kept.length < list.length) next = withValueAt(next, stepsOf(name), kept);
  }
  return next;
}

function listIn(state: JsonObject, name: string): unknown[] {
  const steps = stepsOf(name);
  if (steps.length > MAX_DEPTH) {
    const message = `${quote(name)} is nested deeper than the limit of ${MAX_DEPTH}. Flatten it.`;
    throw new ToolError("validation", "VALIDATION_INPUT_TOO_DEEP", message, { maxDepth: MAX_DEPTH });
  }
  const parents = steps.map((_, at) => valueAt(state, steps.slice(0, at)));
  const value = valueAt(state, steps);
  if (parents.every((parent) => parent === undefined || isObject(parent))) {
    if (value === undefined || value === null) return [];
    if (Array.isArray(value)) return value;
  }
  const message = `${quote(name)} is not a list in the state, so append and remove cannot edit it. Set it with patch.`;
  throw new ToolError("validation", "VALIDATION_NOT_A_LIST", message, { path: pointerTo(steps).slice(0, 200) });
}

/** What differs, as deep as both sides are objects. */
export function changesBetween(before: unknown, after: unknown, steps: readonly string[] = []): Change[] {
  if (!isObject(before) || !isObject(after)) {
    return sameValue(before, after) ? [] : [{ path: pointerTo(steps), before, after }];
  }
  return keysOfBoth(before, after)
    .flatMap((key) => changesBetween(ownValue(before, key), ownValue(after, key), [...steps, key]));
}

/** Every list item that a change dropped, also from lists inside an object that went. */
export function removedBy({ path, before, after }: Change): RemovedItem[] {
  if (Array.isArray(before)) return without(before, Array.isArray(after) ? after : []).map((item) => ({ path, item }));
  if (!isObject(before)) return [];
  return Object.entries(before).flatMap(([key, value]) => removedBy({ path: path + pointerTo([key]), before: value }));
}

/** The changes in a stored update. */
export function changesIn(update: JsonObject): Change[] {
  return listOf(update.changes).filter(isObject).flatMap(({ path, before, after }) =>
    typeof path === "string" && path.startsWith("/") && path !== "/format" ? { path, before, after } : []
  );
}
