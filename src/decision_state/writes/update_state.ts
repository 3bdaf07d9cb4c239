import { ToolError } from "../../shared/errors.ts";
import { formatJson } from "../../shared/storage/json_file.ts";
import { redact } from "../../shared/storage/redact.ts";
import { isObject, type JsonObject, quote, sameValue } from "../../shared/values.ts";
import type { Catalog } from "../rules/catalog.ts";
import type { Draft } from "../store/draft.ts";
import type { Entry } from "../model/entry.ts";
import { requireRecord } from "../store/view.ts";
import {
  applyEdit,
  changesBetween,
  changesIn,
  removedBy,
  type RemovedItem,
  type StateEdit,
  storedChange,
  valueBefore,
} from "../rules/state_changes.ts";
import { contentHash, stepsOf, valueAt, withValueAt } from "../model/json_values.ts";
import { readState, STATE_FILE, type StateFile } from "../store/state_file.ts";
import { editJson } from "../rules/json_edit.ts";
import { FORGOTTEN, scalarsIn } from "../rules/scrub.ts";
import { editableText, shownPath } from "../store/record_files.ts";

const MAX_STATE_BYTES = 256 * 1024;
const LARGE_STATE_BYTES = 16 * 1024;

export interface UpdateRequest extends StateEdit {
  reason?: string;
  expected_revision?: string;
}

export type Updated = { revision: string; update_id: string | null; changed: string[]; removed: RemovedItem[] };

export async function updateState(draft: Draft, request: UpdateRequest): Promise<Updated> {
  const file = readState(draft.view.location);
  const { expected_revision: expected } = request;
  const revision = await contentHash(file.state);
  if (expected !== undefined && expected !== revision) {
    const message = `The state has changed since revision ${quote(expected)}, and is now at ${revision}. ` +
      "Call get_state and repeat the change, or use append and remove, which need no revision.";
    throw new ToolError("state_conflict", "STALE_REVISION", message, { revision });
  }
  const next = applyEdit(file.state, request, (message) => draft.view.warnings.push({ message }));
  if (sameValue(next, file.state)) return { revision, update_id: null, changed: [], removed: [] };
  return await saveState(draft, file, next, { reason: request.reason });
}

/** Restores what an update replaced. @throws {ToolError} `UNDO_CONFLICT` if any of that has changed since. */
export async function undoUpdate(draft: Draft, id: string): Promise<Updated> {
  const changes = changesIn(draft.view.contentOf(requireRecord(draft.view, id, "update")));
  const file = readState(draft.view.location);
  const moved: string[] = [];
  let next = file.state;
  for (const change of changes) {
    const steps = stepsOf(change.path);
    const before = isObject(valueAt(file.state, steps.slice(0, -1))) &&
      await valueBefore(change, valueAt(file.state, steps));
    if (before) next = withValueAt(next, steps, before.value);
    else moved.push(change.path);
  }
  if (moved.length > 0) {
    const message = `Cannot undo ${id}: ${moved.slice(0, 10).join(", ")} changed after it. ` +
      "Undo the later updates first, or set the value with update-state.";
    throw new ToolError("state_conflict", "UNDO_CONFLICT", message, { paths: moved.slice(0, 10) });
  }
  if (scalarsIn(next).includes(FORGOTTEN) && !scalarsIn(file.state).includes(FORGOTTEN)) {
    const message = `Cannot undo ${id}: a value that it replaced has been forgotten. Set the value with update-state.`;
    throw new ToolError("state_conflict", "UNDO_CONFLICT", message, {
      paths: changes.slice(0, 10).map(({ path }) => path),
    });
  }
  return await saveState(draft, file, next, { reason: `Undo ${id}`, undoes: id });
}

/** The updates that no other has followed. After a merge there is one for each branch. */
export function newestUpdates(catalog: Catalog): Entry[] {
  return catalog.ofType("update").filter(({ id }) => catalog.referrers(id).length === 0);
}

/** Drafts the new state with the record of what it replaces. */
export async function saveState(
  draft: Draft,
  { state, bytes }: StateFile,
  next: JsonObject,
  about: { reason?: string; undoes?: string },
): Promise<Updated> {
  const { location } = draft.view;
  const text = bytes
    ? editJson(editableText(location, STATE_FILE, bytes), next, shownPath(location, STATE_FILE))
    : formatJson(next);
  checkSize(draft, new TextEncoder().encode(text).length, bytes?.length ?? 0);
  const changes = changesBetween(state, next);
  const changed = changes.map(({ path }) => path);
  const revision = await contentHash(next);
  const parents = newestUpdates(draft.view.catalog).map(({ id }) => id).sort();
  // A secret that was typed into the file by hand must not live on in the record of its removal.
  const id = draft.add("update", about.undoes ? "undo" : about.reason ?? redact(changed).join(" "), {
    ...about,
    revision,
    parents,
    changes: redact(await Promise.all(changes.map(storedChange))),
  });
  draft.files.set(STATE_FILE, text);
  return { revision, update_id: id, changed, removed: changes.flatMap(removedBy) };
}

/** A file that is already too large may still be made smaller. */
function checkSize({ view }: Draft, size: number, sizeBefore: number): void {
  const advice = "Remove what no longer holds, and keep details in decisions and evidence.";
  if (size > MAX_STATE_BYTES && size > sizeBefore) {
    const message = `state.json would take ${size} bytes, and the limit is ${MAX_STATE_BYTES} (256 KiB). ${advice}`;
    throw new ToolError("validation", "VALIDATION_STATE_TOO_LARGE", message, { maxStateBytes: MAX_STATE_BYTES });
  }
  if (size >= LARGE_STATE_BYTES) {
    view.warnings.push({ message: `state.json takes ${Math.round(size / 1024)} KiB of its 256 KiB. ${advice}` });
  }
}
