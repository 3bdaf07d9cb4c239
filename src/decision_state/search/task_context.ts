import type { JsonObject } from "../../shared/values.ts";
import { governingDecisions } from "../reads/governed_files.ts";
import { shrink, sizeOf } from "../rules/shrink.ts";
import { listOf } from "../model/stored_values.ts";
import type { View } from "../store/view.ts";
import { parseQuery } from "../text_index/query.ts";
import { recordsForTask } from "./relevance.ts";
import { chooseRecords, matchFor, type TaskMatch } from "./matches.ts";

export const DEFAULT_MAX_CHARS = 6_000;

/** One huge record must leave room for others. */
const MAX_MATCH_LENGTH = 2_500;
const SMALLEST_USEFUL_ITEM = 60;

export interface TaskRequest {
  task: string;
  /** Files that the task will touch, relative to the project root. */
  files?: string[];
  max_chars?: number;
}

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
  const chosen = chooseRecords(view, await governingDecisions(view, files), recordsForTask(view.catalog, query));
  const standing = { constraints: listOf(state.constraints), goals: listOf(state.goals) };
  const context: TaskContext = {
    state: { constraints: [], goals: [] },
    matches: [],
    omitted: standing.constraints.length + standing.goals.length + chosen.size,
  };
  // No more matches than this could fit, however short.
  const matches: TaskMatch[] = [];
  for (const [entry, replaced] of [...chosen].slice(0, Math.ceil(room() / 120))) {
    matches.push(shrink(await matchFor(view, entry, replaced, query), MAX_MATCH_LENGTH));
  }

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

/** A match cut to fit, unless too little of it would be left. Its outcome and stale marks always stay. */
function shortMatch(match: TaskMatch, room: number): TaskMatch | undefined {
  const short = shrink({ ...match, snippet: "" }, room);
  return short.title.length >= Math.min(match.title.length, SMALLEST_USEFUL_ITEM) ? short : undefined;
}
