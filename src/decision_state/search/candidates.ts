// Words alone often miss a task that describes a symptom, but an agent picks the right decision from a list of titles.
import { clip } from "../../shared/values.ts";
import { type Entry, newestFirst } from "../model/entry.ts";
import type { Catalog } from "../rules/catalog.ts";
import { handlesIn } from "../rules/handles.ts";
import { isLive } from "../rules/links.ts";
import { bestOf } from "../text_index/best_of.ts";
import type { QueryWord } from "../text_index/query.ts";
import { Ranking } from "./ranking.ts";

const MAX_TITLE_LENGTH = 100;

export interface Candidates {
  /** Each as `HANDLE: TITLE`, nearest first. */
  lines: Map<Entry, string>;
  /** How many live decisions there are in all. */
  total: number;
}

/** The live ones among `first`, then `count` live decisions by their score, or by date where they share no word. */
export function candidatesFor(
  catalog: Catalog,
  query: readonly QueryWord[],
  first: Entry[],
  count: number,
): Candidates {
  const live = new Set(catalog.ofType("decision").filter((entry) => isLive(catalog, entry)));
  const nearest = new Ranking(catalog, query).best(count, (entry) => live.has(entry)).map(({ entry }) => entry);
  const entries = [...first.filter((entry) => live.has(entry)), ...nearest, ...bestOf([...live], count, newestFirst)];
  const handleOf = handlesIn(catalog);
  return {
    lines: new Map(entries.map((entry) => [entry, `${handleOf(entry)}: ${clip(entry.title, MAX_TITLE_LENGTH)}`])),
    total: live.size,
  };
}
