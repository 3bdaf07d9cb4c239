import { rotatedPath } from "../../shared/storage/jsonl.ts";
import { portablePath } from "../../shared/storage/paths.ts";
import { decodeText } from "../../shared/storage/text_file.ts";
import { asObject, isObject, type JsonObject, quote, sameValue, tryParseJson } from "../../shared/values.ts";
import { decisionFields } from "../model/decision_fields.ts";
import type { Entry } from "../model/entry.ts";
import { textOf } from "../model/stored_values.ts";
import { briefFile, markedRevised, renderBrief } from "../rules/brief.ts";
import { editJson } from "../rules/json_edit.ts";
import {
  decisionsUsing,
  evidenceOf,
  predecessors,
  reachable,
  revisionsOf,
  successorIds,
  tookEffect,
} from "../rules/links.ts";
import { FORGOTTEN, type Forgotten, mapTexts, textsIn, withoutIds, withoutLinks } from "../rules/scrub.ts";
import { asBeforeAndAfter, changesIn } from "../rules/state_changes.ts";
import type { Draft } from "../store/draft.ts";
import { eventLogPath } from "../store/location.ts";
import { editableText, parseStored, readRecord, readStoredBytes, shownPath } from "../store/record_files.ts";
import { STATE_FILE, tryReadState } from "../store/state_file.ts";
import { requireRecord, type View } from "../store/view.ts";
import { defaultEvidenceSummary } from "./record.ts";

export type ForgetResult = {
  /** The ids of the records that were deleted. */
  removed: string[];
  /** The ids of the records that stay, but no longer mention those. */
  edited: string[];
  note: string;
};

type Scrub = (record: JsonObject) => JsonObject;

const NOTE = "Git history still holds whatever was committed, and so do other clones, worktrees and exported files.";

/** Deletes a record and what belongs to it alone, and takes every trace of them out of the state folder. */
export function forget(draft: Draft, request: { id: string }): ForgetResult {
  const { view } = draft;
  const { catalog } = view;
  const id = request.id.trim();
  // A merge can leave links to a record that the other branch forgot. Forgetting it again drops them.
  const isDangling = !catalog.find(id) && catalog.referrers(id).length > 0 &&
    !view.problems.some(({ path }) => path.endsWith(`/${id}.json`));
  const entry = isDangling ? undefined : requireRecord(view, id);
  const ids = new Set([
    id,
    ...[...revisionsOf(catalog, id), ...entry ? dependentsOf(view, entry) : []].map(({ id }) => id),
  ]);
  const removed = catalog.all().filter((other) => ids.has(other.id));
  // A decision that never took effect has no predecessors to hand on to its successor.
  const contentOf = (one: Entry): JsonObject => ({
    ...view.contentOf(one),
    ...!tookEffect(one.status) && { supersedes: [] },
  });
  const forgotten: Forgotten = new Map([[id, {}], ...removed.map((one) => [one.id, contentOf(one)] as const)]);

  for (const one of removed) {
    draft.files.set(one.file, null);
    if (readStoredBytes(view.location, briefFile(one.id))) draft.files.set(briefFile(one.id), null);
  }
  const scrub = scrubber(view, entry, forgotten);
  const edited = catalog.all().filter((other) => !ids.has(other.id) && !other.unreadable)
    .filter((other) => rewrite(draft, other.file, scrub));
  if (!tryReadState(view.location).problem) {
    rewrite(draft, STATE_FILE, (state) => mapTexts(state, (text) => withoutIds(text, forgotten)));
  }
  rewriteBriefs(draft, edited, forgotten, scrub);
  rewriteEventLog(draft, forgotten, scrub);
  draft.log("record.forgotten", { type: entry?.type });
  if (entry) warnOfEffects(view, entry);
  return { removed: [...new Set(removed.map(({ id }) => id))], edited: edited.map(({ id }) => id), note: NOTE };
}

/** The evidence that only a decision used, or the updates that undid an update and so repeat it. */
function dependentsOf({ catalog, contentOf }: View, entry: Entry): Entry[] {
  if (entry.type === "decision") {
    return evidenceOf(catalog, entry).filter((evidence) =>
      decisionsUsing(catalog, evidence).every(({ id }) => id === entry.id)
    );
  }
  if (entry.type !== "update") return [];
  return reachable(entry, ({ id }) => catalog.ofType("update").filter((other) => contentOf(other).undoes === id));
}

