import { clip, oneLine } from "../../shared/values.ts";
import { statusOf } from "../rules/links.ts";
import { type RecordSummary, summarize } from "../reads/summary.ts";
import { type Entry, newestFirst, type RecordType, type Status } from "../model/entry.ts";
import { textOf } from "../model/stored_values.ts";
import { bodyOf } from "../rules/record_text.ts";
import type { View } from "../store/view.ts";
import { bestOf } from "../text_index/best_of.ts";
import { parseQuery, type QueryWord } from "../text_index/query.ts";
import { type Filter, rank } from "./ranking.ts";
import { snippetOf } from "../text_index/snippet.ts";

export const DEFAULT_LIMIT = 10;
const MAX_STATUS_LENGTH = 120;

export interface SearchRequest {
  /** Without one, the newest records come first. */
  query?: string;
  types?: RecordType[];
  /** All must match. */
  tags?: string[];
  /** Any may match. */
  status?: Status[];
  limit?: number;
  offset?: number;
}

export type SearchResult = RecordSummary & {
  snippet: string;
  /** An imported status that could not be read, as it was written. */
  status_text?: string;
};

export type SearchPage = { results: SearchResult[]; total: number };

export async function search(view: View, request: SearchRequest): Promise<SearchPage> {
  const { catalog } = view;
  const { query = "", limit = DEFAULT_LIMIT, offset = 0 } = request;
  const isWanted = filterFor(view, request);
  if (query.trim() === "") {
    const entries = catalog.all().filter(isWanted ?? (({ type }) => type !== "update" && type !== "revision"));
    const page = bestOf(entries, offset + limit, newestFirst).slice(offset);
    return { results: await resultsFor(view, page, []), total: entries.length };
  }
  const words = parseQuery(query, catalog.index);
  const { hits, total } = rank(catalog, words, offset + limit, isWanted);
  return { results: await resultsFor(view, hits.slice(offset).map(({ entry }) => entry), words), total };
}

/** None if the request narrows nothing. */
function filterFor({ catalog }: View, { types = [], tags = [], status = [] }: SearchRequest): Filter | undefined {
  if (types.length + tags.length + status.length === 0) return undefined;
  const wantedTags = tags.map((tag) => tag.trim().toLowerCase());
  return (entry) =>
    (types.length === 0 || types.includes(entry.type)) &&
    wantedTags.every((tag) => entry.tags?.some((own) => own.toLowerCase() === tag)) &&
    (status.length === 0 || status.some((wanted) => wanted === statusOf(catalog, entry)));
}

async function resultsFor(view: View, entries: readonly Entry[], query: readonly QueryWord[]): Promise<SearchResult[]> {
  const results: SearchResult[] = [];
  for (const entry of entries) results.push(await resultFor(view, entry, query));
  return results;
}

export async function resultFor(view: View, entry: Entry, query: readonly QueryWord[] = []): Promise<SearchResult> {
  const content = view.contentOf(entry);
  const text = (query.length === 0 && textOf(content.decision)) || bodyOf(content) || entry.title;
  const written = entry.status === "unknown" && textOf(content.status_text);
  return {
    ...await summarize(view, entry),
    ...written && { status_text: clip(oneLine(written), MAX_STATUS_LENGTH) },
    snippet: snippetOf(query, text, entry.title),
  };
}
