import { ToolError } from "../../shared/errors.ts";
import { redact } from "../../shared/storage/redact.ts";
import {
  canonicalJson,
  isObject,
  type JsonObject,
  objectsIn,
  ownValue,
  quote,
  sameValue,
} from "../../shared/values.ts";
import { listOf } from "../model/stored_values.ts";
import {
  contentHash,
  keysOfBoth,
  mergePatch,
  pointerTo,
  stepsOf,
  valueAt,
  without,
  withValueAt,
} from "../model/json_values.ts";

export const MAX_DEPTH = 16;

/** One value that an update replaced. A side that is missing was absent. */
export type Change = { path: string; before?: unknown; after?: unknown };

/** A change to a long list, as only the items that went and came, each with its index before or after. */
export type ListChange = { path: string; removed: PlacedItem[]; added: PlacedItem[]; after_hash: string };

type PlacedItem = { at: number; item: unknown };

/** Up to this many characters, both versions of a list are stored whole, which is easier to read. */
const MAX_WHOLE_LIST_LENGTH = 400;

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

/** A change as it is stored, in a size that follows the edit and not the list. */
export async function storedChange(change: Change): Promise<Change | ListChange> {
  const { path, before, after } = change;
  if (!Array.isArray(before) || !Array.isArray(after)) return change;
  if (JSON.stringify([before, after]).length <= MAX_WHOLE_LIST_LENGTH) return change;
  const places = Map.groupBy(before.keys(), (at) => canonicalJson(before[at]));
  const kept = new Set<number>();
  let last = -1;
  const added = after.flatMap((item, at) => {
    const was = places.get(canonicalJson(item))?.find((place) => place > last);
    if (was === undefined) return { at, item };
    kept.add(last = was);
    return [];
  });
  const removed = before.flatMap((item, at) => kept.has(at) ? [] : { at, item });
  return { path, removed, added, after_hash: await contentHash(after) };
}

/** The changes in a stored update. */
export function changesIn(update: JsonObject): (Change | ListChange)[] {
  const placed = (list: unknown): PlacedItem[] => objectsIn(list).map(({ at, item }) => ({ at: Number(at), item }));
  return listOf(update.changes).filter(isObject).flatMap(
    ({ path, before, after, removed, added, after_hash }): (Change | ListChange)[] => {
      if (typeof path !== "string" || !path.startsWith("/") || path === "/format") return [];
      return [
        typeof after_hash === "string"
          ? { path, removed: placed(removed), added: placed(added), after_hash }
          : { path, before, after },
      ];
    },
  );
}

/** A change with `before` and `after`. For a long list they hold only the items that went and came. */
export function asBeforeAndAfter(change: Change | ListChange): Change {
  if (!("after_hash" in change)) return change;
  const { path, removed, added } = change;
  return { path, before: removed.map(({ item }) => item), after: added.map(({ item }) => item) };
}

/** What stood before a change, or `undefined` if `current` is no longer what the change left. */
export async function valueBefore(
  change: Change | ListChange,
  current: unknown,
): Promise<{ value: unknown } | undefined> {
  if (!("after_hash" in change)) {
    return [current, redact(current)].some((value) => sameValue(value, change.after))
      ? { value: change.before }
      : undefined;
  }
  if (!Array.isArray(current) || await contentHash(current) !== change.after_hash) return undefined;
  const added = new Set(change.added.map(({ at }) => at));
  const value = current.filter((_, at) => !added.has(at));
  for (const { at, item } of change.removed) value.splice(at, 0, item);
  return { value };
}
