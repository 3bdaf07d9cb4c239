// Words alone often miss a task that describes a symptom, but an agent picks the right decision from a list of titles.
import { clip } from "../../shared/values.ts";
import { type Entry, newestFirst } from "../model/entry.ts";
import { checkImport } from "../reads/staleness.ts";
import { handlesIn } from "../rules/handles.ts";
import { isLive } from "../rules/links.ts";
import type { View } from "../store/view.ts";
import { bestOf } from "../text_index/best_of.ts";
import type { QueryWord } from "../text_index/query.ts";
import { rank } from "./ranking.ts";

const MAX_LISTED_TITLE_LENGTH = 100;
const SHORTEST_LINE = 15;

export interface Candidates {
  /** Each as `HANDLE: TITLE`, by id, nearest first. */
  lines: Map<string, string>;
  /** How many live decisions there are in all. */
  total: number;
}

/**
 * The live ones among `first`, then other live decisions by their score, or by date where they share no word. The list
 * ends once it is longer than `room` characters.
 */
export async function candidatesFor(
  view: View,
  query: readonly QueryWord[],
  first: Entry[],
  room: number,
): Promise<Candidates> {
  const { catalog } = view;
  const count = Math.ceil(room / SHORTEST_LINE);
  const live = new Set(catalog.ofType("decision").filter((entry) => isLive(catalog, entry)));
  const nearest = rank(catalog, query, count, (entry) => live.has(entry)).hits.map(({ entry }) => entry);
  const entries = [...first.filter((entry) => live.has(entry)), ...nearest, ...bestOf([...live], count, newestFirst)];
  const handleOf = handlesIn(catalog);
  const lines = new Map<string, string>();
  let left = room;
  for (const entry of new Set(entries)) {
    const mark = await checkImport(view, entry) ? " (stale)" : "";
    const line = `${handleOf(entry)}: ${clip(entry.title, MAX_LISTED_TITLE_LENGTH)}${mark}`;
    lines.set(entry.id, line);
    if ((left -= line.length) < 0) break;
  }
  return { lines, total: live.size };
}
