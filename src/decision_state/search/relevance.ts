// Ranking always finds something. These rules say when a record is really about the same thing as a text.
import { isLive } from "../rules/links.ts";
import type { Catalog } from "../rules/catalog.ts";
import type { Entry } from "../model/entry.ts";
import { COUNT_MASK, IN_TITLE, type InvertedIndex } from "../text_index/inverted_index.ts";
import { parseQuery, type QueryWord } from "../text_index/query.ts";
import { type Hit, postingOf, rank } from "./ranking.ts";
import { isUnspaced, termOf } from "../text_index/words.ts";

const MAX_MATCHES = 10;
const TOP_HITS = 5;
const LEAST_SHARE_OF_BEST_SCORE = 0.3;
/** In a record of more words than this, one mention means less. */
const SHORT_RECORD = 100;
const MENTIONS_IN_A_TITLE = 2;
/** A store with this many terms holds about half of the words that a task on its own subject would use. */
const HALF_COVERAGE_TERMS = 1_300;

/** What a match for a prompt needs. A support of 2 takes more than one word, however often a record repeats it. */
const CONFIDENT = { count: 3, shareOfBestScore: 0.6, support: 2, specificSupport: 1 };
/** Words in which an agent is steered on any project. "Run the tests and commit" is about no decision. */
const ROUTINE_TERMS = new Set(
  ("branch build code comment commit continue diff error explain fail file function line lint merge open pull push " +
    "read refactor rename request revert review run summary test unit variable").split(" ").map(termOf),
);

const MAX_RELATED = 3;
const RELATED_WORDS = 8;

/**
 * The records that bear on a task, best first, or none if it is on another subject. A record needs more shared words for
 * each word of the task that the store has never seen. Those count for little in a small store, which lacks most words.
 */
export function recordsForTask(catalog: Catalog, query: readonly QueryWord[]): Entry[] {
  const { hits, needed } = hitsWithSupport(catalog, query);
  if (!hits.slice(0, TOP_HITS).some(({ support }) => support >= needed)) return [];
  const leastScore = (hits[0]?.score ?? 0) * LEAST_SHARE_OF_BEST_SCORE;
  return hits.filter(({ score, support }) => score >= leastScore && support > 0).map(({ entry }) => entry);
}

/** The few records that are worth an agent's attention unasked: each must have enough support by itself. */
export function confidentRecords(catalog: Catalog, query: readonly QueryWord[]): Entry[] {
  const { hits, needed } = hitsWithSupport(catalog, query);
  const leastScore = (hits[0]?.score ?? 0) * CONFIDENT.shareOfBestScore;
  const specific = query.filter(({ significant, word }) => significant && !ROUTINE_TERMS.has(termOf(word)));
  return hits.slice(0, CONFIDENT.count)
    .filter((hit) => support(catalog.index, specific, hit) >= CONFIDENT.specificSupport)
    .filter(({ score, support }) => score >= leastScore && support >= Math.max(needed, CONFIDENT.support))
    .map(({ entry }) => entry);
}

/** The best hits with their support, and how much support shows that the task is on the store's subject. */
function hitsWithSupport(
  catalog: Catalog,
  query: readonly QueryWord[],
): { hits: (Hit & { support: number })[]; needed: number } {
  const { index } = catalog;
  const significant = query.filter((word) => word.significant);
  const hits = rank(catalog, query, MAX_MATCHES, ({ type }) => type !== "session").hits
    .map((hit) => ({ ...hit, support: support(index, significant, hit) }));

  // Most pairs of characters in unspaced text straddle two words, and are new for that reason alone.
  const unknownWords = significant.reduce((sum, { known, word }) => sum + (known ? 0 : isUnspaced(word) ? 0.25 : 1), 0);
  const coverage = index.termCount ** 2 / (index.termCount ** 2 + HALF_COVERAGE_TERMS ** 2);
  return { hits, needed: significant.length > 1 ? 1 + unknownWords * coverage : 0 };
}

/** How many of the words a record shares: one for a single mention, up to two for many, and half that for a guess. */
function support(index: InvertedIndex, words: readonly QueryWord[], { document }: Hit): number {
  const dilution = Math.max(1, (1 + (index.lengths[document] ?? 0) / SHORT_RECORD) / 2);
  return words.reduce((sum, { variants }) => {
    const postings = variants.map((variant) => postingOf(variant.postings, document));
    const at = postings.findIndex((posting) => posting !== undefined);
    const posting = postings[at] ?? 0;
    const mentions = (posting & COUNT_MASK) / dilution + (posting & IN_TITLE ? MENTIONS_IN_A_TITLE : 0);
    return sum + (variants[at]?.isGuess ? 1 : 2) * mentions / (mentions + 1);
  }, 0);
}

/** Live decisions on the same subject as a new one. Only its rarest words are used, which keeps a write cheap. */
export function relatedDecisions(catalog: Catalog, title: string, text: string, except: readonly string[]): Entry[] {
  const significantIn = (words: string): QueryWord[] =>
    parseQuery(words, catalog.index, { guess: false }).filter(({ significant }) => significant);
  const documentCount = ({ variants: [own] }: QueryWord): number => own?.postings.length ?? 0;
  const rarest = (words: QueryWord[]): QueryWord[] =>
    words.filter(({ known }) => known).sort((left, right) => documentCount(left) - documentCount(right))
      .slice(0, RELATED_WORDS);
  const inTitle = significantIn(title);
  const inText = significantIn(text).filter(({ word }) => !inTitle.some((other) => other.word === word));
  const query = [...rarest(inTitle), ...rarest(inText)];
  const hasShortTitle = inTitle.filter(({ kind }) => kind === "whole").length <= 3;

  const isSameSubject = ({ document }: Hit): boolean => {
    const shared = (words: QueryWord[]): number[] =>
      words.flatMap(({ variants: [own] }) => (own && postingOf(own.postings, document)) ?? []);
    const inBothTitles = shared(inTitle).filter((posting) => posting & IN_TITLE).length;
    const inAll = shared(query).length;
    return inAll >= 3 || (inBothTitles > 0 && (inAll >= 2 || hasShortTitle));
  };
  const isCandidate = (entry: Entry): boolean => isLive(catalog, entry) && !except.includes(entry.id);
  const { hits } = rank(catalog, query, MAX_MATCHES, isCandidate);
  return hits.filter(isSameSubject).slice(0, MAX_RELATED).map(({ entry }) => entry);
}
