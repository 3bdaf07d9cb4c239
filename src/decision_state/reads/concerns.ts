import { type Entry, newestFirst } from "../model/entry.ts";
import { isLive, reflectionsOn, rivalSuccessors, uncertaintyOf } from "../rules/links.ts";
import type { View } from "../store/view.ts";
import { checkEvidence, checkImport } from "./staleness.ts";
import { type RecordSummary, summarizeAll } from "./summary.ts";

/** Live decisions that should not be taken at their word, however old they are. */
export interface Concerns {
  /** The newest of those that are uncertain, of those whose latest outcome is a failure, and of those that are stale. */
  decisions: RecordSummary[];
  total: number;
  /** Decisions that more than one accepted decision claims to replace. */
  rivals: { superseded: RecordSummary; successors: RecordSummary[] }[];
}

/** Gives at most `limit` of each kind, so that many of one kind cannot hide another. */
export async function findConcerns(view: View, limit: number): Promise<Concerns> {
  const { catalog } = view;
  const decisions = catalog.ofType("decision").toSorted(newestFirst);
  const [uncertain, failed, stale]: [Entry[], Entry[], Entry[]] = [[], [], []];
  for (const entry of decisions.filter((entry) => isLive(catalog, entry))) {
    if (uncertaintyOf(catalog, entry)) uncertain.push(entry);
    else if (reflectionsOn(catalog, entry)[0]?.outcome === "failure") failed.push(entry);
    else if (await checkImport(view, entry) || (await checkEvidence(view, entry)).stale.length > 0) stale.push(entry);
  }
  const rivals: Concerns["rivals"] = [];
  for (const entry of decisions.filter((entry) => rivalSuccessors(catalog, entry).length > 0).slice(0, limit)) {
    const [superseded, ...successors] = await summarizeAll(view, [entry, ...rivalSuccessors(catalog, entry)]);
    if (superseded) rivals.push({ superseded, successors });
  }
  return {
    decisions: await summarizeAll(view, [uncertain, failed, stale].flatMap((entries) => entries.slice(0, limit))),
    total: uncertain.length + failed.length + stale.length,
    rivals,
  };
}
