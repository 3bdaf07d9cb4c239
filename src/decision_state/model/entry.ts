// What is kept in memory about each record file.
import { clip, compareText, isObject, type JsonObject, oneLine } from "../../shared/values.ts";
import {
  type ConfirmedEvidence,
  confirmedEvidenceIn,
  type FileSnapshot,
  snapshotsIn,
  sourceSnapshots,
} from "./snapshots.ts";
import { listOf, textOf, textsOf } from "./stored_values.ts";

export const FORMAT = 1;
export const MAX_TITLE_LENGTH = 200;
/** Replies never cut an id, so a record with a longer one takes the name of its file as its id. */
const MAX_ID_LENGTH = 255;

export const RECORD_FOLDERS = {
  // Read before the decisions, so that each decision is read only once, with its revisions.
  revision: "revisions",
  decision: "decisions",
  evidence: "evidence",
  reflection: "reflections",
  session: "sessions",
  update: "updates",
} as const;

export type RecordType = keyof typeof RECORD_FOLDERS;

export const RECORD_TYPES: readonly RecordType[] = [
  "decision",
  "evidence",
  "reflection",
  "session",
  "update",
  "revision",
];

export const STATUSES = ["accepted", "proposed", "rejected", "deprecated", "superseded", "unknown"] as const;

export type Status = typeof STATUSES[number];

export interface Entry {
  /** Relative to the state folder, such as `decisions/ID.json`. */
  file: string;
  /** Changes whenever the file does. */
  stamp: string;
  type: RecordType;
  id: string;
  title: string;
  date?: string;
  /** As stored or last revised. Whether a later decision has superseded this one is derived. */
  status?: Status;
  tags?: string[];
  sessionId?: string;
  callHash?: string;
  supersedes?: string[];
  /** Successors that the record names itself, as imported ones do. */
  supersededBy?: string[];
  evidenceIds?: string[];
  governs?: string[];
  appliesWhen?: string[];
  /** For evidence, its sources. For a decision, the single files among those that it governs. */
  snapshots?: FileSnapshot[];
  confirmedEvidence?: ConfirmedEvidence[];
  /** The file that a decision was imported from. */
  sourcePath?: string;
  sourceHash?: string;
  /** The decision was reconfirmed after that file was deleted. */
  sourceDeleted?: boolean;
  /** The fields that two merged branches revised differently. */
  conflictingFields?: string[];
  /** The file is broken or conflicted, and this is what could be salvaged from it. */
  unreadable?: boolean;
  decisionId?: string;
  outcome?: string;
  branch?: string;
  checkout?: string;
  /** The updates, or the decision's revisions, that were the newest when this one was made. */
  parents?: string[];
}

export function recordFile(type: RecordType, id: string): string {
  return `${RECORD_FOLDERS[type]}/${id}.json`;
}

/** The type of record that a path in the state folder holds, if it holds one. */
export function typeOfFile(file: string): RecordType | undefined {
  const folder = /^(\w+)\/[^./\\][^/\\]*\.json$/i.exec(file)?.[1];
  return RECORD_TYPES.find((type) => RECORD_FOLDERS[type] === folder);
}

export function entryOf(record: JsonObject, type: RecordType, file: string, stamp: string): Entry {
  const ownId = textOf(record.id);
  const id = ownId && ownId.length <= MAX_ID_LENGTH ? ownId : file.slice(file.indexOf("/") + 1, -".json".length);
  const list = (value: unknown): string[] | undefined => unlessEmpty(textsOf(value));
  return {
    file,
    stamp,
    type,
    id,
    title: clip(oneLine(titleOf(record, type) ?? id), MAX_TITLE_LENGTH),
    date: dateOf(record.created_at ?? record.date ?? record.timestamp),
    status: type === "decision" ? storedStatus(record.status) : undefined,
    tags: list(record.tags),
    sessionId: textOf(record.session_id),
    callHash: textOf(record.call_hash),
    supersedes: list(record.supersedes),
    supersededBy: list(record.superseded_by),
    evidenceIds: list(record.evidence_ids ?? record.evidence_id),
    governs: type === "decision" ? list(record.files) : undefined,
    appliesWhen: list(record.applies_when),
    snapshots: unlessEmpty(type === "evidence" ? sourceSnapshots(record.sources) : snapshotsIn(record.file_hashes)),
    confirmedEvidence: unlessEmpty(confirmedEvidenceIn(record)),
    sourcePath: textOf(record.source_path),
    sourceHash: textOf(record.source_sha256),
    sourceDeleted: record.source_deleted === true || undefined,
    conflictingFields: list(record.conflicting_fields),
    decisionId: textOf(record.decision_id),
    outcome: type === "reflection" ? textOf(record.outcome)?.toLowerCase() : undefined,
    branch: textOf(record.branch),
    checkout: textOf(record.checkout),
    parents: list(record.parents),
  };
}

function unlessEmpty<Item>(items: Item[]): Item[] | undefined {
  return items.length > 0 ? items : undefined;
}

function titleOf(record: JsonObject, type: RecordType): string | undefined {
  const title = textOf(record.title) ?? textOf(record.summary) ?? textOf(record.decision) ?? textOf(record.reason);
  if (title) return title;
  if (type === "session") return textOf(record.branch) ? `Session on ${textOf(record.branch)}` : "Session";
  if (type === "revision") return `Revised ${textOf(record.decision_id) ?? "a decision"}`;
  if (type !== "update") return undefined;
  return `Changed ${listOf(record.changes).filter(isObject).flatMap(({ path }) => textOf(path) ?? []).join(", ")}`;
}

function storedStatus(value: unknown): Status {
  const word = textOf(value)?.toLowerCase() ?? "accepted";
  return STATUSES.find((status) => status === word) ?? "unknown";
}

/** A day or a UTC time in ISO form, so that dates sort as text. */
function dateOf(value: unknown): string | undefined {
  const text = textOf(value) ?? "";
  if (!/^\d{4}-\d\d-\d\d/.test(text) || Number.isNaN(Date.parse(text))) return undefined;
  return text.length === 10 ? text : new Date(text).toISOString();
}

/** Equal dates go by id and undated records come last, so the order is total and paging never skips or repeats. */
export function newestFirst(left: Entry, right: Entry): number {
  return compareText(right.date ?? "", left.date ?? "") || compareText(left.id, right.id) ||
    compareText(left.file, right.file);
}
