// Takes what is being forgotten out of the records that stay.
import { isObject, type JsonObject, objectsIn } from "../../shared/values.ts";
import { textOf, textsOf } from "../model/stored_values.ts";
import { isGeneratedId } from "./ids.ts";

export const FORGOTTEN = "[forgotten]";

const SINGLE_LINKS = ["session_id", "decision_id", "evidence_id", "undoes"];
const LIST_LINKS = ["supersedes", "superseded_by", "parents", "evidence_ids"];

/** The content of each record that is being forgotten, by id. */
export type Forgotten = ReadonlyMap<string, JsonObject>;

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

/** A copy with `change` applied to every text in it. Keys stay. */
export function mapTexts<Value>(value: Value, change: (text: string) => string): Value;
export function mapTexts(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapTexts(item, change)]));
}

/** Every text in a value. */
export function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return isObject(value) || Array.isArray(value) ? Object.values(value).flatMap(textsIn) : [];
}
