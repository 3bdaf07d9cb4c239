// What counts as the same content.
import { LINE_FEED } from "../../shared/lines.ts";
import { decodeText, encodingOf, withLineFeeds } from "../../shared/storage/text_file.ts";

const CARRIAGE_RETURN = 0x0d;
/** Scripts that are written without spaces have no word borders. */
const WORD_CHARACTER = String.raw`[[\p{L}\p{M}\p{N}_]--[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Thai}]]`;
const STARTS_WITH_WORD = new RegExp(`^${WORD_CHARACTER}`, "v");
const ENDS_WITH_WORD = new RegExp(`${WORD_CHARACTER}$`, "v");
const TOKEN = new RegExp(String.raw`\[REDACTED:\w+\]|${WORD_CHARACTER}+|\S`, "gv");
/** A private key spans lines; any other secret is within one. */
const ANY_SECRET = String.raw`(?:-----BEGIN[^]{1,10000}?END[^\n]*-----|.{1,2000}?)`;

/** Text as git would check it out on Linux, so that a hash holds on every system. Binary files stay as they are. */
export function withPlainLineEnds(bytes: Uint8Array): Uint8Array | string {
  if (encodingOf(bytes) !== "utf-8") return withLineFeeds(decodeText(bytes));
  if (bytes.includes(0)) return bytes;
  const text = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? bytes.subarray(3) : bytes;
  if (!text.includes(CARRIAGE_RETURN)) return text;
  const plain = new Uint8Array(text.length);
  let length = 0;
  for (let at = 0; at < text.length; at++) {
    const byte = text[at] ?? 0;
    if (byte !== CARRIAGE_RETURN) plain[length++] = byte;
    else if (text[at + 1] !== LINE_FEED) plain[length++] = LINE_FEED;
  }
  return plain.subarray(0, length);
}

/**
 * Whether `text` holds every excerpt as whole words: `limit = 3` is in neither `limit = 30` nor `rate_limit = 3`.
 * White space, and the two ways of writing "é", make no difference. A redacted secret stands for any text.
 */
export function containsAll(text: string, excerpts: readonly string[]): boolean {
  return excerpts.every((excerpt) => patternFor(excerpt.trim()).test(text));
}

/** A token in each of its Unicode forms. A source may be 64 MiB, which is too much to normalize. */
function anyFormOf(token: string): string {
  const forms = new Set([token, token.normalize("NFC"), token.normalize("NFD")]);
  return `(?:${[...forms].map((form) => form.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|")})`;
}

function patternFor(excerpt: string): RegExp {
  const tokens = (excerpt.match(TOKEN) ?? []).map((token) =>
    token.startsWith("[REDACTED:") ? ANY_SECRET : anyFormOf(token)
  );
  const start = STARTS_WITH_WORD.test(excerpt) ? `(?<!${WORD_CHARACTER})` : "";
  const end = ENDS_WITH_WORD.test(excerpt) ? `(?!${WORD_CHARACTER}|(?<=\\d)\\.\\d)` : "";
  // Leaving out a secret at the start changes no answer, and spares trying it at every place in the text.
  const body = tokens.slice(tokens.findIndex((token) => token !== ANY_SECRET)).join("\\s*");
  return new RegExp(start + body + end, "v");
}
