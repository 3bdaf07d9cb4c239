// Finds the values of secret-looking variables in text, also where a program encoded, wrapped or shortened them.
import { Buffer } from "node:buffer";
import { isAbsolute } from "node:path";
import { attempt } from "../try_fs.ts";
import { isPlaceholder, isWords } from "./secret_formats.ts";

const SECRET_NAME =
  /(?:TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIAL|MNEMONIC|(?:API|ACCESS|PRIVATE|SECRET|MASTER|SIGNING|ENCRYPTION|LICENSE)KEY|(?:^|_)(?:KEY|PASS|PW|PAT|AUTH|JWT|BEARER|DSN|SALT|PEPPER|WEBHOOK)|_PWD)S?\d*(?:_|$)/i;

/** Names that only point at a secret or describe it, such as `TOKEN_FILE`, and keys that are not secret. */
const HARMLESS_NAME =
  /(?<!WEBHOOK)_(?:FILE|PATH|DIR|SOCK|UR[LI]|ENDPOINT|HOST|DOMAIN|HELPER|COMMAND|NAME|USER(?:NAME)?|EMAIL|TYPE|MODE|METHOD|PROVIDER|STRATEGY|ALGORITHM|ISSUER|AUDIENCE|SCOPES?|REGION|TABLE)$|(?:PUBLIC|PUBLISHABLE|CACHE|PROJECT|CONFIG|PARTITION|SORT|ROUTING)_KEY/i;

/** The password in `postgres://app:PASSWORD@db` or in `Server=db;Password=PASSWORD;`. */
const CONNECTION_PASSWORD = /^[\w+.:-]+:\/\/[^:/@]*:([^/]+)@|[;?&](?:password|pwd)=([^;&]+)/i;

/** Shorter values, such as `development`, are too likely to be ordinary words as well. */
const MIN_LENGTH = 12;

/** What a program may put in the middle of a value: a colour code, or a line break with its indentation. */
// deno-lint-ignore no-control-regex
const INTERRUPTION = /\x1b\[[\d;]*[mK]|[\r\n][ \t]*/g;

const LONG_WORD = new RegExp(String.raw`[\w+/=-]{${MIN_LENGTH},}`, "g");

/** Each way to write a whole value, with the name of its variable. */
const spellings = new Map<string, string>();

/** Each random-looking stretch of `MIN_LENGTH` characters in a value. Test runners print long strings in part. */
const fragments = new Map<string, string>();

interface Span {
  start: number;
  end: number;
  name: string;
}

/** From now on, also hides the values of the secret-looking ones among `variables`, such as those of an env file. */
export function registerSecrets(variables: Record<string, string>): void {
  for (const [variable, value] of Object.entries(variables)) {
    const name = variable.replace(/\W/g, "_");
    for (const secret of secretsIn(variable, value.trim())) {
      for (const spelling of spellingsOf(secret)) spellings.set(spelling.replace(INTERRUPTION, ""), name);
      for (const [stretch] of stretchesOf(secret)) if (looksRandom(stretch)) fragments.set(stretch, name);
    }
  }
}

registerSecrets(Deno.env.toObject());

function secretsIn(variable: string, value: string): string[] {
  const name = variable.replace(/([a-z])([A-Z])/g, "$1_$2");
  const isSecret = SECRET_NAME.test(name) && !HARMLESS_NAME.test(name) && !isPath(value);
  // A program may print a long value line by line, or the password of a connection string alone.
  const lines = value.split("\n").map((line) => line.trim()).filter((line) => !line.startsWith("-----"));
  const password = value.match(CONNECTION_PASSWORD)?.slice(1).join("") ?? "";
  return [...isSecret ? [value, ...lines] : [], password, attempt(() => decodeURIComponent(password)) ?? ""]
    .filter((text) => text.length >= MIN_LENGTH && (/^[A-Z_]+$/.test(text) || !isPlaceholder(text)));
}

/** A base64 key can start with a slash too, but it has no dot and is not made of words. */
function isPath(value: string): boolean {
  const isRooted = isAbsolute(value) || /^(?:~|\.\.?)\//.test(value);
  if (!isRooted) return /\/.*\.(?:pem|key|json|p8|p12|pfx|txt)$/.test(value) && isWords(value);
  return value.includes(".") || !/[A-Z+=]/.test(value) || isWords(value);
}

/** As it is, as it reads inside JSON, a URL or XML, and in hexadecimal and base64. */
function spellingsOf(value: string): string[] {
  const bytes = Buffer.from(value);
  // Inside longer data, such as `user:password`, base64 depends on the offset, and its edges on the bytes around it.
  const base64 = [0, 1, 2].map((skip) => bytes.toString("base64", skip, bytes.length - (bytes.length - skip) % 3));
  return [
    value,
    JSON.stringify(value).slice(1, -1),
    encodeURIComponent(value.toWellFormed()),
    value.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll('"', "&quot;"),
    bytes.toString("hex"),
    bytes.toString("base64"),
    ...base64.flatMap((text) => [text, text.replaceAll("+", "-").replaceAll("/", "_")]),
  ];
}

/** Every stretch of `MIN_LENGTH` characters inside a word, with its offset. */
function* stretchesOf(text: string): Generator<[stretch: string, start: number]> {
  for (const { 0: word, index } of text.matchAll(LONG_WORD)) {
    for (let at = 0; at + MIN_LENGTH <= word.length; at++) yield [word.slice(at, at + MIN_LENGTH), index + at];
  }
}

/** Words, such as the `github_pat_1` that starts a token, seldom switch between small letters, capitals and digits. */
function looksRandom(stretch: string): boolean {
  return (stretch.match(/[a-z](?=[A-Z])|[a-zA-Z](?=\d)|\d(?=[a-zA-Z])/g)?.length ?? 0) >= 2;
}

/** Replaces each value that has been registered, or recognisable part of one, with what `hide` gives for its name. */
export function replaceSecretValues(text: string, hide: (name: string) => string): string {
  const spans = spellings.size > 0 ? spansIn(text.replace(INTERRUPTION, "")) : [];
  if (spans.length === 0) return text;

  const interruptions = text.matchAll(INTERRUPTION);
  let next = interruptions.next().value;
  let skipped = 0;
  /** Where the character at `offset` is once the interruptions are back. Offsets must not decrease. */
  function inText(offset: number): number {
    for (; next && next.index <= offset + skipped; next = interruptions.next().value) skipped += next[0].length;
    return offset + skipped;
  }

  let result = "";
  let copied = 0;
  for (const { start, end, name } of spans) {
    result += text.slice(copied, inText(start)) + hide(name);
    copied = inText(end - 1) + 1;
  }
  return result + text.slice(copied);
}

/** In order, with those that overlap joined. */
function spansIn(text: string): Span[] {
  const found: Span[] = [];
  for (const [spelling, name] of spellings) {
    for (let start = text.indexOf(spelling); start !== -1; start = text.indexOf(spelling, start + spelling.length)) {
      found.push({ start, end: start + spelling.length, name });
    }
  }
  for (const [stretch, start] of fragments.size > 0 ? stretchesOf(text) : []) {
    const name = fragments.get(stretch);
    if (name) found.push({ start, end: start + MIN_LENGTH, name });
  }
  const joined: Span[] = [];
  for (const span of found.sort((left, right) => left.start - right.start || right.end - left.end)) {
    const last = joined.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else joined.push(span);
  }
  return joined;
}
