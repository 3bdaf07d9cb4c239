// Changes that span files. An undo journal is made durable first; removing it is the moment of commit.
import { dirname, join, relative } from "node:path";
import { brokenFile } from "../errors.ts";
import { isObject } from "../values.ts";
import { discard, stageFile, writeAtomically } from "./atomic_write.ts";
import { disk } from "./disk.ts";
import { fileHolds, readBytesIfPresent, statIfPresent } from "./files.ts";
import { confirmDurable, ensureIgnoredFolder, removeIfPresent, syncFolder } from "./folders.ts";
import { readJsonFile } from "./json_file.ts";
import { resolveInside } from "./paths.ts";
import { explainWriteError } from "./write_errors.ts";

export interface FileChange {
  /** Inside the area's root: relative to it, or absolute. */
  path: string;
  /** The new text, or `null` to remove the file. */
  content: string | null;
}

export interface TransactionArea {
  /** No change may lead outside this folder. */
  root: string;
  /** Holds the journal and temporary files. Git ignores it. One lock must guard all writes that use it. */
  scratch: string;
}

interface JournalEntry {
  path: string;
  /** Base64, since a hand-edited file need not be valid UTF-8. */
  before: string | null;
  after: string | null;
}

const JOURNAL_FORMAT = 1;

/**
 * Applies all changes or none, durably. Hold the area's lock, and call `recoverChanges` before reading what the
 * changes are based on.
 *
 * @throws {ToolError} `WRITE_FAILED`, with every file as it was, or `WRITE_NOT_DURABLE`, with every change made.
 */
export function commitChanges(area: TransactionArea, changes: FileChange[]): void {
  const steps = changes.map(({ path, content }, index) => ({
    target: resolveInside(area.root, path),
    temporary: join(area.scratch, `${index}.tmp`),
    content,
  }));
  const [first] = steps;
  if (!first) return;
  ensureIgnoredFolder(area.scratch);
  if (steps.length === 1 && first.content !== null) {
    writeAtomically(first.target, first.content, { temporary: first.temporary });
    return;
  }

  let entries: JournalEntry[] = [];
  try {
    entries = steps.map(({ target, content }) => journalEntry(area, target, content));
    for (const { target, temporary, content } of steps) if (content !== null) stageFile(temporary, target, content);
    writeJournal(area, entries);
    for (const { target, temporary, content } of steps) {
      if (content === null) removeIfPresent(target);
      else disk.rename(temporary, target);
    }
    syncParents(steps.map(({ target }) => target));
    removeIfPresent(journalPath(area));
  } catch (error) {
    for (const { temporary } of steps) discard(temporary);
    try {
      rollBack(area, entries);
    } catch {
      // The journal is still there, so the next call finishes the roll-back.
    }
    throw explainWriteError(error, area.root);
  }
  // With the journal gone there is no going back: a roll-back that failed halfway could never be finished.
  confirmDurable(area.scratch, area.root);
}

/**
 * Call it before answering that a change was already made: its writer may have been killed before the last sync.
 *
 * @param folders Those that such a change may be in, relative to the area's root.
 * @throws {ToolError} `WRITE_NOT_DURABLE`
 */
export function confirmChanges(area: TransactionArea, folders: readonly string[] = []): void {
  for (const folder of [area.scratch, area.root, ...folders.map((name) => join(area.root, name))]) {
    confirmDurable(folder);
  }
}

/** Whether a change is under way or was cut short. A reader that sees one takes the lock and recovers. */
export function hasUnfinishedChanges(area: TransactionArea): boolean {
  return statIfPresent(journalPath(area)) !== undefined;
}

/**
 * Undoes a change that a crash cut short. Hold the area's lock.
 *
 * @returns the absolute paths that the change was about; none if there was nothing to undo.
 */
export function recoverChanges(area: TransactionArea): string[] {
  const path = journalPath(area);
  const journal = readJsonFile(path, { newestFormat: JOURNAL_FORMAT });
  if (!journal) return [];
  const { entries } = journal;
  if (!Array.isArray(entries) || !entries.every(isJournalEntry)) {
    throw brokenFile(path, "is not a journal of unfinished changes", "Move it away, then try again");
  }
  try {
    rollBack(area, entries);
  } catch (error) {
    throw explainWriteError(error, area.root);
  }
  return entries.map((entry) => join(area.root, entry.path));
}

function rollBack(area: TransactionArea, entries: JournalEntry[]): void {
  const targets = entries.map(({ path, before, after }) => {
    const target = resolveInside(area.root, path);
    // A file that holds anything else was never replaced, or has been edited since. Either way it is not ours.
    if (!holds(target, after)) return target;
    if (before === null) removeIfPresent(target);
    else writeAtomically(target, fromBase64(before), { temporary: join(area.scratch, "undo.tmp") });
    return target;
  });
  syncParents(targets);
  removeIfPresent(journalPath(area));
  syncFolder(area.scratch);
}

function holds(path: string, text: string | null): boolean {
  return text === null ? !statIfPresent(path) : fileHolds(path, new TextEncoder().encode(text));
}

function syncParents(paths: string[]): void {
  for (const folder of new Set(paths.map((path) => dirname(path)))) if (statIfPresent(folder)) syncFolder(folder);
}

function journalPath(area: TransactionArea): string {
  return join(area.scratch, "journal.json");
}

function journalEntry(area: TransactionArea, target: string, after: string | null): JournalEntry {
  const before = readBytesIfPresent(target);
  return { path: relative(area.root, target), before: before ? toBase64(before) : null, after };
}

function writeJournal(area: TransactionArea, entries: JournalEntry[]): void {
  const temporary = join(area.scratch, "journal.tmp");
  stageFile(temporary, journalPath(area), JSON.stringify({ format: JOURNAL_FORMAT, entries }));
  disk.rename(temporary, journalPath(area));
  syncFolder(area.scratch);
}

function isJournalEntry(value: unknown): value is JournalEntry {
  return isObject(value) && typeof value.path === "string" &&
    [value.before, value.after].every((side) => side === null || typeof side === "string");
}

function toBase64(bytes: Uint8Array): string {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

function fromBase64(text: string): Uint8Array {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
}
