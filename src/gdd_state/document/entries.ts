// Decisions, must-haves and blockers: one entry a line.
import type { Blocker, Decision, MustHave } from "../state.ts";
import { DECISION_STATUSES, memberOf } from "../vocabulary.ts";
import type { StateDocument } from "./frame.ts";
import {
  type Item,
  itemsOf,
  type LineReader,
  linesOf,
  lineText,
  type PartLines,
  readEach,
  rewriteLine,
} from "./items.ts";
import { findMustHaveStatus, type FoundStatus } from "./must_have_status.ts";
import type { Line } from "./source_text.ts";

export interface Entry<Status extends string = string> {
  id: string;
  text: string;
  status: Status;
}

/** How the lines of one numbered block are spelled. */
export interface EntryKind<Status extends string> {
  block: "decisions" | "must_haves";
  letter: "D" | "M";
  read: LineReader<Entry<Status>>;
  /** Finds the status in the text after the id, if one is spelled out. */
  findStatus(rest: string): FoundStatus<Status> | undefined;
  spellStatus(status: Status): string;
}

type IdNumber = number | bigint;

/** The id may be in bold, and follow a bullet, a number or a checkbox. */
const ENTRY_START = /^\s*(?:(?:[-*+]|\d+[.)])\s+)?(?:\[[ x]\]\s+)?(?:\*\*)?([DM]-\d+)(?:\*\*:|:\*\*(?=\s)|:)\s*/i;

/** An entry's id, with all before the text as `lead`. */
function splitEntry(line: string, letter: string): { lead: string; id: string; rest: string } | undefined {
  const match = ENTRY_START.exec(line);
  const id = match?.[1];
  if (!match || id?.[0]?.toUpperCase() !== letter) return undefined;
  return { lead: match[0], id, rest: line.slice(match[0].length).trimEnd() };
}

function entryKind<Status extends string>(
  spelling: Omit<EntryKind<Status>, "read">,
  defaultStatus: Status,
): EntryKind<Status> {
  function read(line: string): Entry<Status> | undefined {
    const { id, rest = "" } = splitEntry(line, spelling.letter) ?? {};
    if (id === undefined) return undefined;
    const found = spelling.findStatus(rest);
    return { id, text: rest.slice(0, found?.at).trimEnd(), status: found?.status ?? defaultStatus };
  }
  return { ...spelling, read };
}

