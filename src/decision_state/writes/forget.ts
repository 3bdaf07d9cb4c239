import { rotatedPath } from "../../shared/storage/jsonl.ts";
import { portablePath } from "../../shared/storage/paths.ts";
import { decodeText } from "../../shared/storage/text_file.ts";
import { asObject, isObject, type JsonObject, objectsIn, quote, sameValue, tryParseJson } from "../../shared/values.ts";
import { decisionFields } from "../model/decision_fields.ts";
import { type Entry, recordFile } from "../model/entry.ts";
import { stepsOf, valueAt } from "../model/json_values.ts";
import { textOf, textsOf } from "../model/stored_values.ts";
import { briefFile, markedRevised, renderBrief } from "../rules/brief.ts";
import { slugOf } from "../rules/ids.ts";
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
import {
  FORGOTTEN,
  type Forgotten,
  mapTexts,
  scalarsIn,
  type StateValue,
  withoutIds,
  withoutLinks,
  withoutValues,
} from "../rules/scrub.ts";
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
  const renamed = newEvidenceIds(view, entry, forgotten);
  const scrub = scrubber(view, entry, forgotten, renamed);
  const edited = catalog.all().filter((other) => !ids.has(other.id) && !other.unreadable)
    .filter((other) => rewrite(draft, other.file, scrub));
  for (const { id, file } of edited) {
    const newId = renamed.get(id);
    if (newId) draft.files.set(recordFile("evidence", newId), draft.files.get(file) ?? null).set(file, null);
  }
  if (!tryReadState(view.location).problem) {
    rewrite(draft, STATE_FILE, (state) => mapTexts(state, (text) => withoutIds(text, forgotten)));
  }
  rewriteBriefs(draft, edited, forgotten, scrub);
  rewriteEventLog(draft, forgotten, scrub);
  draft.log("record.forgotten", { type: entry?.type });
  if (entry) warnOfEffects(view, entry);
  return {
    removed: [...new Set(removed.map(({ id }) => id))],
    edited: edited.map(({ id }) => renamed.get(id) ?? id),
    note: NOTE,
  };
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

/** Release 0.1.0 put a decision's title into the id of its evidence. Evidence that stays gets an id without it. */
function newEvidenceIds({ catalog }: View, entry: Entry | undefined, forgotten: Forgotten): Map<string, string> {
  const kept = entry?.type === "decision" ? evidenceOf(catalog, entry).filter(({ id }) => !forgotten.has(id)) : [];
  const slugs = defaultSummaries(forgotten).map((summary) => slugOf(summary));
  return new Map(kept.flatMap(({ id }) => {
    const slug = slugs.find((slug) => id.includes(`-${slug}-`));
    return slug ? [[id, id.replace(slug, "evidence")]] : [];
  }));
}

function scrubber(view: View, entry: Entry | undefined, forgotten: Forgotten, renamed: Map<string, string>): Scrub {
  const summaries = new Set(entry?.type === "decision" ? defaultSummaries(forgotten) : []);
  const values = entry?.type === "update" ? valuesToForget(view, entry) : [];
  return (record) => {
    const next = mapTexts(
      withoutLinks(record, forgotten),
      (text) =>
        summaries.has(text) ? defaultEvidenceSummary(FORGOTTEN) : renamed.get(text) ?? withoutIds(text, forgotten),
    );
    if (values.length === 0 || !Array.isArray(next.changes)) return next;
    return { ...next, changes: objectsIn(next.changes).map((change) => withoutValues(change, values)) };
  };
}

/** What evidence without a summary of its own is called, after each title that the forgotten records have had. */
function defaultSummaries(forgotten: Forgotten): string[] {
  return [...forgotten.values()].flatMap(({ title, original }) => textsOf([title, asObject(original).title]))
    .map(defaultEvidenceSummary);
}

/** What an update added or removed, which other updates repeat. A value that is still in the state is only named. */
function valuesToForget(view: View, update: Entry): StateValue[] {
  const values = changesIn(view.contentOf(update)).map(asBeforeAndAfter).flatMap(({ path, ...change }) => {
    const [before, after] = [new Set(scalarsIn(change.before)), new Set(scalarsIn(change.after))];
    return [...before, ...after].filter((value) => before.has(value) !== after.has(value))
      .map((value) => ({ path, value }));
  });
  const { state } = tryReadState(view.location);
  const current = new Set(scalarsIn(state));
  const isCurrent = ({ path, value }: StateValue): boolean =>
    typeof value === "string" ? current.has(value) : scalarsIn(valueAt(state, stepsOf(path))).includes(value);
  const kept = values.find(isCurrent);
  if (kept) {
    const message = `${STATE_FILE} still holds ${quote(kept.value)}. ` +
      "To erase it, remove it with update_state, then forget that update.";
    view.warnings.push({ message });
  }
  return values.filter((value) => !isCurrent(value));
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
