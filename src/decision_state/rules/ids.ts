import { compareText } from "../../shared/values.ts";
import { foldText } from "../text_index/words.ts";
import type { Entry, RecordType } from "../model/entry.ts";

const PREFIXES: Record<RecordType, string> = {
  decision: "dec",
  evidence: "ev",
  reflection: "ref",
  session: "ses",
  update: "upd",
  revision: "rev",
};

const MAX_SLUG_LENGTH = 32;
const MIN_SIMILARITY = 0.5;

/** A few words of `text` that are safe in a file name on every system. */
export function slugOf(text: string, maxLength: number = MAX_SLUG_LENGTH): string {
  const words = foldText(text.replace(/\[REDACTED:\w+\]/g, "")).toLowerCase().match(/[a-z0-9]+/g)?.join("-") ?? "";
  return words.length <= maxLength ? words : words.slice(0, maxLength + 1).replace(/-[^-]*$|.$/, "");
}

/** The random tail keeps two branches from ever choosing the same id. */
export function newId(type: RecordType, time: string, subject: string): string {
  const tail = Array.from(crypto.getRandomValues(new Uint32Array(6)), (number) => (number % 36).toString(36)).join("");
  return [PREFIXES[type], time.slice(0, 10).replaceAll("-", ""), slugOf(subject) || type, tail].join("-");
}

/** Whether an id has the shape of those that we make. One chosen by hand may be an ordinary word. */
export function isGeneratedId(id: string): boolean {
  return Object.values(PREFIXES).some((prefix) => id.startsWith(`${prefix}-`)) &&
    /-(\d{8}|adr)-.+-[a-z0-9]{6}$/.test(id);
}

/** The ids most like a mistyped, cut or half-remembered one. */
export function nearIds(typed: string, entries: readonly Entry[]): string[] {
  const wanted = typed.toLowerCase().slice(0, 100);
  const trigrams = Array.from({ length: wanted.length - 2 }, (_, at) => wanted.slice(at, at + 3));
  return entries
    .map(({ id }) => ({ id, similarity: trigrams.filter((trigram) => id.includes(trigram)).length / trigrams.length }))
    .filter(({ similarity }) => similarity >= MIN_SIMILARITY)
    .sort((left, right) => right.similarity - left.similarity || compareText(left.id, right.id))
    .slice(0, 3).map(({ id }) => id);
}
