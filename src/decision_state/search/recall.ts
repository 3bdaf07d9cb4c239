// The decisions that are brought to an agent unasked. Each is read only when the caller takes it, since few will fit.
import type { Entry } from "../model/entry.ts";
import { governingDecisions } from "../reads/governed_files.ts";
import { isLive } from "../rules/links.ts";
import { projectPath } from "../store/project_paths.ts";
import type { View } from "../store/view.ts";
import { parseQuery } from "../text_index/query.ts";
import { chooseRecords, matchFor, type TaskMatch } from "./matches.ts";
import { confidentRecords } from "./relevance.ts";

/** What follows in a longer prompt is pasted code or output. */
const MAX_PROMPT_LENGTH = 2_000;

/** Says which decisions the caller has no use for. Their sources are then not checked, which can mean a search. */
export type Skip = (id: string) => Promise<boolean>;

/** The live decisions that govern any of `files`, the most exact first. Files outside the project have none. */
export async function* governingMatches(view: View, files: readonly string[], skip?: Skip): AsyncGenerator<TaskMatch> {
  const inside = files.filter((file) => projectPath(view.location, file) !== undefined);
  yield* liveMatches(view, chooseRecords(view, await governingDecisions(view, inside), []), skip);
}

/** The live decisions that a prompt is plainly about, best first. */
export async function* promptMatches(view: View, prompt: string, skip?: Skip): AsyncGenerator<TaskMatch> {
  const query = parseQuery(prompt.slice(0, MAX_PROMPT_LENGTH), view.catalog.index, { guess: false });
  yield* liveMatches(view, chooseRecords(view, [], confidentRecords(view.catalog, query)), skip);
}

async function* liveMatches(view: View, chosen: Map<Entry, Entry[]>, skip?: Skip): AsyncGenerator<TaskMatch> {
  for (const [entry, replaced] of chosen) {
    if (isLive(view.catalog, entry) && !await skip?.(entry.id)) yield await matchFor(view, entry, replaced);
  }
}
