import { clip, type JsonObject } from "../../shared/values.ts";
import { governingDecisions } from "../reads/governed_files.ts";
import { shrink, sizeOf } from "../rules/shrink.ts";
import { listOf } from "../model/stored_values.ts";
import type { View } from "../store/view.ts";
import { parseQuery } from "../text_index/query.ts";
import { candidatesFor } from "./candidates.ts";
import { recordsForTask } from "./relevance.ts";
import { chooseRecords, matchFor, type TaskMatch } from "./matches.ts";

export const DEFAULT_MAX_CHARS = 6_000;

/** One huge record must leave room for others. */
const MAX_MATCH_LENGTH = 2_500;
/** Matches give up text so that this many decisions are named, as matches or as candidates. */
const DECISIONS_NAMED = 70;
/** So many matches after the governing decisions always keep the start of their text. */
const STRONG_MATCHES = 3;
const BRIEF_TEXT_LENGTH = 120;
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
  /** The other live decisions, nearest first, each as `HANDLE: TITLE`. Absent if there is none, or no room. */
  candidates?: string[];
  /** How many more there are. */
  more_candidates?: number;
};

/** What an agent should know before a task, in at most `room` characters of JSON. */
export async function taskContext(
  view: View,
  state: JsonObject,
  { task, files = [] }: TaskRequest,
  room: () => number,
): Promise<TaskContext> {
  const query = parseQuery(task, view.catalog.index);
  const governing = await governingDecisions(view, files);
  const chosen = chooseRecords(view, governing, recordsForTask(view.catalog, query));
  const stated = { constraints: listOf(state.constraints), goals: listOf(state.goals) };
  const context: TaskContext = {
    state: { constraints: [], goals: [] },
    matches: [],
    omitted: stated.constraints.length + stated.goals.length + chosen.size,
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
  const overflows = sizeOf(stated) - sizeOf(context.state) > left;
  const reserved = overflows ? Math.min(sizeOf(matches), Math.floor(left / 3)) : 0;
  for (const key of ["constraints", "goals"] as const) {
    for (const item of stated[key]) {
      const limit = Math.max(SMALLEST_USEFUL_ITEM, Math.floor((left - reserved) / 2));
      place(context.state[key], overflows ? shrink(item, limit) : item, left - reserved);
    }
  }

  const { lines, total } = await candidatesFor(view, query, [...chosen.keys()], left);
  const titles = [...lines].slice(0, DECISIONS_NAMED)
    .flatMap(([id, line]) => matches.some((match) => match.id === id) ? [] : line);
  const forMatches = left - (titles.length > 0 ? sizeOf({ candidates: titles, more_candidates: total }) : 0);
  let shown = 0;
  for (const match of withLessText(matches, governing.length, forMatches)) {
    if (!place(context.matches, match, left) && !place(context.matches, shortMatch(match, left - 1), left)) break;
    if (lines.delete(match.id)) shown++;
  }
  return { ...context, ...candidatesWithin([...lines.values()], total - shown, left) };
}

/** Cuts the texts of the matches, the last first, until all fit in `room`. Governing decisions and the best stay whole. */
function withLessText(matches: readonly TaskMatch[], governing: number, room: number): TaskMatch[] {
  const cut = [...matches];
  const passes = [{ from: Math.max(governing, 1), length: BRIEF_TEXT_LENGTH }, { from: governing + STRONG_MATCHES }];
  for (const { from, length } of passes) {
    for (const [at, match] of [...cut.entries()].slice(from).reverse()) {
      if (sizeOf(cut) <= room) return cut;
      // A match without a decision has nothing but its snippet.
      if (match.decision) {
        cut[at] = { ...match, snippet: "", decision: length ? clip(match.decision, length) : undefined };
      }
    }
  }
  return cut;
}

function candidatesWithin(lines: string[], total: number, room: number): Partial<TaskContext> {
  if (total === 0) return {};
  if (lines.length === total && sizeOf({ candidates: lines }) <= room) return { candidates: lines };
  let left = room - sizeOf({ candidates: [], more_candidates: total });
  const candidates = lines.filter((line) => (left -= sizeOf(line) + 1) >= 0);
  return candidates.length > 0 ? { candidates, more_candidates: total - candidates.length } : {};
}

/** A match cut to fit, unless too little of it would be left. Its outcome and stale marks always stay. */
function shortMatch(match: TaskMatch, room: number): TaskMatch | undefined {
  const short = shrink({ ...match, snippet: "" }, room);
  return short.title.length >= Math.min(match.title.length, SMALLEST_USEFUL_ITEM) ? short : undefined;
}
