// BM25F: a term's counts in the title and the body are added up before they saturate, and a document's score is the
// plain sum over the query's words.
import type { Catalog } from "../rules/catalog.ts";
import { type Entry, newestFirst } from "../model/entry.ts";
import { bestOf } from "../text_index/best_of.ts";
import { COUNT_MASK, DOCUMENT_SHIFT, IN_TITLE, type InvertedIndex } from "../text_index/inverted_index.ts";
import type { QueryWord } from "../text_index/query.ts";

/** BM25's k1 and b. */
const SATURATION = 2.5;
const LENGTH_PENALTY = 0.85;
const TITLE_WEIGHT = 3;

export interface Hit {
  entry: Entry;
  /** The entry's number in the index. */
  document: number;
  score: number;
}

export type Filter = (entry: Entry) => boolean;

/** The best `count` of the wanted records that match a query, and how many match in all. */
export function rank(
  { documents, index }: Catalog,
  query: readonly QueryWord[],
  count: number,
  isWanted?: Filter,
): { hits: Hit[]; total: number } {
  const scores = scoreDocuments(index, query);
  const matches: Hit[] = [];
  for (let document = 0; document < scores.length; document++) {
    const score = scores[document] ?? 0;
    const entry = score > 0 && documents[document];
    if (entry && (!isWanted || isWanted(entry))) matches.push({ entry, document, score });
  }
  return { hits: bestOf(matches, count, byScore), total: matches.length };
}

function byScore(left: Hit, right: Hit): number {
  return right.score - left.score || newestFirst(left.entry, right.entry);
}

/** Each document's score, by its number. Of a word's variants, only the best counts. */
function scoreDocuments(index: InvertedIndex, query: readonly QueryWord[]): Float32Array {
  const { lengths } = index;
  const penaltyPerWord = LENGTH_PENALTY * index.size / index.totalLength;
  const scores = new Float32Array(lengths.length);
  const wordScores = new Float32Array(lengths.length);
  for (const { variants, known } of query) {
    wordScores.fill(0);
    // A guess must not outscore the word itself merely by being rarer.
    const leastCount = known ? variants[0]?.postings.length ?? 0 : 0;
    for (const { postings, weight } of variants) {
      const documentCount = Math.max(postings.length, leastCount);
      const idf = Math.log(1 + (index.size - documentCount + 0.5) / (documentCount + 0.5));
      for (let at = 0; at < postings.length; at++) {
        const posting = postings[at] ?? 0;
        const document = posting >>> DOCUMENT_SHIFT;
        const lengthNorm = 1 - LENGTH_PENALTY + penaltyPerWord * (lengths[document] ?? 0);
        // The body's length must not weaken a word in the title.
        const frequency = (posting & COUNT_MASK) + (posting & IN_TITLE ? TITLE_WEIGHT * lengthNorm : 0);
        const score = weight * idf * frequency / (frequency + SATURATION * lengthNorm);
        const before = wordScores[document] ?? 0;
        if (score <= before) continue;
        wordScores[document] = score;
        scores[document] = (scores[document] ?? 0) + score - before;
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
