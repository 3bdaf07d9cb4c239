// BM25F: a term's counts in the title and the body are added up before they saturate, and a document's score is the
// plain sum over the query's words.
import type { Catalog } from "../rules/catalog.ts";
import { type Entry, newestFirst } from "../model/entry.ts";
import { BestOf } from "../text_index/best_of.ts";
import { COUNT_MASK, DOCUMENT_SHIFT, IN_TITLE, type InvertedIndex } from "../text_index/inverted_index.ts";
import type { QueryWord } from "../text_index/query.ts";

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
  readonly #lengths: readonly number[];
  readonly #perWord: number;
  readonly #scores: Float32Array;

  constructor({ documents, index }: Catalog, query: readonly QueryWord[]) {
    this.#documents = documents;
    this.#lengths = index.lengths;
    this.#perWord = LENGTH_PENALTY * index.size / index.totalLength;
    this.#scores = new Float32Array(index.lengths.length);
    let bestForWord: Float32Array | undefined;
    for (const { variants, known } of query) {
      const hasRivals = variants.length > 1;
      if (hasRivals) bestForWord = bestForWord?.fill(0) ?? new Float32Array(index.lengths.length);
      // A guess must not outscore the word itself merely by being rarer.
      const leastCount = known ? variants[0]?.postings.length ?? 0 : 0;
      for (const { postings, weight } of variants) {
        const worth = weight * rarity(index, Math.max(postings.length, leastCount));
        this.#score(postings, worth, hasRivals ? bestForWord : undefined);
      }
    }
  }

  /** Most matches fall short on score alone, and their entries are never touched. */
  best(count: number, isWanted?: Filter): Hit[] {
    if (count === 0) return [];
    const scores = this.#scores;
    const best = new BestOf<Hit>(
      count,
      (left, right) => right.score - left.score || newestFirst(left.entry, right.entry),
    );
    let least = Number.MIN_VALUE;
    for (let document = -1; (document = nextReaching(scores, least, document + 1)) !== -1;) {
      const entry = this.#documents[document];
      if (!entry || (isWanted && !isWanted(entry))) continue;
      best.offer({ entry, document, score: scores[document] ?? 0 });
      least = best.toBeat?.score ?? least;
    }
    return best.sorted();
  }

  count(isWanted?: Filter): number {
    if (!isWanted) return countAboveZero(this.#scores);
    const scores = this.#scores;
    let count = 0;
    for (let document = 0; document < scores.length; document++) {
      const entry = scores[document] !== 0 && this.#documents[document];
      if (entry && isWanted(entry)) count++;
    }
    return count;
  }

  /** Adds one term's scores. With `bestForWord`, a document gains only what no other variant of the word gave it. */
  #score(postings: Uint32Array, worth: number, bestForWord: Float32Array | undefined): void {
    const scores = this.#scores;
    const lengths = this.#lengths;
    const perWord = this.#perWord;
    for (let at = 0; at < postings.length; at++) {
      const posting = postings[at] ?? 0;
      const document = posting >>> DOCUMENT_SHIFT;
      // Only the body's count is divided by the length. Scaling the rest instead saves a division.
      const scale = 1 - LENGTH_PENALTY + perWord * (lengths[document] ?? 0);
      const frequency = (posting & COUNT_MASK) + (posting & IN_TITLE) * (TITLE_WEIGHT / IN_TITLE) * scale;
      let gain = worth * frequency / (frequency + SATURATION * scale);
      if (bestForWord !== undefined) {
        const best = bestForWord[document] ?? 0;
        if (gain <= best) continue;
        bestForWord[document] = gain;
        gain -= best;
      }
      scores[document] = (scores[document] ?? 0) + gain;
    }
  }
}

function countAboveZero(scores: Float32Array): number {
  // Read as bits, they can be counted without a branch, which the processor would often guess wrong.
  const bits = new Int32Array(scores.buffer);
  let count = 0;
  for (let at = 0; at < bits.length; at++) count += (0 - (bits[at] ?? 0)) >>> 31;
  return count;
}

/** A loop this small is compiled to machine code within the first search. */
function nextReaching(scores: Float32Array, least: number, from: number): number {
  for (let document = from; document < scores.length; document++) if ((scores[document] ?? 0) >= least) return document;
  return -1;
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
