// The text of a record that a search looks through.
import { asObject, type JsonObject } from "../../shared/values.ts";
import type { IndexedText } from "../text_index/inverted_index.ts";
import type { Entry } from "../model/entry.ts";
import { listOf, textOf, textsOf } from "../model/stored_values.ts";

/** Keys whose values are bookkeeping, and would only add noise to a search. */
const UNSEARCHED_KEYS = new Set(
  ("format id type title tags date created_at status status_text session_id call_hash supersedes superseded_by " +
    "evidence_ids decision_id checkout source_id source_type source_refs sha256 verification_status confidence " +
    "source_path source_sha256 source_folder applies_when file_hashes confirmed_evidence conflicting_fields").split(
      " ",
    ),
);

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
    const frontMatter = Object.values(asObject(record.front_matter)).flatMap(textsOf);
    return [imported, ...edited, ...textsOf(record.files), ...frontMatter].join("\n");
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
  if (entry.type === "update" || entry.type === "revision") return { title: "", labels: "", body: "" };
  const fileName = entry.sourcePath?.split("/").at(-1)?.replace(/\.\w+$/, "");
  return {
    // A session's title is made up, and would match every search about the project's own kind of sessions.
    title: entry.type === "session" ? textOf(record.title) ?? "" : entry.title,
    labels: [...entry.tags ?? [], ...entry.appliesWhen ?? [], fileName ?? ""].join("\n"),
    // A summary that serves as the title must not count twice.
    body: bodyOf(
      record.summary === entry.title && entry.type !== "session" ? { ...record, summary: undefined } : record,
    ),
  };
}
