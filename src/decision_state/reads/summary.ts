import type { JsonObject } from "../../shared/values.ts";
import type { StaleSource } from "../store/source_files.ts";
import { type Entry, newestFirst, type RecordType, type Status } from "../model/entry.ts";
import { listOf, textOf } from "../model/stored_values.ts";
import { shownPath } from "../store/record_files.ts";
import { requireRecord, type View } from "../store/view.ts";
import {
  evidenceOf,
  predecessors,
  reachable,
  reflectionsOn,
  statusOf,
  successorIds,
  successors,
} from "../rules/links.ts";

/** A record in one line, with all that has happened to it since it was written. */
export type RecordSummary = {
  id: string;
  type: RecordType;
  title: string;
  /** Only decisions have one. */
  status: Status | null;
  date: string | null;
  superseded_by?: string[];
  /** Files that the evidence rests on, and that have since changed or gone. */
  stale?: StaleSource[];
  /** The latest. */
  outcome?: string;
  source_path?: string;
};

export type RecordDetail = {
  /** The stored content, with its summary laid over it. */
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

export async function summarize(view: View, entry: Entry): Promise<RecordSummary> {
  const { catalog } = view;
  const { id, type, title, date = null } = entry;
  const summary: RecordSummary = { id, type, title, status: statusOf(catalog, entry) ?? null, date };
  if (entry.sourcePath) summary.source_path = entry.sourcePath;
  const later = type === "decision" ? successorIds(catalog, entry) : [];
  if (later.length > 0) summary.superseded_by = later;
  if (later.length > 1) warnOfRivals(view, entry, later);
  const stale = await staleSources(view, entry);
  if (stale.length > 0) summary.stale = stale;
  const outcome = type === "decision" ? reflectionsOn(catalog, entry)[0]?.outcome : entry.outcome;
  if (outcome) summary.outcome = outcome;
  return summary;
}

function warnOfRivals({ warnings }: View, { id }: Entry, later: string[]): void {
  const message = `${id} is superseded by more than one decision: ${later.join(", ")}. ` +
    "If they disagree, record one that supersedes them.";
  if (!warnings.some((warning) => warning.message === message)) warnings.push({ message, id });
}

/** The stale sources of a piece of evidence, or of all the evidence under a decision. */
export async function staleSources(view: View, entry: Entry): Promise<StaleSource[]> {
  const evidence = entry.type === "decision"
    ? evidenceOf(view.catalog, entry)
    : entry.type === "evidence"
    ? [entry]
    : [];
  const stale = new Map<string, StaleSource>();
  for (const source of evidence.flatMap((record) => listOf(view.contentOf(record).sources))) {
    const found = await view.sourceFiles.staleness(source);
    if (found) stale.set(found.path, found);
  }
  return [...stale.values()];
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
  const { more_text: _searchedOnly, call_hash: _forRetries, ...content } = view.contentOf(entry);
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
