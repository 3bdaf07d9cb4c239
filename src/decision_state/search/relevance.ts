// Ranking always finds something. These rules say when a record is really about the same thing as a text.
import { isLive } from "../records/standing.ts";
import type { Catalog } from "../store/catalog.ts";
import type { Entry } from "../store/entry.ts";
import { IN_TITLE } from "./inverted_index.ts";
import { parseQuery, type QueryWord } from "./query.ts";
import { type Hit, postingOf, rank } from "./ranking.ts";

const MAX_MATCHES = 10;
const MAX_RELATED = 3;
const RELATED_WORDS = 8;

function overlap(query: readonly QueryWord[], { document }: Hit): { words: number; inTitle: number } {
  const found = query.flatMap(({ known, kind, variants: [own] }) =>
    known && kind !== "joined" && own ? postingOf(own.postings, document) ?? [] : []
  );
  return { words: found.length, inTitle: found.filter((posting) => posting & IN_TITLE).length };
}

/** The records that bear on a task, best first. None if the task is on a subject that the store does not know. */
export function recordsForTask(catalog: Catalog, query: readonly QueryWord[]): Entry[] {
  const { hits } = rank(catalog, query, MAX_MATCHES, ({ type }) => type !== "session");
  return hits.filter((hit) => overlap(query, hit).words >= Math.min(2, query.length)).map(({ entry }) => entry);
}

/** Live decisions on the same subject as a new one. Only its rarest words are used, which keeps a write cheap. */
export function relatedDecisions(catalog: Catalog, title: string, text: string, except: readonly string[]): Entry[] {
  const rarest = (words: string): QueryWord[] =>
    parseQuery(words, catalog.index, { guess: false }).filter(({ known }) => known)
      .sort((left, right) => (left.variants[0]?.postings.length ?? 0) - (right.variants[0]?.postings.length ?? 0))
      .slice(0, RELATED_WORDS);
  const [titleWords, allWords] = [rarest(title), rarest(`${title}\n${text}`)];
  const query = [...titleWords, ...allWords.filter(({ word }) => !titleWords.some((known) => known.word === word))];
  const { hits } = rank(catalog, query, MAX_MATCHES + except.length, ({ type }) => type === "decision");
  return hits.filter((hit) => overlap(titleWords, hit).inTitle >= 1 || overlap(query, hit).words >= 3)
    .map(({ entry }) => entry).filter((entry) => isLive(catalog, entry) && !except.includes(entry.id))
    .slice(0, MAX_RELATED);
}
