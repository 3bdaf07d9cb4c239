// A three-way merge without git's base version: the updates that each branch made say who changed what.
import { canonicalJson, isObject, type JsonObject, ownValue, sameValue } from "../../shared/values.ts";
import type { Change } from "./state_changes.ts";
import type { Sides } from "./conflict_sides.ts";
import { keysOfBoth, pointerTo, stepsOf, valueAt, without } from "../model/json_values.ts";

export interface History {
  /** The changes that each branch made since they parted, oldest first. With only one, where they parted is unknown. */
  branches: Change[][];
}

/** The merged state, and the pointers to values that the two sides set differently. */
export function mergeSides(sides: Sides, history: History): { merged: JsonObject; clashes: string[] } {
  const clashes: string[] = [];

  function mergeObjects(ours: JsonObject, theirs: JsonObject, steps: string[]): JsonObject {
    const entries = keysOfBoth(ours, theirs).map((
      key,
    ) => [key, merge(ownValue(ours, key), ownValue(theirs, key), [...steps, key])]);
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }

  function merge(ours: unknown, theirs: unknown, steps: string[]): unknown {
    if (sameValue(ours, theirs)) return ours;
    if (isObject(ours) && isObject(theirs)) return mergeObjects(ours, theirs, steps);
    const branches = history.branches.map((changes) => changesAt(changes, steps));
    const base = sides.base && { value: valueAt(sides.base, steps) };
    if (Array.isArray(ours) && Array.isArray(theirs)) return mergeLists(ours, theirs, branches, base?.value);

    const replaced = (older: unknown, newer: unknown): boolean =>
      branches.some((changes) => leadsFrom(changes, older, newer, branches.length === 1));
    const [oursWins, theirsWins] = [replaced(theirs, ours), replaced(ours, theirs)];
    if (base && sameValue(base.value, theirs)) return ours;
    if (base && sameValue(base.value, ours)) return theirs;
    if (oursWins !== theirsWins) return oursWins ? ours : theirs;
    const isNew = base
      ? base.value === undefined
      : branches.every((changes) => changes.every(({ after }) => after !== undefined));
    if ((ours === undefined || theirs === undefined) && isNew) return ours === undefined ? theirs : ours;
    clashes.push(pointerTo(steps));
    return ours;
  }

  return { merged: mergeObjects(sides.ours, sides.theirs, []), clashes };
}

/** A change as seen from one place in the state. `inside` leads on from there, if the change was deeper down. */
type LocalChange = { inside: string[]; before: unknown; after: unknown };

function changesAt(changes: readonly Change[], steps: readonly string[]): LocalChange[] {
  return changes.flatMap((change) => {
    const own = stepsOf(change.path);
    if (own.some((step, at) => at < steps.length && step !== steps[at])) return [];
    const below = steps.slice(own.length);
    const [before, after] = [valueAt(change.before, below), valueAt(change.after, below)];
    return sameValue(before, after) ? [] : { inside: own.slice(steps.length), before, after };
  });
}

/** Whether one branch's changes turned `older` into `newer`. */
function leadsFrom(changes: LocalChange[], older: unknown, newer: unknown, mayStartAnywhere: boolean): boolean {
  const last = changes.at(-1);
  if (!last || !sameValue(valueAt(newer, last.inside), last.after)) return false;
  return changes.slice(0, mayStartAnywhere ? undefined : 1).some(({ inside, before }) =>
    (inside.length === 0 || isObject(older)) && sameValue(valueAt(older, inside), before)
  );
}

/** The union, without each item that one side has only because the other removed it. */
function mergeLists(ours: unknown[], theirs: unknown[], branches: LocalChange[][], base: unknown): unknown[] {
  const itemsOf = (value: unknown): unknown[] => Array.isArray(value) ? value : [];
  const removed = new Set(itemsOf(base).map(canonicalJson));
  for (const changes of branches) {
    const gone = new Set<string>();
    const added = new Set<string>();
    for (const { before, after } of changes.filter(({ inside }) => inside.length === 0)) {
      for (const item of without(itemsOf(before), itemsOf(after)).map(canonicalJson)) {
        // Adding an item and taking it back says nothing against the other branch's adding it.
        if (branches.length === 1 || !added.has(item)) gone.add(item);
      }
      for (const item of without(itemsOf(after), itemsOf(before)).map(canonicalJson)) {
        if (!gone.delete(item)) added.add(item);
      }
    }
    for (const item of gone) removed.add(item);
  }
  const onOneSide = new Set([...without(ours, theirs), ...without(theirs, ours)]);
  return [...ours, ...without(theirs, ours)].filter((item) =>
    !(onOneSide.has(item) && removed.has(canonicalJson(item)))
  );
}
