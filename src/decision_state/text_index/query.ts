import { compareText } from "../../shared/values.ts";
import type { InvertedIndex } from "./inverted_index.ts";
import { LANGUAGES, languagesOf, spelledWords, stemTerms } from "./languages.ts";
import { eachWord, foldText, isStopWord, isUnspaced, isVague, type WordKind } from "./words.ts";

/** One word of a query, with the terms that count as finding it. */
export interface QueryWord {
  word: string;
  /** Whether it says what the query is about, as opposed to being a vague word or a by-product of splitting. */
  significant: boolean;
  kind: WordKind;
  /** Whether the store holds the word itself, in any inflection. If so, those variants come first. */
  known: boolean;
  /** A document scores for the best one of these. */
  variants: Variant[];
}

export interface Variant {
  term: string;
  weight: number;
  postings: Uint32Array;
  isGuess: boolean;
}

const KIND_WEIGHTS: Record<WordKind, number> = { whole: 1, part: 0.5, joined: 0.35 };
const VAGUE_WEIGHT = 0.5;
const TYPO_WEIGHT = 0.7;
const PREFIX_WEIGHT = 0.4;
const MIN_GUESSED_LENGTH = 4;
const MAX_GUESSES = 4;

/** Any text is a query: there are no operators, so there are no syntax errors. */
export function parseQuery(text: string, index: InvertedIndex, { guess = true } = {}): QueryWord[] {
  const words = new Map<string, QueryWord>();
  const { stemsOf, isForeignStopWord } = otherLanguages(text, index);
  for (const [word, kind] of wordsToLookFor(text)) {
    const term = index.vocabulary.termOf(word);
    const vague = isVague(term) || isForeignStopWord(word);
    const weight = KIND_WEIGHTS[kind] * (vague ? VAGUE_WEIGHT : 1);
    const variants = [term, ...stemsOf(word)]
      .map((term): Variant => ({ term, weight, postings: index.postings(term), isGuess: false }))
      .filter(({ postings }) => postings.length > 0)
      .sort((left, right) => right.postings.length - left.postings.length);
    const known = variants.length > 0;
    if (words.get(term)?.significant || (kind === "joined" && (!known || words.has(term)))) continue;
    if (guess && kind !== "joined" && !vague) variants.push(...guesses(word, term, known, weight, index));
    words.set(term, { word, kind, significant: kind !== "joined" && !vague, known, variants });
  }
  return [...words.values()];
}

/** What the query's words are in the store's other languages. A query is often too short to tell its own language. */
function otherLanguages(
  text: string,
  index: InvertedIndex,
): { stemsOf(word: string): string[]; isForeignStopWord(word: string): boolean } {
  const held = LANGUAGES.filter(({ mark }) => index.postings(mark).length > 0);
  const spelled = spelledWords(text);
  const spellings = new Map(spelled.map((word) => [foldText(word), word]));
  const own = languagesOf(spelled, held);
  const spelling = (word: string): string => spellings.get(word) ?? word;
  return {
    stemsOf: (word) => stemTerms(spelling(word), held),
    isForeignStopWord: (word) => own.some(({ stopWords }) => stopWords.includes(spelling(word))),
  };
}

function wordsToLookFor(text: string): [string, WordKind][] {
  const all: [string, WordKind][] = [];
  // The single characters of a longer word would match far too much.
  eachWord(text, (word, kind) => (kind === "part" && isUnspaced(word)) || all.push([word, kind]));
  const meaningful = all.filter(([word]) => !isStopWord(word));
  return meaningful.length > 0 ? meaningful : all;
}

/** What else the writer may have meant: the word without its typo, or a longer or shorter form of it. */
function guesses(word: string, ownTerm: string, known: boolean, weight: number, index: InvertedIndex): Variant[] {
  if (word.length < MIN_GUESSED_LENGTH || !/\p{L}{2}/u.test(word)) return [];
  const commonest = (terms: string[], share: number): Variant[] =>
    [...new Set(terms)].filter((term) => term !== ownTerm)
      .map((term) => ({ term, weight: weight * share, postings: index.postings(term), isGuess: true }))
      .filter(({ postings }) => postings.length > 0)
      .sort((left, right) => right.postings.length - left.postings.length || compareText(left.term, right.term))
      .slice(0, MAX_GUESSES);
  const { vocabulary } = index;
  // The store may hold the word that was meant only in the other number.
  const forms = known
    ? []
    : [word, word.length > MIN_GUESSED_LENGTH && word.endsWith("s") ? word.slice(0, -1) : `${word}s`];
  const corrections = forms.map((form) => vocabulary.oneTypoFrom(form)).find((terms) => terms.length > 0);
  return [
    ...commonest(corrections ?? [], TYPO_WEIGHT),
    ...commonest(vocabulary.prefixMatches(word), PREFIX_WEIGHT),
  ];
}
