// A record as it is shown for a task: the decision that stands today, with what went wrong along the way.
import { clip } from "../../shared/values.ts";
import { type Entry, newestFirst } from "../model/entry.ts";
import { textOf, textsOf } from "../model/stored_values.ts";
import { currentVersions, predecessors, reachable, reflectionsOn } from "../rules/links.ts";
import type { View } from "../store/view.ts";
import type { QueryWord } from "../text_index/query.ts";
import { resultFor, type SearchResult } from "./search.ts";

const TEXT_LENGTH = 400;
const MAX_LESSONS = 5;
const MAX_OWNERS = 3;

export type TaskMatch = SearchResult & {
  decision?: string;
  /** The superseded decisions that matched, for which this one stands. */
  replaces?: string[];
  /** What went wrong, with this decision or one that it superseded. */
  failures?: string[];
  lessons?: string[];
};

/** Each record to show, in order, with the superseded decisions that it stands for. */
export function chooseRecords({ catalog }: View, governing: Entry[], ranked: Entry[]): Map<Entry, Entry[]> {
  const subjects = ranked.flatMap((entry) => {
    // Evidence and reflections are shown through the decision they belong to.
    const owners = entry.type === "evidence"
      ? catalog.referrers(entry.id).filter(({ type }) => type === "decision").sort(newestFirst).slice(0, MAX_OWNERS)
      : [entry.decisionId ? catalog.find(entry.decisionId) ?? [] : []].flat();
    return owners.length > 0 ? owners : [entry];
  });
  const governs = new Set(governing);
  const chosen = new Map<Entry, Entry[]>();
  for (const entry of new Set([...subjects.filter((entry) => governs.has(entry)), ...governing, ...subjects])) {
    for (const current of currentVersions(catalog, entry)) {
      chosen.set(current, [...chosen.get(current) ?? [], ...current === entry ? [] : [entry]]);
    }
  }
  return chosen;
}

export async function matchFor(
  view: View,
  entry: Entry,
  replaced: Entry[],
  query: readonly QueryWord[] = [],
): Promise<TaskMatch> {
  const { catalog } = view;
  const reflections = entry.type === "reflection"
    ? [entry]
    : [entry, ...reachable(entry, (later) => predecessors(catalog, later))]
      .flatMap((decision) => reflectionsOn(catalog, decision));
  const failed = reflections.filter(({ outcome }) => outcome === "failure");
  const lessons = [...new Set([...failed, ...reflections])].slice(0, MAX_LESSONS)
    .flatMap((reflection) => textsOf(view.contentOf(reflection).lessons));
  const decision = textOf(view.contentOf(entry).decision);
  const some = (texts: string[]): string[] | undefined =>
    texts.length > 0 ? [...new Set(texts)].slice(0, MAX_LESSONS).map((text) => clip(text, TEXT_LENGTH)) : undefined;
  return {
    ...await resultFor(view, entry, query),
    decision: decision && clip(decision, TEXT_LENGTH),
    replaces: some(replaced.map(({ id }) => id)),
    failures: some(failed.filter((reflection) => reflection !== entry).map(({ title }) => title)),
    lessons: some(lessons),
  };
}
