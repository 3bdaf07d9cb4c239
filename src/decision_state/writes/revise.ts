import { ToolError } from "../../shared/errors.ts";
import { redact } from "../../shared/storage/redact.ts";
import { decodeText, styledLike, withLineFeeds } from "../../shared/storage/text_file.ts";
import { type JsonObject, sameValue } from "../../shared/values.ts";
import type { Entry } from "../model/entry.ts";
import type { ConfirmedEvidence, FileSnapshot } from "../model/snapshots.ts";
import { textsOf } from "../model/stored_values.ts";
import { governedPaths, hashFiles, movedTo } from "../reads/governed_files.ts";
import { checkImport, snapshotsFor } from "../reads/staleness.ts";
import { briefFile, markedRevised } from "../rules/brief.ts";
import { containsAll } from "../rules/excerpts.ts";
import { findByIdOrHandle } from "../rules/handles.ts";
import { evidenceOf, predecessors, successorIds, tookEffect } from "../rules/links.ts";
import { newestRevisionIds, REVISABLE_FIELDS } from "../rules/revisions.ts";
import type { Draft } from "../store/draft.ts";
import { readRecord, readRevisions, readStoredBytes } from "../store/record_files.ts";
import { requireRecord, type View } from "../store/view.ts";
import { distinct, type GIVEN_STATUSES } from "./record.ts";

export interface RevisionRequest {
  id: string;
  status?: typeof GIVEN_STATUSES[number];
  title?: string;
  decision?: string;
  /** Replaces the list. */
  files?: string[];
  /** Replaces the list. */
  applies_when?: string[];
  /** Takes the evidence, and the places of governed files, as they now are. */
  reconfirm?: boolean;
  reason?: string;
}

/** `revision_id` is null if the decision already stood as asked, as after a retry. */
export type Revised = { id: string; revision_id: string | null; changed: string[] };

/** @throws {ToolError} `UNKNOWN_ID`, `PATH_OUTSIDE`, or the fault of the decision's file. */
export async function reviseDecision(draft: Draft, request: RevisionRequest): Promise<Revised> {
  const { view } = draft;
  const { location, catalog } = view;
  if (!request.reconfirm && REVISABLE_FIELDS.every((field) => request[field] === undefined)) {
    const message = `Nothing to revise. Give ${REVISABLE_FIELDS.join(", ")} or reconfirm.`;
    throw new ToolError("validation", "VALIDATION_NOTHING_TO_REVISE", message);
  }
  const entry = requireRecord(view, findByIdOrHandle(catalog, request.id.trim())?.id ?? request.id, "decision");
  const { id } = entry;
  const stored = readRecord(location, entry.file);
  const current: JsonObject = { ...view.contentOf(entry), status: entry.status };
  const wanted = {
    ...request,
    files: await filesAfter(view, entry, request),
    applies_when: request.applies_when && distinct(request.applies_when),
  };
  const fields = REVISABLE_FIELDS.filter((field) =>
    wanted[field] !== undefined &&
    (entry.conflictingFields?.includes(field) || !sameValue(textsOf(wanted[field]), textsOf(current[field])))
  );
  const hashes = (await hashFiles(view, wanted.files ?? []))
    .filter((hash) => !entry.snapshots?.some((known) => sameValue(known, hash)));
  const confirmed = request.reconfirm ? await reconfirm(view, entry, hashes.length > 0) : undefined;
  const changed = [...fields, ...confirmed ? ["evidence"] : []];
  if (changed.length === 0) return { id, revision_id: null, changed };

  const revision_id = draft.add("revision", changed.join(" "), {
    decision_id: id,
    parents: newestRevisionIds(readRevisions(location, catalog, id)),
    reason: request.reason,
    changes: Object.fromEntries(fields.map((field) => [field, wanted[field]])),
    original: redact(Object.fromEntries(fields.map((field) => [field, stored[field]]))),
    file_hashes: hashes.length > 0 ? hashes : undefined,
    ...confirmed,
  });
  if (fields.length > 0) markBrief(draft, id);
  if (fields.includes("status")) warnOfLinks(view, entry, request.status);
  return { id, revision_id, changed };
}

async function filesAfter(view: View, entry: Entry, request: RevisionRequest): Promise<string[] | undefined> {
  const { governs = [] } = entry;
  // A path that is passed back as it is stored starts at the root, wherever the caller stands.
  const given = request.files?.flatMap((file) => governs.includes(file) ? file : governedPaths(view.location, [file]));
  if (!request.reconfirm) return given && distinct(given);
  const followed: string[] = [];
  for (const file of given ?? governs) followed.push(await movedTo(view, entry, file) ?? file);
  return distinct(followed);
}

/** The fields of a revision that confirm the decision's sources, or `undefined` if none has changed. */
async function reconfirm(view: View, entry: Entry, filesChanged: boolean): Promise<JsonObject | undefined> {
  const confirmed: ConfirmedEvidence[] = [];
  let hasChanged = filesChanged;
  for (const evidence of evidenceOf(view.catalog, entry)) {
    const before = snapshotsFor(entry, evidence);
    const sources: FileSnapshot[] = [];
    for (const snapshot of before) sources.push(...await snapshotAgain(view, snapshot));
    confirmed.push({ evidence_id: evidence.id, sources });
    hasChanged ||= !sameValue(sources, before);
  }
  const outdated = await checkImport(view, entry);
  if (outdated?.reason === "missing") return { confirmed_evidence: confirmed, source_deleted: true };
  if (outdated) {
    const message = `${outdated.path} has ${outdated.reason} since it was imported, so the decision stays stale. ` +
      "Run `decision-state import-adr` again.";
    view.warnings.push({ message });
  }
  return hasChanged ? { confirmed_evidence: confirmed } : undefined;
}

/** A source as it is now: at its new place, with the excerpts that it still has. None if it is gone. */
async function snapshotAgain({ files, warnings }: View, snapshot: FileSnapshot): Promise<FileSnapshot[]> {
  const status = await files.statusOf(snapshot);
  const path = status.is === "moved" ? status.to : snapshot.path;
  const file = await files.read(path);
  if (file.kind === "folder") return [{ path }];
  if (file.kind !== "file") {
    warnings.push({ message: `${path} is gone or unreadable, so the decision no longer rests on it.` });
    return [];
  }
  const text = decodeText(file.bytes);
  const excerpts = snapshot.excerpts?.filter((excerpt) => containsAll(text, [excerpt])) ?? [];
  if (excerpts.length > 0) return [{ path, sha256: file.sha256, excerpts }];
  if (snapshot.excerpts) warnings.push({ message: `${path} has lost its excerpt, so any edit now makes it stale.` });
  return [{ path, sha256: file.sha256 }];
}

function markBrief({ view, files }: Draft, id: string): void {
  const bytes = readStoredBytes(view.location, briefFile(id));
  if (!bytes) return;
  const brief = withLineFeeds(decodeText(bytes));
  const marked = markedRevised(brief, id);
  if (marked !== brief) files.set(briefFile(id), styledLike(bytes, marked));
}

function warnOfLinks({ catalog, warnings }: View, entry: Entry, status: RevisionRequest["status"]): void {
  const later = successorIds(catalog, entry).join(", ");
  if (later) warnings.push({ message: `It stays superseded by ${later}. To bring it back, reject that.` });
  for (const { id } of tookEffect(status) ? [] : predecessors(catalog, entry)) {
    warnings.push({ message: `It no longer supersedes ${id}: a ${status} decision supersedes nothing.` });
  }
}
