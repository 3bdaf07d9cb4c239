// Takes what is being forgotten out of the records that stay.
import { asObject, isObject, type JsonObject, objectsIn } from "../../shared/values.ts";
import { pointerTo, stepsOf, valueAt, withValueAt } from "../model/json_values.ts";
import { textOf, textsOf } from "../model/stored_values.ts";
import { isGeneratedId } from "./ids.ts";

export const FORGOTTEN = "[forgotten]";

const SINGLE_LINKS = ["session_id", "decision_id", "evidence_id", "undoes"];
const LIST_LINKS = ["supersedes", "superseded_by", "parents", "evidence_ids"];

/** The content of each record that is being forgotten, by id. */
export type Forgotten = ReadonlyMap<string, JsonObject>;

type Scalar = string | number;

/** A text or number that an update added or removed, with the path of that change. */
export type StateValue = { path: string; value: Scalar };

/** A record without its links to forgotten ones. A chain closes over the gap: if C follows B follows A, C follows A. */
export function withoutLinks(record: JsonObject, forgotten: Forgotten): JsonObject {
  const next = { ...record };
  for (const key of SINGLE_LINKS) if (forgotten.has(textOf(record[key]) ?? "")) delete next[key];
  for (const key of LIST_LINKS) {
    const ids = new Set(textsOf(record[key]));
    if (![...ids].some((id) => forgotten.has(id))) continue;
    for (const id of ids) for (const further of textsOf(forgotten.get(id)?.[key])) ids.add(further);
    next[key] = [...ids].filter((id) => !forgotten.has(id));
  }
  if (Array.isArray(record.confirmed_evidence)) {
    next.confirmed_evidence = objectsIn(record.confirmed_evidence).filter((one) =>
      !forgotten.has(String(one.evidence_id))
    );
  }
  return next;
}

/** Text without the forgotten ids. One that was chosen by hand may be an ordinary word, and stays. */
export function withoutIds(text: string, forgotten: Forgotten): string {
  return [...forgotten.keys()].filter(isGeneratedId).reduce((rest, id) => rest.replaceAll(id, FORGOTTEN), text);
}

/**
 * A stored change to the state without these values. A text goes wherever it stands. A number goes only at, above or below
 * its own path, since elsewhere it means something else.
 */
export function withoutValues(change: JsonObject, values: readonly StateValue[]): JsonObject {
  const own = `${change.path}/`;
  const isNear = (path: string): boolean => own.startsWith(`${path}/`) || path.startsWith(own);
  const unwanted = new Set(
    values.flatMap(({ path, value }) => typeof value === "string" || isNear(path) ? [value] : []),
  );
  const erase = (value: unknown): unknown => mapScalars(value, (one) => unwanted.has(one) ? FORGOTTEN : one);
  const next = { ...change };
  for (const key of ["before", "after"]) if (key in change) next[key] = erase(change[key]);
  for (const key of ["removed", "added"]) {
    if (key in change) next[key] = objectsIn(change[key]).map(({ at, item }) => ({ at, item: erase(item) }));
  }
  return next;
}

/** The JSON Pointers to a value that stands at `path` and to every key inside it. Lists are not entered. */
export function pointersIn(value: unknown, path: string): string[] {
  if (value === undefined) return [];
  return [path, ...Object.entries(asObject(value)).flatMap(([key, item]) => pointersIn(item, path + pointerTo([key])))];
}

/** A pointer that ends where it reaches a forgotten key, without that key's name. `keys` lists outer keys first. */
export function pathWithoutKeys(path: string, keys: readonly string[]): string {
  const key = keys.find((key) => `${path}/`.startsWith(`${key}/`));
  return key === undefined ? path : pointerTo([...stepsOf(key).slice(0, -1), FORGOTTEN]);
}

/** A stored change to the state without the keys at these pointers, and without all that they held. */
export function withoutKeys(change: JsonObject, keys: readonly string[]): JsonObject {
  const path = String(change.path);
  if (pathWithoutKeys(path, keys) !== path) return { path: pathWithoutKeys(path, keys), before: FORGOTTEN };
  const next = { ...change };
  for (const inside of keys.filter((key) => key.startsWith(`${path}/`)).map((key) => stepsOf(key.slice(path.length)))) {
    for (const side of ["before", "after"]) {
      const value = next[side];
      if (isObject(value) && valueAt(value, inside) !== undefined) next[side] = withValueAt(value, inside, undefined);
    }
  }
  return next;
}

/** A copy with `change` applied to every text in it. Keys stay. */
export function mapTexts(record: JsonObject, change: (text: string) => string): JsonObject {
  return asObject(mapScalars(record, (value) => typeof value === "string" ? change(value) : value));
}

function mapScalars(value: unknown, change: (value: Scalar) => Scalar): unknown {
  if (typeof value === "string" || typeof value === "number") return change(value);
  if (Array.isArray(value)) return value.map((item) => mapScalars(item, change));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapScalars(item, change)]));
}

/** Every text and number in a value. */
export function scalarsIn(value: unknown): Scalar[] {
  if (typeof value === "string" || typeof value === "number") return [value];
  return isObject(value) || Array.isArray(value) ? Object.values(value).flatMap(scalarsIn) : [];
}
