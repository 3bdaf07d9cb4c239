// What counts as the same content. A source may be 64 MiB, so nothing here holds many copies of one.
import { LINE_FEED } from "../../shared/lines.ts";
import { redactText } from "../../shared/storage/redact.ts";
import { decodeText, encodingOf, withLineFeeds } from "../../shared/storage/text_file.ts";

const CARRIAGE_RETURN = 0x0d;
const PIECE_LENGTH = 1 << 16;
/** No character is composed of more than this many. */
const MAX_DECOMPOSITION = 4;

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

/** White space, and the two ways of writing "é", make no difference. */
export function containsAll(text: string, excerpts: readonly string[]): boolean {
  const missing = missingFrom(text, excerpts.map((excerpt) => withoutSpace(excerpt).normalize()));
  if (missing.length === 0) return true;
  // An excerpt is stored with its secrets redacted, so it can only be found in text that is redacted too.
  return missing.every((excerpt) => excerpt.includes("[REDACTED:")) &&
    missingFrom(redactText(text), missing).length === 0;
}

function missingFrom(text: string, excerpts: readonly string[]): readonly string[] {
  const overlap = MAX_DECOMPOSITION * Math.max(0, ...excerpts.map(({ length }) => length));
  let missing = excerpts.filter(Boolean);
  let window = "";
  for (let at = 0; at < text.length && missing.length > 0; at += PIECE_LENGTH) {
    window = window.slice(-overlap) + withoutSpace(text.slice(at, at + PIECE_LENGTH));
    const normalized = window.normalize();
    missing = missing.filter((excerpt) => !normalized.includes(excerpt));
  }
  return missing;
}

function withoutSpace(text: string): string {
  return text.replace(/\s+/g, "");
}
