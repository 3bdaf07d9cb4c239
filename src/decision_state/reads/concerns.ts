import type { StaleSource } from "../store/source_files.ts";
import { type Entry, newestFirst } from "../model/entry.ts";
import { listOf } from "../model/stored_values.ts";
import type { View } from "../store/view.ts";
import { evidenceOf, isLive, reflectionsOn } from "../rules/links.ts";
import { type RecordSummary, summarizeAll } from "./summary.ts";

/** Live decisions that should not be taken at their word, however old they are. */
export interface Concerns {
  /** The newest of those whose latest outcome is a failure, and of those whose evidence is stale. */
  decisions: RecordSummary[];
  total: number;
}

/** An entry is replaced when its file changes, so what was read from the file holds for as long as the entry. */
const sourcesRead = new WeakMap<Entry, Map<string, unknown>>();

/** Gives at most `limit` of each kind, so that many of one kind cannot hide the other. */
export async function findConcerns(view: View, limit: number): Promise<Concerns> {
  const { catalog } = view;
  const verdicts = new Map<string, StaleSource | undefined>();
  const failed: Entry[] = [];
  const stale: Entry[] = [];
  for (const decision of catalog.ofType("decision")) {
    const hasFailed = reflectionsOn(catalog, decision)[0]?.outcome === "failure";
    let isStale = false;
    for (const evidence of evidenceOf(catalog, decision)) {
      for (const [key, source] of sourcesOf(view, evidence)) {
        // Many records cite the same few files.
        if (!verdicts.has(key)) verdicts.set(key, await view.sourceFiles.staleness(source));
        isStale ||= verdicts.get(key) !== undefined;
      }
    }
    if ((hasFailed || isStale) && isLive(catalog, decision)) (hasFailed ? failed : stale).push(decision);
  }
  const newest = [failed, stale].flatMap((entries) => entries.sort(newestFirst).slice(0, limit));
  return { decisions: await summarizeAll(view, newest), total: failed.length + stale.length };
}

function sourcesOf(view: View, evidence: Entry): Map<string, unknown> {
  const sources = sourcesRead.get(evidence) ??
    new Map(listOf(view.contentOf(evidence).sources).map((source) => [JSON.stringify(source), source]));
  sourcesRead.set(evidence, sources);
  return sources;
}
