import { rotatedPath } from "../../shared/storage/jsonl.ts";
import { portablePath } from "../../shared/storage/paths.ts";
import { decodeText } from "../../shared/storage/text_file.ts";
import {
  asObject,
  isObject,
  isTextList,
  type JsonObject,
  objectsIn,
  quote,
  sameValue,
  tryParseJson,
} from "../../shared/values.ts";
import { decisionFields } from "../model/decision_fields.ts";
import { type Entry, recordFile } from "../model/entry.ts";
import { stepsOf, valueAt, without } from "../model/json_values.ts";
import { textOf, textsOf } from "../model/stored_values.ts";
import { briefFile, markedRevised, renderBrief } from "../rules/brief.ts";
import { isGeneratedId, slugOf } from "../rules/ids.ts";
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
  pathWithoutKeys,
  pointersIn,
  scalarsIn,
  type StateValue,
  withoutIds,
  withoutKeys,
  withoutLinks,
  withoutValues,
} from "../rules/scrub.ts";
import { asBeforeAndAfter, type Change, changesIn } from "../rules/state_changes.ts";
import type { Draft } from "../store/draft.ts";
import { eventLogPath } from "../store/location.ts";
import { editableText, parseStored, readRecord, readStoredBytes, shownPath } from "../store/record_files.ts";
import { readState, STATE_FILE, tryReadState } from "../store/state_file.ts";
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

/** What the records that stay have taken from a forgotten one, besides its id. */
interface Traces {
  /** New ids for the records whose ids hold its words. */
  renamed: Map<string, string>;
  erase: Scrub;
}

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
  const traces = entry?.type === "update"
    ? tracesOfUpdate(view, entry)
    : entry?.type === "decision"
    ? tracesOfDecision(view, entry, forgotten)
    : { renamed: new Map<string, string>(), erase: (record: JsonObject) => record };
  const { renamed } = traces;
  const scrub = scrubber(forgotten, traces);
  const edited = catalog.all().filter((other) => !ids.has(other.id) && !other.unreadable)
    .filter((other) => rewrite(draft, other.file, scrub));
  for (const { id, type, file } of edited) {
    const newId = renamed.get(id);
    if (newId) draft.files.set(recordFile(type, newId), draft.files.get(file) ?? null).set(file, null);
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

function scrubber(forgotten: Forgotten, { renamed, erase }: Traces): Scrub {
  const withNewIds = (text: string): string =>
    [...renamed].reduce((rest, [from, to]) => rest.replaceAll(from, to), text);
  return (record) =>
    mapTexts(withoutLinks(erase(record), forgotten), (text) => withNewIds(withoutIds(text, forgotten)));
}

/** Evidence that was given with a decision takes its title and tags, and in release 0.1.0 its id held the title too. */
function tracesOfDecision({ catalog }: View, decision: Entry, forgotten: Forgotten): Traces {
  const summaries = [...forgotten.values()].flatMap(({ title, original }) => textsOf([title, asObject(original).title]))
    .map(defaultEvidenceSummary);
  const renamed = new Map<string, string>();
  const keptTags = new Map<unknown, string[]>();
  for (const evidence of evidenceOf(catalog, decision).filter(({ id }) => !forgotten.has(id))) {
    const { id, tags, callHash } = evidence;
    const slug = summaries.map((summary) => slugOf(summary)).find((slug) => id.includes(`-${slug}-`));
    if (slug) renamed.set(id, id.replace(slug, "evidence"));
    // Evidence from record_evidence, which has the hash of that call, has tags of its own.
    if (!tags || callHash || !sameValue(tags, decision.tags)) continue;
    const others = decisionsUsing(catalog, evidence).filter((other) => other.id !== decision.id);
    keptTags.set(id, tags.filter((tag) => others.some((other) => other.tags?.includes(tag))));
  }
  const erase: Scrub = (record) =>
    mapTexts(
      "tags" in record && keptTags.has(record.id) ? { ...record, tags: keptTags.get(record.id) } : record,
      (text) => summaries.includes(text) ? defaultEvidenceSummary(FORGOTTEN) : text,
    );
  return { renamed, erase };
}

/** Other updates repeat an update's values and keys, and one that has no reason is named after its keys. */
function tracesOfUpdate(view: View, update: Entry): Traces {
  // This throws for a conflicted or broken state. Read as empty, it would cost the history of values still in use.
  const { state } = readState(view.location);
  const changes = changesIn(view.contentOf(update)).map(asBeforeAndAfter);
  const [values, keys] = [valuesToForget(view, changes, state), keysToForget(changes, state)];
  const renamed = new Map<string, string>();
  for (const other of view.catalog.ofType("update").filter(({ id }) => keys.length > 0 && isGeneratedId(id))) {
    const content = view.contentOf(other);
    if (content.reason || changesIn(content).every(({ path }) => pathWithoutKeys(path, keys) === path)) continue;
    renamed.set(other.id, other.id.replace(/(?<=^upd-\d{8}-).+(?=-)/, "update"));
  }
  const erase: Scrub = ({ ...record }) => {
    if (Array.isArray(record.changes)) {
      record.changes = objectsIn(record.changes).map((change) => withoutKeys(withoutValues(change, values), keys));
    }
    // As an update's event lists them.
    if (isTextList(record.changed)) record.changed = record.changed.map((path) => pathWithoutKeys(path, keys));
    return record;
  };
  return { renamed, erase };
}

/** The pointers to the keys that an update added or removed, and that the state no longer has. Outer keys come first. */
function keysToForget(changes: readonly Change[], state: JsonObject): string[] {
  return changes.flatMap(({ path, ...change }) => {
    const [before, after] = [pointersIn(change.before, path), pointersIn(change.after, path)];
    return [...without(before, after), ...without(after, before)];
  }).filter((key) => valueAt(state, stepsOf(key)) === undefined);
}

/** What an update added or removed, which other updates repeat. A value that is still in the state is only named. */
function valuesToForget(view: View, changes: readonly Change[], state: JsonObject): StateValue[] {
  const values = changes.flatMap(({ path, ...change }) => {
    const [before, after] = [new Set(scalarsIn(change.before)), new Set(scalarsIn(change.after))];
    return [...before, ...after].filter((value) => before.has(value) !== after.has(value))
      .map((value) => ({ path, value }));
  });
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
