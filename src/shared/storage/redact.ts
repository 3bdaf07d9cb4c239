// Replaces secrets in text that is about to be stored, shown or sent to a model.
import { isAbsolute } from "node:path";
import { isObject } from "../values.ts";
import { isPlaceholder, SECRET_FORMATS } from "./secret_formats.ts";

const SECRET_NAME =
  /(?:TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIAL|API_?KEY|(?:^|_)(?:PASS|PAT|AUTH|DSN|SALT|WEBHOOK)|_PWD|_KEY)S?(?:_|$)/i;

/** Names that only point at a secret, such as `TOKEN_FILE`, and keys that are not secret. */
const HARMLESS_NAME =
  /(?<!WEBHOOK)_(?:FILE|PATH|DIR|SOCK|UR[LI]|ENDPOINT|HOST|DOMAIN|HELPER|COMMAND|NAME|USER(?:NAME)?|TYPE|MODE|METHOD|PROVIDER)$|(?:PUBLIC|PUBLISHABLE|CACHE|PROJECT|CONFIG)_KEY/i;

/** Shorter values, such as `development`, are too likely to be ordinary words as well. */
const MIN_VALUE_LENGTH = 12;

/** No text that is shorter can hold a secret, which spares most keys and ids the search. */
const SHORTEST_SECRET = "db://u:…@h";

/** Each secret value with the name of its variable. The longest comes first, since one may contain another. */
let secretValues: [value: string, name: string][] = [];

/** From now on, also hides the values of the secret-looking ones among `variables`, such as those of an env file. */
export function registerSecrets(variables: Record<string, string>): void {
  const added = Object.entries(variables).flatMap(([name, value]) =>
    secretsIn(name, value.trim()).flatMap(spellings).map((text) => [text, name.replace(/\W/g, "_")] as const)
  );
  secretValues = [...new Map([...secretValues, ...added])].sort(([left], [right]) => right.length - left.length);
}

function secretsIn(name: string, value: string): string[] {
  const isSecret = SECRET_NAME.test(name) && !HARMLESS_NAME.test(name) && !isPath(value);
  // A program may print a long value line by line, or the password of a connection string alone.
  const candidates = isSecret ? [value, ...value.split(/\r?\n/).filter((line) => !line.startsWith("-----"))] : [];
  const password = value.match(/^[\w+.:-]+:\/\/[^:/@]*:([^/]+)@/)?.[1] ?? "";
  return [...candidates, password].filter((text) => text.length >= MIN_VALUE_LENGTH && !isReference(text));
}

/** A base64 key can start with a slash too, but has no dot and is not all lower case. */
function isPath(value: string): boolean {
  return (isAbsolute(value) || /^(?:~|\.\.?)\//.test(value)) && (value.includes(".") || !/[A-Z+=]/.test(value));
}

function isReference(value: string): boolean {
  return !/^[A-Z_]+$/.test(value) && isPlaceholder(value);
}

/** As it is, and as it reads inside JSON or a URL. */
function spellings(value: string): string[] {
  return [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value.toWellFormed())];
}

registerSecrets(Deno.env.toObject());

/** Replaces each secret with `[REDACTED:<type>]`, adding the types it met to `found`. Redact before cutting text short. */
export function redactText(text: string, found?: Set<string>): string {
  if (text.length < SHORTEST_SECRET.length) return text;
  const hide = (type: string): string => {
    found?.add(type);
    return `[REDACTED:${type}]`;
  };
  let result = text;
  for (const [value, name] of secretValues) result = result.replaceAll(value, () => hide(name));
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
