import { clip, oneLine } from "../../shared/values.ts";
import type { QueryWord } from "./query.ts";
import { foldText } from "./words.ts";

const SNIPPET_LENGTH = 200;
const LEAD_LENGTH = 50;
const MAX_WORDS = 12;
const MAX_PLACES = 40;

/** The stretch of a record that best shows why it matched. */
export function snippetOf(query: readonly QueryWord[], text: string, title: string): string {
  const variants = query.flatMap(({ variants: [first] }) => first ?? [])
    .sort((left, right) => left.postings.length - right.postings.length).slice(0, MAX_WORDS);
  // A stem is the start of its words, but for a last letter that the stemmer may have changed.
  const starts = variants.map(({ term }) => term.replace(/:.*/, "")).filter(Boolean)
    .map((term) => term.length > 3 ? term.replace(/[ie]$/, "") : term);
  const at = starts.length > 0 ? bestPlace(text, starts) : 0;
  if (at !== undefined) return cutAround(text, at);
  return cutAround(bestPlace(title, starts) === undefined ? text : `${title}: ${text}`, 0);
}

/** Where the most of `starts` stand close together. Earlier ones are rarer, and count for more. */
function bestPlace(text: string, starts: readonly string[]): number | undefined {
  const folded = sameLengthFold(text);
  const places: { at: number; word: number }[] = [];
  starts.forEach((start, word) => {
    let at = folded.indexOf(start);
    for (let seen = 0; at !== -1 && seen < MAX_PLACES; seen++, at = folded.indexOf(start, at + start.length)) {
      // Within a word, only a capital starts a new part.
      if (!isLetter(folded, at - 1) || text[at] !== folded[at]) places.push({ at, word });
    }
  });
  places.sort((left, right) => left.at - right.at);
  let best: { at?: number; worth: number } = { worth: 0 };
  places.forEach(({ at }, first) => {
    let seen = 0;
    let worth = 0;
    for (let next = first, place; (place = places[next]) && place.at < at + SNIPPET_LENGTH - LEAD_LENGTH - 10; next++) {
      if (!(seen & 1 << place.word)) worth += 1 / (2 + place.word);
      seen |= 1 << place.word;
    }
    if (worth > best.worth) best = { at, worth };
  });
  return best.at;
}

function isLetter(text: string, at: number): boolean {
  const code = text.charCodeAt(at);
  return code >= 0x61 && code <= 0x7a;
}

/** Lower case without accents, with every character where it was. */
function sameLengthFold(text: string): string {
  return text.replace(/[\u00c0-\u04ff]/g, (letter) => foldText(letter).charAt(0) || letter).toLowerCase();
}

function cutAround(text: string, at: number): string {
  if (at <= LEAD_LENGTH || text.length <= SNIPPET_LENGTH) {
    return clip(oneLine(text.slice(0, 4 * SNIPPET_LENGTH)), SNIPPET_LENGTH);
  }
  const lead = text.slice(at - LEAD_LENGTH, at).replace(/^\S*\s|^[\udc00-\udfff]/, "");
  return clip(`…${oneLine(lead + text.slice(at, at + 4 * SNIPPET_LENGTH))}`, SNIPPET_LENGTH);
}
