import type { JsonObject } from "../../shared/values.ts";
import { withoutChosen } from "../model/decision_fields.ts";
import { type Entry, newestFirst, type RecordType, type Status } from "../model/entry.ts";
import { textOf } from "../model/stored_values.ts";
import {
  evidenceOf,
  predecessors,
  reachable,
  reflectionsOn,
  rivalSuccessors,
  statusOf,
  successorIds,
  successors,
  uncertaintyOf,
} from "../rules/links.ts";
import { revisionHistory } from "../rules/revisions.ts";
import { readRevisions, shownPath } from "../store/record_files.ts";
import { requireRecord, type View, warnOnce } from "../store/view.ts";
import { checkEvidence, checkImport, type Move, type StaleSource } from "./staleness.ts";

/** A record in one line, with all that has happened to it since it was written. */
export type RecordSummary = {
  id: string;
  type: RecordType;
  title: string;
  /** Only decisions have one. */
  status: Status | null;
  date: string | null;
  superseded_by?: string[];
  /** Files that it was imported from or that its evidence rests on, and that have since changed or gone. */
  stale?: StaleSource[];
  /** Files that its evidence rests on, and that were found elsewhere. */
  moved?: Move[];
  /** Why a decision cannot be taken as it reads, such as a git conflict in one that supersedes it. */
  uncertain?: string;
  /** The latest. */
  outcome?: string;
  source_path?: string;
};

export type RecordDetail = {
  /** The content, with its summary laid over it. A decision that was revised has its `revisions`, oldest first. */
  record: JsonObject & RecordSummary;
  links: {
    evidence: RecordSummary[];
    /** Newest first. */
    reflections: RecordSummary[];
    /** The whole chain backwards, nearest first. */
    supersedes: RecordSummary[];
    /** The whole chain forwards, nearest first. */
    superseded_by: RecordSummary[];
    /** The decisions that a piece of evidence or a reflection is about. */
    decisions: RecordSummary[];
    /** A session's members, newest first. */
    records: RecordSummary[];
  };
  /** The record's file, relative to the project root. */
  path: string;
};

const MAX_LINKS = 50;
const OUTDATED_IMPORT = "An imported decision marked stale may no longer say what its file does. " +
  "Read the file, or run `decision-state import-adr` again.";
/** Stored for the server's own use, and left out of replies. */
const INTERNAL_KEYS = ["more_text", "call_hash", "file_hashes", "confirmed_evidence", "conflicting_fields"];

export async function summarize(view: View, entry: Entry): Promise<RecordSummary> {
  const { catalog } = view;
  const { id, type, title, date = null } = entry;
  const summary: RecordSummary = { id, type, title, status: statusOf(catalog, entry) ?? null, date };
  if (entry.sourcePath) summary.source_path = entry.sourcePath;
  const later = type === "decision" ? successorIds(catalog, entry) : [];
  if (later.length > 0) summary.superseded_by = later;
  const rivals = rivalSuccessors(catalog, entry);
  if (rivals.length > 0) warnOnce(view, { message: rivalsMessage(entry, rivals), id });
  const outdated = await checkImport(view, entry);
  if (outdated) warnOnce(view, { message: OUTDATED_IMPORT });
  const { stale, moved } = await checkEvidence(view, entry);
  if (outdated || stale.length > 0) summary.stale = [outdated ?? [], stale].flat();
  if (moved.length > 0) summary.moved = moved;
  const uncertain = type === "decision" && uncertaintyOf(catalog, entry);
  if (uncertain) summary.uncertain = uncertain;
  const outcome = type === "decision" ? reflectionsOn(catalog, entry)[0]?.outcome : entry.outcome;
  if (outcome) summary.outcome = outcome;
  return summary;
}

export function rivalsMessage({ id }: Entry, rivals: readonly Entry[]): string {
  return `${id} is superseded by more than one decision: ${rivals.map((rival) => rival.id).join(", ")}. ` +
    "Reject one with revise_decision, or record one that supersedes them.";
}

export async function summarizeAll(view: View, entries: readonly Entry[]): Promise<RecordSummary[]> {
  const summaries: RecordSummary[] = [];
  for (const entry of entries) summaries.push(await summarize(view, entry));
  return summaries;
}

/** @throws {ToolError} `UNKNOWN_ID` */
export async function recordDetail(view: View, id: string): Promise<RecordDetail> {
  const { catalog } = view;
  const entry = requireRecord(view, id);
  const some = (entries: Entry[]): Promise<RecordSummary[]> => summarizeAll(view, entries.slice(0, MAX_LINKS));
  const referrers = catalog.referrers(id).toSorted(newestFirst);
  const subjects = [
    ...entry.decisionId ? [catalog.find(entry.decisionId) ?? []].flat() : [],
    ...referrers.filter(({ evidenceIds }) => evidenceIds?.includes(id)),
  ];
  const summary = await summarize(view, entry);
  const content = view.contentOf(entry);
  for (const key of INTERNAL_KEYS) delete content[key];
  // An import that stores a hash has left the chosen option out already, and a second pass could drop a similar one.
  if (Array.isArray(content.alternatives) && !entry.sourceHash) {
    content.alternatives = withoutChosen(content.alternatives, textOf(content.decision));
  }
  const revisions = revisionHistory(readRevisions(view.location, catalog, id));
  if (revisions.length > 0) content.revisions = revisions;
  return {
    record: { ...summary, ...content, ...summary, title: textOf(content.title) ?? summary.title },
    links: {
      evidence: await some(evidenceOf(catalog, entry)),
      reflections: await some(reflectionsOn(catalog, entry)),
      supersedes: await some(reachable(entry, (current) => predecessors(catalog, current))),
      superseded_by: await some(reachable(entry, (current) => successors(catalog, current))),
      decisions: await some([...new Set(subjects)]),
      records: await some(referrers.filter(({ sessionId }) => sessionId === id)),
    },
    path: shownPath(view.location, entry.file),
  };
}
