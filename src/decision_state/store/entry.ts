// What is kept in memory about each record file. Files come from other tools and people too, so reading is lenient.
import { clip, isObject, type JsonObject, oneLine } from "../../shared/values.ts";
import type { IndexedText } from "../search/inverted_index.ts";

export const FORMAT = 1;
export const MAX_TITLE_LENGTH = 200;
/** Replies never cut an id, so one that could not be a file name gives way to the name of its file. */
const MAX_ID_LENGTH = 255;

export const RECORD_FOLDERS = {
  decision: "decisions",
  evidence: "evidence",
  reflection: "reflections",
  session: "sessions",
  update: "updates",
} as const;

export type RecordType = keyof typeof RECORD_FOLDERS;

export const RECORD_TYPES: readonly RecordType[] = ["decision", "evidence", "reflection", "session", "update"];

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
  /** As stored. Whether a later decision has superseded this one is derived. */
  status?: Status;
  tags?: string[];
  sessionId?: string;
  callHash?: string;
  supersedes?: string[];
  /** Successors that the record names itself, as imported ones do. */
  supersededBy?: string[];
  evidenceIds?: string[];
  governs?: string[];
  sourcePath?: string;
  decisionId?: string;
  outcome?: string;
  branch?: string;
  checkout?: string;
  /** The updates that were the newest when this one was made. */
  parents?: string[];
}

/** Keys whose values are bookkeeping, and would only add noise to a search. */
const UNSEARCHED_KEYS = new Set(
  ("format id type title tags date created_at status status_text session_id call_hash supersedes superseded_by " +
    "evidence_ids decision_id checkout source_id source_type source_refs sha256 verification_status confidence " +
    "source_path").split(" "),
);

export function recordFile(type: RecordType, id: string): string {
  return `${RECORD_FOLDERS[type]}/${id}.json`;
}

/** The type of record that a path in the state folder holds, if it holds one. */
export function typeOfFile(file: string): RecordType | undefined {
  const folder = /^(\w+)\/[^./\\][^/\\]*\.json$/i.exec(file)?.[1];
  return RECORD_TYPES.find((type) => RECORD_FOLDERS[type] === folder);
}

export function textOf(value: unknown): string | undefined {
  return (typeof value === "string" || typeof value === "number") && String(value).trim() || undefined;
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : value === undefined || value === null ? [] : [value];
}

export function textsOf(value: unknown): string[] {
  return listOf(value).flatMap((item) => textOf(item) ?? []);
}

export function entryOf(record: JsonObject, type: RecordType, file: string, stamp: string): Entry {
  const ownId = textOf(record.id);
  const id = ownId && ownId.length <= MAX_ID_LENGTH ? ownId : file.slice(file.indexOf("/") + 1, -".json".length);
  const list = (value: unknown): string[] | undefined => listOf(value).length > 0 ? textsOf(value) : undefined;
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
    sourcePath: textOf(record.source_path),
    decisionId: textOf(record.decision_id),
    outcome: type === "reflection" ? textOf(record.outcome)?.toLowerCase() : undefined,
    branch: textOf(record.branch),
    checkout: textOf(record.checkout),
    parents: list(record.parents),
  };
}

function titleOf(record: JsonObject, type: RecordType): string | undefined {
  const title = textOf(record.title) ?? textOf(record.summary) ?? textOf(record.decision) ?? textOf(record.reason);
  if (title) return title;
  if (type === "session") return textOf(record.branch) ? `Session on ${textOf(record.branch)}` : "Session";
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

/** The whole of the Markdown that a decision was imported from. */
export function importedText({ text, more_text, source_path }: JsonObject): string | undefined {
  return typeof text === "string" && source_path !== undefined ? [text, ...listOf(more_text)].join("") : undefined;
}

/** All the prose in a record but its title and tags. */
export function bodyOf(record: JsonObject): string {
  const imported = importedText(record);
  if (imported !== undefined) {
    // Its other fields are extracts of that text, unless someone has edited them since.
    const edited = textsOf([record.decision, record.context, record.rationale])
      .filter((field) => !imported.includes(field.replace(/ …$/, "")));
    return [imported, ...edited, ...textsOf(record.files)].join("\n");
  }
  const texts: string[] = [];
  const pending: unknown[] = Object.keys(record).filter((key) => key !== "decision" && !UNSEARCHED_KEYS.has(key))
    .map((key) => record[key]).reverse();
  // What was decided leads, wherever it stands in the file.
  pending.push(record.decision);
  while (pending.length > 0) {
    const value = pending.pop();
    if (typeof value === "string") texts.push(value);
    else if (typeof value === "object" && value !== null) {
      for (const [key, item] of Object.entries(value).reverse()) {
        if (!UNSEARCHED_KEYS.has(key) || key === "title") pending.push(item);
      }
    }
  }
  return texts.join("\n");
}

export function indexedTextOf(entry: Entry, record: JsonObject): IndexedText {
  if (entry.type === "update") return { title: "", labels: "", body: "" };
  const fileName = entry.sourcePath?.split("/").at(-1)?.replace(/\.\w+$/, "");
  return {
    // A session's title is made up, and would match every search about the project's own kind of sessions.
    title: entry.type === "session" ? textOf(record.title) ?? "" : entry.title,
    labels: [...entry.tags ?? [], fileName ?? ""].join("\n"),
    // A summary that serves as the title must not count twice.
    body: bodyOf(
      record.summary === entry.title && entry.type !== "session" ? { ...record, summary: undefined } : record,
    ),
  };
}

/** Equal dates go by id and undated records come last, so the order is total and paging never skips or repeats. */
export function newestFirst(left: Entry, right: Entry): number {
  return compareText(right.date ?? "", left.date ?? "") || compareText(left.id, right.id) ||
    compareText(left.file, right.file);
}

export function compareText(left: string, right: string): number {
  return left < right ? -1 : left > right ? 1 : 0;
}
