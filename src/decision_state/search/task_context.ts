import { clip, type JsonObject } from "../../shared/values.ts";
import { governingDecisions } from "../reads/governed_files.ts";
import { currentVersions, predecessors, reachable, reflectionsOn } from "../rules/links.ts";
import { shrink, sizeOf } from "../rules/shrink.ts";
import { type Entry, newestFirst } from "../model/entry.ts";
import { listOf, textOf, textsOf } from "../model/stored_values.ts";
import type { View } from "../store/view.ts";
import { parseQuery } from "../text_index/query.ts";
import { recordsForTask } from "./relevance.ts";
import { resultsFor, type SearchResult } from "./search.ts";

export const DEFAULT_MAX_CHARS = 6_000;

const TEXT_LENGTH = 400;
const MAX_LESSONS = 5;
const MAX_OWNERS = 3;
/** One huge record must leave room for others. */
const MAX_MATCH_LENGTH = 2_500;
const SMALLEST_USEFUL_ITEM = 60;

export interface TaskRequest {
  task: string;
  /** Files that the task will touch, relative to the project root. */
  files?: string[];
  max_chars?: number;
}

export type TaskMatch = SearchResult & {
  decision?: string;
  /** The superseded decisions that matched, for which this one stands. */
  replaces?: string[];
  /** What went wrong, with this decision or one that it superseded. */
  failures?: string[];
  lessons?: string[];
};

export type TaskContext = {
  state: { constraints: unknown[]; goals: unknown[] };
  matches: TaskMatch[];
  /** How many constraints, goals and matches did not fit. */
  omitted: number;
};

/** What an agent should know before a task, in at most `room` characters of JSON. */
export async function taskContext(
  view: View,
  state: JsonObject,
  { task, files = [] }: TaskRequest,
  room: () => number,
): Promise<TaskContext> {
  const query = parseQuery(task, view.catalog.index);
  const chosen = chooseRecords(view, governingDecisions(view, files), recordsForTask(view.catalog, query));
  const standing = { constraints: listOf(state.constraints), goals: listOf(state.goals) };
  const context: TaskContext = {
    state: { constraints: [], goals: [] },
    matches: [],
    omitted: standing.constraints.length + standing.goals.length + chosen.size,
  };
  // No more matches than this could fit, however short.
  const candidates = [...chosen.keys()].slice(0, Math.ceil(room() / 120));
  const results = await resultsFor(view, candidates, query);
  const matches = candidates.flatMap((entry, at) => {
    const result = results[at];
    return result ? shrink(matchFor(view, entry, result, chosen.get(entry) ?? []), MAX_MATCH_LENGTH) : [];
  });

  let left = room() - sizeOf(context);
  const place = <Item>(list: Item[], item: Item | undefined, limit: number): boolean => {
    if (item === undefined || sizeOf(item) + 1 > limit) return false;
    list.push(item);
    left -= sizeOf(item) + 1;
    context.omitted--;
    return true;
  };
  // A state too large to show whole would otherwise crowd out every match.
  const overflows = sizeOf(standing) - sizeOf(context.state) > left;
  const reserved = overflows ? Math.min(sizeOf(matches), Math.floor(left / 3)) : 0;
  for (const key of ["constraints", "goals"] as const) {
    for (const item of standing[key]) {
      const limit = Math.max(SMALLEST_USEFUL_ITEM, Math.floor((left - reserved) / 2));
      place(context.state[key], overflows ? shrink(item, limit) : item, left - reserved);
    }
  }
  for (const match of matches) {
    if (!place(context.matches, match, left) && !place(context.matches, shortMatch(match, left - 1), left)) break;
  }
  return context;
}

/** Each record to show, in order, with the superseded decisions that it stands for. */
function chooseRecords({ catalog }: View, governing: Entry[], ranked: Entry[]): Map<Entry, Entry[]> {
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

function matchFor(view: View, entry: Entry, result: SearchResult, replaced: Entry[]): TaskMatch {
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
    ...result,
    decision: decision && clip(decision, TEXT_LENGTH),
    replaces: some(replaced.map(({ id }) => id)),
    failures: some(failed.filter((reflection) => reflection !== entry).map(({ title }) => title)),
    lessons: some(lessons),
  };
}

/** A match cut to fit, unless too little of it would be left. Its outcome and stale marks always stay. */
function shortMatch(match: TaskMatch, room: number): TaskMatch | undefined {
  const short = shrink({ ...match, snippet: "" }, room);
  return short.title.length >= Math.min(match.title.length, SMALLEST_USEFUL_ITEM) ? short : undefined;
}
