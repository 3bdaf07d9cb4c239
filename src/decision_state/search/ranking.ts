// BM25F: a term's counts in the title and the body are added up before they saturate, and a document's score is the
// plain sum over the query's words.
import type { Catalog } from "../store/catalog.ts";
import { type Entry, newestFirst } from "../store/entry.ts";
import { BestOf } from "./best_of.ts";
import { COUNT_MASK, DOCUMENT_SHIFT, IN_TITLE, type InvertedIndex } from "./inverted_index.ts";
import type { QueryWord } from "./query.ts";

const SATURATION = 2.5;
const LENGTH_PENALTY = 0.85;
const TITLE_WEIGHT = 3;

export interface Hit {
  entry: Entry;
  /** The entry's number in the index. */
  document: number;
  score: number;
}

function rarity(index: InvertedIndex, documentCount: number): number {
  return Math.log(1 + (index.size - documentCount + 0.5) / (documentCount + 0.5));
}

export type Filter = (entry: Entry) => boolean;

/** How well each record matches one query. */
export class Ranking {
  readonly #documents: Catalog["documents"];
  readonly #scores: Float64Array;

  constructor(catalog: Catalog, query: readonly QueryWord[]) {
    this.#documents = catalog.documents;
    this.#scores = scoreDocuments(catalog.index, query);
  }

  /** Most matches fall short on score alone, and their entries are never touched. */
  best(count: number, isWanted?: Filter): Hit[] {
    const scores = this.#scores;
    const best = new BestOf<Hit>(
      count,
      (left, right) => right.score - left.score || newestFirst(left.entry, right.entry),
    );
    let least = Number.MIN_VALUE;
    for (let document = 0; document < scores.length; document++) {
      const score = scores[document] ?? 0;
      const entry = score >= least && this.#documents[document];
      if (!entry || (isWanted && !isWanted(entry))) continue;
      best.offer({ entry, document, score });
      least = best.toBeat?.score ?? least;
    }
    return best.sorted();
  }

  count(isWanted?: Filter): number {
    const scores = this.#scores;
    let count = 0;
    for (let document = 0; document < scores.length; document++) {
      const entry = scores[document] !== 0 && this.#documents[document];
      if (entry && (!isWanted || isWanted(entry))) count++;
    }
    return count;
  }
}

function scoreDocuments(index: InvertedIndex, query: readonly QueryWord[]): Float64Array {
  const { lengths } = index;
  const perWord = LENGTH_PENALTY * index.size / index.totalLength;
  const scores = new Float64Array(lengths.length);
  const bestForWord = new Float64Array(lengths.length);
  for (const { variants, known } of query) {
    if (variants.length === 0) continue;
    bestForWord.fill(0);
    // A guess must not outscore the word itself merely by being rarer.
    const leastCount = known ? variants[0]?.postings.length ?? 0 : 0;
    for (const { postings, weight } of variants) {
      const worth = weight * rarity(index, Math.max(postings.length, leastCount));
      for (let at = 0; at < postings.length; at++) {
        const posting = postings[at] ?? 0;
        const document = posting >>> DOCUMENT_SHIFT;
        const inBody = (posting & COUNT_MASK) / (1 - LENGTH_PENALTY + perWord * (lengths[document] ?? 0));
        const frequency = posting & IN_TITLE ? inBody + TITLE_WEIGHT : inBody;
        const score = worth * frequency / (frequency + SATURATION);
        const gain = score - (bestForWord[document] ?? 0);
        if (gain <= 0) continue;
        bestForWord[document] = score;
        scores[document] = (scores[document] ?? 0) + gain;
      }
    }
  }
  return scores;
}

/** One document's posting among a term's, if it has one. */
export function postingOf(postings: Uint32Array, document: number): number | undefined {
  for (let low = 0, high = postings.length; low < high;) {
    const middle = (low + high) >>> 1;
    const posting = postings[middle] ?? 0;
    if (posting >>> DOCUMENT_SHIFT === document) return posting;
    if (posting >>> DOCUMENT_SHIFT < document) low = middle + 1;
    else high = middle;
  }
  return undefined;
}
