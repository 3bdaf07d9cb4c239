import type { InvertedIndex } from "./inverted_index.ts";
import { eachWord, isStopWord, isUnspaced, type WordKind } from "./words.ts";

/** One word of a query, with the terms that count as finding it. */
export interface QueryWord {
  word: string;
  kind: WordKind;
  /** Whether the store holds the word itself, in any inflection. */
  known: boolean;
  /** A document scores for the best one of these. */
  variants: Variant[];
}

export interface Variant {
  term: string;
  weight: number;
  postings: Uint32Array;
}

const KIND_WEIGHTS: Record<WordKind, number> = { whole: 1, part: 0.7, joined: 0.5 };
const TYPO_WEIGHT = 0.7;
const COMPLETION_WEIGHT = 0.4;
const MIN_GUESSED_LENGTH = 4;
const MAX_GUESSES = 4;

/** Any text is a query: there are no operators, so there are no syntax errors. */
export function parseQuery(text: string, index: InvertedIndex, { guess = true } = {}): QueryWord[] {
  const all: [string, WordKind][] = [];
  // The single characters of a longer word would match far too much.
  eachWord(text, (word, kind) => kind === "part" && isUnspaced(word) || all.push([word, kind]));
  const meaningful = all.filter(([word]) => !isStopWord(word));

  const words = new Map<string, QueryWord>();
  for (const [word, kind] of meaningful.length > 0 ? meaningful : all) {
    const term = index.vocabulary.termOf(word);
    if (words.has(term)) continue;
    const postings = index.postings(term);
    const known = postings.length > 0;
    const variants = known ? [{ term, weight: KIND_WEIGHTS[kind], postings }] : [];
    if (guess && kind !== "joined") variants.push(...guesses(word, term, known, index));
    words.set(term, { word, kind, known, variants });
  }
  return [...words.values()];
}

/** What else the writer may have meant: the word without its typo, or one that it is short for. */
function guesses(word: string, ownTerm: string, known: boolean, index: InvertedIndex): Variant[] {
  if (word.length < MIN_GUESSED_LENGTH || !/\p{L}{2}/u.test(word)) return [];
  const commonest = (terms: string[], weight: number): Variant[] =>
    [...new Set(terms)].filter((term) => term !== ownTerm).sort()
      .map((term) => ({ term, weight, postings: index.postings(term) }))
      .filter(({ postings }) => postings.length > 0)
      .sort((left, right) => right.postings.length - left.postings.length).slice(0, MAX_GUESSES);
  return [
    ...known ? [] : commonest(index.vocabulary.oneTypoFrom(word), TYPO_WEIGHT),
    ...commonest(index.vocabulary.completions(word), COMPLETION_WEIGHT),
  ];
}
