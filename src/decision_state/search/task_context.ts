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
/** After the governing decisions and so many more matches, a match is brief, and leaves a share of the room to candidates. */
const STRONG_MATCHES = 3;
const BRIEF_DECISION_LENGTH = 120;
const CANDIDATES_SHARE = 1 / 4;
const SHORTEST_CANDIDATE = 15;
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

  const { lines, total } = candidatesFor(
    view.catalog,
    query,
    [...chosen.keys()],
    Math.ceil(room() / SHORTEST_CANDIDATE),
  );
  const forCandidates = Math.floor(left * CANDIDATES_SHARE);
  const unshown = new Map([...lines].map(([{ id }, line]) => [id, line]));
  for (const [at, whole] of matches.entries()) {
    const others = [...unshown].flatMap(([id, line]) => id === whole.id ? [] : [line]);
    const isStrong = at < governing.length + STRONG_MATCHES;
    const match = isStrong ? whole : briefMatch(whole);
    const limit = left - (isStrong ? 0 : Math.min(forCandidates, sizeOf({ candidates: others })));
    if (!place(context.matches, match, limit) && !place(context.matches, shortMatch(match, limit - 1), limit)) break;
    unshown.delete(match.id);
  }
  return { ...context, ...candidatesWithin([...unshown.values()], total - lines.size + unshown.size, left) };
}

function candidatesWithin(lines: string[], total: number, room: number): Partial<TaskContext> {
  if (total === 0) return {};
  if (lines.length === total && sizeOf({ candidates: lines }) <= room) return { candidates: lines };
  let left = room - sizeOf({ candidates: [], more_candidates: total });
  const candidates = lines.filter((line) => (left -= sizeOf(line) + 1) >= 0);
  return candidates.length > 0 ? { candidates, more_candidates: total - candidates.length } : {};
}

function briefMatch({ decision, snippet, ...match }: TaskMatch): TaskMatch {
  return decision ? { ...match, snippet: "", decision: clip(decision, BRIEF_DECISION_LENGTH) } : { ...match, snippet };
}

/** A match cut to fit, unless too little of it would be left. Its outcome and stale marks always stay. */
function shortMatch(match: TaskMatch, room: number): TaskMatch | undefined {
  const short = shrink({ ...match, snippet: "" }, room);
  return short.title.length >= Math.min(match.title.length, SMALLEST_USEFUL_ITEM) ? short : undefined;
}
