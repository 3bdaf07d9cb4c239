// Replaces secrets in text that is about to be stored, shown or sent to a model.
import { isObject } from "../values.ts";
import { SECRET_FORMATS } from "./secret_formats.ts";
import { replaceSecretValues } from "./secret_values.ts";

export { registerSecrets } from "./secret_values.ts";

/** No text that is shorter can hold a secret, which spares most keys and ids the search. */
const SHORTEST_SECRET = "db://u:…@h";

/** Replaces each secret with `[REDACTED:<type>]`, adding the types it met to `found`. Redact before cutting text short. */
export function redactText(text: string, found?: Set<string>): string {
  if (text.length < SHORTEST_SECRET.length) return text;
  const hide = (type: string): string => {
    found?.add(type);
    return `[REDACTED:${type}]`;
  };
  let result = replaceSecretValues(text, hide);
  for (const { type, pattern, isHarmless } of SECRET_FORMATS) {
    result = result.replace(pattern, (match) => isHarmless(match) ? match : hide(type));
  }
  return result;
}

/** A copy of a JSON value with every string in it redacted, keys included. */
export function redact<T>(value: T, found?: Set<string>): T;
export function redact(value: unknown, found?: Set<string>): unknown {
  if (typeof value === "string") return redactText(value, found);
  if (Array.isArray(value)) return value.map((item) => redact(item, found));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [redactText(key, found), redact(item, found)]));
}
