// JSON values as data: `undefined` means absent, and `__proto__` is a key like any other.
import { sha256 } from "../../shared/storage/hash.ts";
import { asObject, canonicalJson, isObject, type JsonObject, ownValue } from "../../shared/values.ts";

export async function contentHash(value: unknown): Promise<string> {
  return (await sha256(canonicalJson(value))).slice(0, 16);
}

/** The items of `list` that `other` lacks. */
export function without<Item>(list: readonly Item[], other: readonly unknown[]): Item[] {
  const present = new Set(other.map(canonicalJson));
  return list.filter((item) => !present.has(canonicalJson(item)));
}

/** The steps of a JSON Pointer (RFC 6901). A bare name counts as that one key. */
export function stepsOf(pointer: string): string[] {
  if (!pointer.startsWith("/")) return pointer === "" ? [] : [pointer];
  return pointer.slice(1).split("/").map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
}

export function pointerTo(steps: readonly string[]): string {
  return steps.map((step) => `/${step.replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
}

export function valueAt(value: unknown, steps: readonly string[]): unknown {
  return steps.reduce((current, step) => {
    if (Array.isArray(current)) return /^(0|[1-9]\d*)$/.test(step) ? current[Number(step)] : undefined;
    return isObject(current) ? ownValue(current, step) : undefined;
  }, value);
}

/** A copy of `object` with the value at `steps` set, or removed if it is `undefined`. Keys keep their order. */
export function withValueAt(object: JsonObject, [key = "", ...rest]: readonly string[], value: unknown): JsonObject {
  const entries = new Map(Object.entries(object));
  const inner = entries.get(key);
  const next = rest.length === 0 ? value : withValueAt(asObject(inner), rest, value);
  if (next === undefined) entries.delete(key);
  else entries.set(key, next);
  return Object.fromEntries(entries);
}

/** JSON Merge Patch (RFC 7386). */
export function mergePatch(target: unknown, patch: JsonObject): JsonObject {
  const entries = new Map(isObject(target) ? Object.entries(target) : []);
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) entries.delete(key);
    else entries.set(key, isObject(value) ? mergePatch(entries.get(key), value) : value);
  }
  return Object.fromEntries(entries);
}

export function keysOfBoth(left: JsonObject, right: JsonObject): string[] {
  return [...new Set([...Object.keys(left), ...Object.keys(right)])];
}
