import { isObject } from "../values.ts";

/** A prefix counts only at the start of a word, so `task-…` and `risk-…` hold no `sk-` key. */
function token(pattern: RegExp): RegExp {
  return new RegExp(`(?<![A-Za-z0-9])${pattern.source}`, "g");
}

/** In order: a narrower pattern comes before any wider one that would also match. */
const SECRETS: ReadonlyArray<[type: string, pattern: RegExp]> = [
  // The body stops at the next BEGIN, which keeps the search linear on text that never closes a block.
  ["pem", /-----BEGIN [A-Z0-9 ]+-----(?:(?!-----BEGIN )[^])*?-----END [A-Z0-9 ]+-----/g],
  ["jwt", token(/eyJ[\w-]{10,4096}\.[\w-]{10,}\.[\w-]{10,}/)],
  ["anthropic", token(/sk-ant-[\w-]{20,}/)],
  ["stripe", token(/sk_live_[A-Za-z0-9]{20,}/)],
  ["slack", token(/xox[baprs]-[A-Za-z0-9-]{10,}/)],
  ["github_pat", token(/ghp_[A-Za-z0-9]{36,}/)],
  ["gemini", token(/AIza[\w-]{35}/)],
  ["github_pat_fine_grained", token(/github_pat_\w{22,}/)],
  ["github_token", token(/gh[sour]_[A-Za-z0-9]{36,}/)],
  ["aws", token(/AKIA[A-Z0-9]{16}/)],
  ["sk", token(/sk-[\w-]{20,}/)],
  ["password", /(?<=:\/\/[^\s:/@]{0,256}:)(?!\[REDACTED:)[^\s/?#"']{1,512}(?=@)/g],
];

/** One pass rules out nearly every string. */
const ANY_SECRET = new RegExp(SECRETS.map(([, { source }]) => source).join("|"));

/** Every secret above holds, or follows, one of these. None has a character that JSON escapes. */
const TELLTALE = /-----BEGIN |eyJ|sk[-_]|xox|gh[psour]_|github_pat_|AIza|AKIA|:\/\//;

/** Replaces each secret with `[REDACTED:<type>]`, adding the types it met to `found`. */
export function redactText(text: string, found?: Set<string>): string {
  if (!ANY_SECRET.test(text)) return text;
  return SECRETS.reduce((result, [type, pattern]) =>
    result.replace(pattern, () => {
      found?.add(type);
      return `[REDACTED:${type}]`;
    }), text);
}

/** A copy of a JSON value with every string in it redacted, keys included. */
export function redact<T>(value: T, found?: Set<string>): T;
export function redact(value: unknown, found?: Set<string>): unknown {
  if (typeof value === "string") return redactText(value, found);
  if (Array.isArray(value)) return value.map((item) => redact(item, found));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [redactText(key, found), redact(item, found)]));
}

/** A JSON value as redacted text. Quicker than `redact` where there is nothing to hide. */
export function redactedJson(value: unknown): string {
  const json = JSON.stringify(value);
  return TELLTALE.test(json) ? JSON.stringify(redact(value)) : json;
}
