// A revision is a file of its own, so that two branches can revise one decision without a git conflict.
// The decision as it stands is its stored record with the revisions applied.
import { redact } from "../../shared/storage/redact.ts";
import { asObject, compareText, type JsonObject, objectsIn, sameValue } from "../../shared/values.ts";
import { textOf, textsOf } from "../model/stored_values.ts";

export const REVISABLE_FIELDS = ["status", "title", "decision", "files", "applies_when"] as const;

export type RevisableField = typeof REVISABLE_FIELDS[number];

/** What a revision replaces whole. A later one says all that an earlier one did. */
const REPLACED_KEYS = ["confirmed_evidence", "source_deleted"];

export interface RevisionSummary {
  id: string;
  date: string | null;
  reason?: string;
  changes: { field: RevisableField; from: unknown; to: unknown }[];
  reconfirmed?: boolean;
}

/** A revision's content, with the ids of all those that it follows. */
type Revision = { id: string; content: JsonObject; ancestors: Set<string> };

export function applyRevisions(stored: JsonObject, contents: readonly JsonObject[]): JsonObject {
  const revisions = inOrder(contents);
  if (revisions.length === 0) return stored;
  const revised = { ...stored };
  const conflicting: string[] = [];
  for (const field of REVISABLE_FIELDS) {
    const values = latestValues(stored, revisions, field);
    if (values.length === 0) continue;
    const isList = field === "files" || field === "applies_when";
    revised[field] = isList ? [...new Set(values.flatMap(textsOf))] : values.at(-1);
    if (!isList && values.some((value) => value !== revised[field])) conflicting.push(field);
  }
  for (const key of REPLACED_KEYS) revised[key] = revisions.findLast(({ content }) => key in content)?.content[key];
  const hashes = [stored, ...revisions.map(({ content }) => content)].flatMap((one) => objectsIn(one.file_hashes));
  revised.file_hashes = [...new Map(hashes.map((hash) => [hash.path, hash])).values()];
  if (conflicting.length > 0) revised.conflicting_fields = conflicting;
  // "Deprecated" implies that a decision once held, but a proposal that was dropped never replaced anything.
  const wasProposal = stored.status === "proposed" || stored.status === "rejected";
  const wasAccepted = revisions.some(({ content }) => asObject(content.changes).status === "accepted");
  if (revised.status === "deprecated" && wasProposal && !wasAccepted) revised.supersedes = [];
  return revised;
}

/**
 * What each branch last set a field to, oldest first. A revision remembers the value in the decision's file, and
 * lapses once that has changed: a later hand edit or import wins.
 */
function latestValues(stored: JsonObject, revisions: readonly Revision[], field: RevisableField): unknown[] {
  const setters = revisions.filter(({ content }) =>
    field in asObject(content.changes) && isSame(textsOf(asObject(content.original)[field]), textsOf(stored[field]))
  );
  return newest(setters).map(({ content }) => asObject(content.changes)[field]);
}

/** A secret that was typed into the decision's file is redacted in the revision's copy. */
function isSame(original: string[], stored: string[]): boolean {
  return sameValue(original, stored) || sameValue(original, redact(stored));
}

/** The ids of the revisions that no other follows. After a merge there is one for each branch. */
export function newestRevisionIds(contents: readonly JsonObject[]): string[] {
  return newest(inOrder(contents)).map(({ id }) => id);
}

/** Oldest first. */
export function revisionHistory(contents: readonly JsonObject[]): RevisionSummary[] {
  const earlier: JsonObject[] = [];
  return inOrder(contents).map(({ id, content, ancestors }) => {
    const before = applyRevisions(asObject(content.original), earlier.filter((one) => ancestors.has(String(one.id))));
    earlier.push(content);
    const changes = asObject(content.changes);
    return {
      id,
      date: textOf(content.created_at) ?? null,
      reason: textOf(content.reason),
      changes: REVISABLE_FIELDS.filter((field) => field in changes)
        .map((field) => ({ field, from: before[field] ?? null, to: changes[field] })),
      reconfirmed: "confirmed_evidence" in content || undefined,
    };
  });
}

function newest(revisions: readonly Revision[]): Revision[] {
  return revisions.filter((one) => !revisions.some((other) => other !== one && other.ancestors.has(one.id)));
}

/** By time, but never before a parent, since the clocks of two machines may differ. */
function inOrder(contents: readonly JsonObject[]): Revision[] {
  const byTime = contents.toSorted((left, right) =>
    compareText(`${left.created_at} ${left.id}`, `${right.created_at} ${right.id}`)
  );
  const unplaced = new Map(byTime.map((content) => [String(content.id), content]));
  const placed = new Map<string, Revision>();
  const place = (id: string): void => {
    const content = unplaced.get(id);
    if (!content) return;
    unplaced.delete(id);
    const parents = textsOf(content.parents);
    parents.forEach(place);
    const ancestors = new Set(parents.flatMap((parent) => [parent, ...placed.get(parent)?.ancestors ?? []]));
    placed.set(id, { id, content, ancestors });
  };
  for (const id of unplaced.keys()) place(id);
  return [...placed.values()];
}