function scrubber(view: View, entry: Entry | undefined, forgotten: Forgotten): Scrub {
  const titles = entry?.type === "decision" ? [...forgotten.values()].flatMap(titlesIn) : [];
  const summaries = new Set(titles.map(defaultEvidenceSummary));
  const values = entry?.type === "update" ? valuesToForget(view, entry) : new Set();
  return (record) => {
    const next = mapTexts(
      withoutLinks(record, forgotten),
      (text) => summaries.has(text) ? defaultEvidenceSummary(FORGOTTEN) : withoutIds(text, forgotten),
    );
    if (values.size === 0 || !Array.isArray(next.changes)) return next;
    const changes = next.changes.filter(isObject)
      .map((change) => ({ ...mapTexts(change, (text) => values.has(text) ? FORGOTTEN : text), path: change.path }));
    return { ...next, changes };
  };
}

/** A decision's title, or the one that a revision replaced. */
function titlesIn(record: JsonObject): string[] {
  return textsIn([record.title, asObject(record.original).title]);
}

/** The texts that an update added or removed, which other updates repeat. Those still in the state are only named. */
function valuesToForget(view: View, update: Entry): Set<string> {
  const texts = changesIn(view.contentOf(update)).map(asBeforeAndAfter).flatMap((change) => {
    const [before, after] = [new Set(textsIn(change.before)), new Set(textsIn(change.after))];
    return [...before, ...after].filter((text) => before.has(text) !== after.has(text));
  });
  const current = new Set(textsIn(tryReadState(view.location).state));
  const kept = texts.find((text) => current.has(text));
  if (kept !== undefined) {
    const message = `${STATE_FILE} still holds ${quote(kept)}. ` +
      "To erase it, remove it with update_state, then forget that update.";
    view.warnings.push({ message });
  }
  return new Set(texts.filter((text) => !current.has(text)));
}

/** Drafts a JSON file with `change` applied, and says whether that made a difference. */
function rewrite({ view: { location }, files }: Draft, file: string, change: Scrub): boolean {
  const bytes = readStoredBytes(location, file);
  if (!bytes) return false;
  const stored = parseStored(location, file, bytes);
  const next = change(stored);
  if (sameValue(next, stored)) return false;
  files.set(file, editJson(editableText(location, file, bytes), next, shownPath(location, file)));
  return true;
}

/** A brief quotes its decision's evidence and names its predecessors, so it is written anew from what stays. */
function rewriteBriefs({ view, files }: Draft, edited: readonly Entry[], forgotten: Forgotten, scrub: Scrub): void {
  const { catalog, location } = view;
  const stays = ({ id }: Entry): boolean => !forgotten.has(id);
  const affected = edited.flatMap((entry) => entry.type === "evidence" ? decisionsUsing(catalog, entry) : entry);
  for (const entry of new Set(affected.filter(stays))) {
    const { id, date = "" } = entry;
    if (entry.type !== "decision" || !readStoredBytes(location, briefFile(id))) continue;
    const record = scrub(readRecord(location, entry.file));
    const brief = renderBrief({
      ...decisionFields(record),
      id,
      title: textOf(record.title) ?? entry.title,
      status: textOf(record.status) ?? "accepted",
      time: date,
      replaced: predecessors(catalog, entry).filter(stays),
      evidence: evidenceOf(catalog, entry).filter(stays).map((evidence) => scrub(view.contentOf(evidence))),
    });
    files.set(briefFile(id), revisionsOf(catalog, id).some(stays) ? markedRevised(brief, id) : brief);
  }
}

function rewriteEventLog({ view: { location }, files }: Draft, forgotten: Forgotten, scrub: Scrub): void {
  const log = portablePath(location.folder, eventLogPath(location));
  for (const file of [log, rotatedPath(log)]) {
    const bytes = readStoredBytes(location, file);
    if (!bytes) continue;
    // A torn line is dropped too, since nothing tells what it was about.
    const events = decodeText(bytes).split("\n").map(tryParseJson).filter(isObject)
      .filter(({ payload }) => !forgotten.has(String(asObject(payload).id)));
    files.set(
      file,
      events.map((event) => `${JSON.stringify({ ...event, payload: scrub(asObject(event.payload)) })}\n`).join(""),
    );
  }
}

function warnOfEffects({ catalog, warnings }: View, entry: Entry): void {
  for (const earlier of successorIds(catalog, entry).length === 0 ? predecessors(catalog, entry) : []) {
    warnings.push({
      message: `It superseded ${earlier.id}, which may now stand again. Deprecate that if it should not.`,
    });
  }
  if (entry.sourcePath) {
    warnings.push({
      message: `It was imported from ${entry.sourcePath}. Delete that file, or import-adr brings it back.`,
    });
  }
}