export const DECISIONS: EntryKind<Decision["status"]> = entryKind({
  block: "decisions",
  letter: "D",
  findStatus(rest: string): FoundStatus<Decision["status"]> | undefined {
    const at = finalBracket(rest);
    const word = at === -1 ? "" : rest.slice(at).match(/^\([\s*`]*([\w-]+)/)?.[1] ?? "";
    const status = memberOf(DECISION_STATUSES, word);
    return status && { at, status, word };
  },
  spellStatus: (status) => `(${status})`,
}, "tentative");

export const MUST_HAVES: EntryKind<MustHave["status"]> = entryKind({
  block: "must_haves",
  letter: "M",
  findStatus: findMustHaveStatus,
  spellStatus: (status) => `| status: ${status}`,
}, "pending");

/** Where the bracket that ends the text opens, or -1. A remark in it may hold brackets of its own. */
function finalBracket(text: string): number {
  let depth = 0;
  for (let at = text.length - 1; at >= 0 && text.endsWith(")"); at--) {
    if (text[at] === ")") depth++;
    if (text[at] === "(" && --depth === 0) return at;
  }
  return -1;
}

export function entriesOf<Status extends string>(
  document: StateDocument,
  kind: EntryKind<Status>,
): Item<Entry<Status>>[] {
  return itemsOf(document, kind.block, kind.read);
}

/** Ids compare by number, so `M-1` is `M-01`. */
export function idNumber(id: string): IdNumber {
  const number = Number(id.slice(2));
  return Number.isSafeInteger(number) ? number : BigInt(id.slice(2));
}

export interface Lookup<Status extends string> {
  /** The entries with the id that was asked for. There is more than one only after a hand edit or a merge. */
  matches: Item<Entry<Status>>[];
  last?: Entry<Status>;
  count: number;
  /** One more than the highest id, passing over those that are taken inside comments. */
  nextId: string;
}

/** Unchanged lines are shared between edits. Reading 10,000 ids anew would put a write over its budget. */
const knownIds = new WeakMap<Line, IdNumber>();

function idOn(line: Line | undefined, letter: string): IdNumber | undefined {
  if (line === undefined) return undefined;
  const known = knownIds.get(line);
  if (known !== undefined) return known;
  const id = splitEntry(line.text, letter)?.id;
  return id === undefined ? undefined : knownIds.set(line, idNumber(id)).get(line);
}

/** What adding or updating an entry needs to know of its block. Of most entries, that is only the id. */
export function lookUp<Status extends string>(
  document: StateDocument,
  kind: EntryKind<Status>,
  id?: string,
): Lookup<Status> {
  const lines = linesOf(document, kind.block);
  const numberOf = ({ at }: Item<string>): IdNumber | undefined => idOn(document.source.lines[at], kind.letter);
  const entries = lines.live.filter((line) => numberOf(line) !== undefined);
  const commented = commentedEntries(lines, kind.read).map(({ value }) => idNumber(value.id));
  const numbers = entries.length > 0 ? entries.map((line) => numberOf(line) ?? 0) : commented;
  let next = BigInt(numbers.reduce((a, b) => a > b ? a : b, 0)) + 1n;
  for (const taken = new Set(commented.map(BigInt)); taken.has(next);) next++;
  return {
    matches: id === undefined ? [] : readEach(entries.filter((line) => numberOf(line) === idNumber(id)), kind.read),
    last: readEach(entries.slice(-1), kind.read)[0]?.value,
    count: entries.length,
    nextId: `${kind.letter}-${next}`,
  };
}

/** The entries inside a block's comments, without the template's examples, such as `D-01: [decision text]`. */
export function commentedEntries<Value extends { text: string }>(
  { commented }: PartLines,
  read: LineReader<Value>,
): Item<Value>[] {
  return readEach(commented, (line) => read(line.replace(/^\s*<!--+|--+>.*/g, "").trim()))
    .filter(({ value }) => !/^(\[[^\]]*\]|<[^>]*>)$/.test(value.text));
}

export function entryLine<Status extends string>(kind: EntryKind<Status>, { id, text, status }: Entry<Status>): string {
  return `${id}: ${text} ${kind.spellStatus(status)}`;
}

/** Changes an entry's text or status, keeping its indentation, bullet, id and any remark that fits the new status. */
export function updateEntry<Status extends string>(
  document: StateDocument,
  kind: EntryKind<Status>,
  { at, value }: Item<Entry<Status>>,
  { text, status }: Omit<Entry<Status>, "id">,
): StateDocument {
  if (text === value.text && status === value.status) return document;
  const { lead = "", rest = "" } = splitEntry(lineText(document, at), kind.letter) ?? {};
  const found = kind.findStatus(rest);
  const typed = found ? rest.slice(found.at) : "";
  const kept = status === found?.status ? typed : typed.replace(found?.word ?? "", status);
  const readsBack = kind.findStatus(`${text} ${kept}`);
  const suffix = readsBack?.status === status && readsBack.at === text.length + 1 ? kept : kind.spellStatus(status);
  return rewriteLine(document, kind.block, at, `${lead.replace(/:$/, ": ")}${text} ${suffix}`);
}

export function readBlocker(line: string): Blocker | undefined {
  const [, stage, date, text = ""] = line.trim().match(/^\[([^\]]+)\]\s*\[([^\]]+)\]:\s*(.*)$/s) ?? [];
  return stage && date ? { stage, date, text } : undefined;
}

export function blockersOf(document: StateDocument): Item<Blocker>[] {
  return itemsOf(document, "blockers", readBlocker);
}

export function blockerLine({ stage, date, text }: Blocker): string {
  return `[${stage}] [${date}]: ${text}`;
}
