// Decisions, must-haves and blockers: one entry a line.
import type { Blocker, Decision, MustHave } from "../state.ts";
import { DECISION_STATUSES, memberOf, MUST_HAVE_STATUSES } from "../vocabulary.ts";
import type { StateDocument } from "./frame.ts";
import { type Item, itemsOf, type LineReader, lineText, remembering, rewriteLine, visitContent } from "./items.ts";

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
  /** Only the entry's id, as a number, which is all that adding to a long block needs of it. */
  readNumber: LineReader<IdNumber>;
  /** Where the status starts in the text after the id, if a status is spelled out. */
  findStatus(rest: string): { at: number; status: Status } | undefined;
  spellStatus(status: Status): string;
}

type IdNumber = number | bigint;

const ENTRY_LINE = /^(\s*(?:[-*]\s+)?([DM]-\d+):\s*)(.*)$/is;

function entryKind<Status extends string>(
  spelling: Omit<EntryKind<Status>, "read" | "readNumber">,
  defaultStatus: Status,
): EntryKind<Status> {
  function split(line: string): { id: string; rest: string } | undefined {
    const [, , id, rest = ""] = line.trimEnd().match(ENTRY_LINE) ?? [];
    return id?.[0]?.toUpperCase() === spelling.letter ? { id, rest } : undefined;
  }

  const read = remembering((line): Entry<Status> | undefined => {
    const { id, rest = "" } = split(line) ?? {};
    if (id === undefined) return undefined;
    const found = spelling.findStatus(rest);
    return { id, text: rest.slice(0, found?.at).trimEnd(), status: found?.status ?? defaultStatus };
  });
  const readNumber = remembering((line) => {
    const id = split(line)?.id;
    return id === undefined ? undefined : idNumber(id);
  });
  return { ...spelling, read, readNumber };
}

export const DECISIONS: EntryKind<Decision["status"]> = entryKind({
  block: "decisions",
  letter: "D",
  findStatus(rest: string): { at: number; status: Decision["status"] } | undefined {
    const at = finalBracket(rest);
    const status = at === -1 ? undefined : memberOf(DECISION_STATUSES, rest.slice(at).match(/^\(\s*([\w-]+)/)?.[1]);
    return status && { at, status };
  },
  spellStatus: (status) => `(${status})`,
}, "tentative");

export const MUST_HAVES: EntryKind<MustHave["status"]> = entryKind({
  block: "must_haves",
  letter: "M",
  findStatus(rest: string): { at: number; status: MustHave["status"] } | undefined {
    const at = rest.lastIndexOf("|");
    const status = memberOf(MUST_HAVE_STATUSES, rest.slice(at).match(/^\|\s*status:\s*(\w+)$/i)?.[1]);
    return status && { at, status };
  },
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
  /** The entries with the id that was asked for. More than one only after a hand edit or a merge. */
  matches: Item<Entry<Status>>[];
  count: number;
  nextId: string;
}

export function lookUp<Status extends string>(
  document: StateDocument,
  kind: EntryKind<Status>,
  id?: string,
): Lookup<Status> {
  const wanted = id === undefined ? undefined : idNumber(id);
  const matches: Item<Entry<Status>>[] = [];
  let highest: IdNumber = 0;
  let count = 0;
  visitContent(document, kind.block, (line, at) => {
    const number = kind.readNumber(line);
    if (number === undefined) return;
    count++;
    if (number > highest) highest = number;
    const value = number === wanted && kind.read(line);
    if (value) matches.push({ at, value });
  });
  return { matches, count, nextId: `${kind.letter}-${BigInt(highest) + 1n}` };
}

export function entryLine<Status extends string>(kind: EntryKind<Status>, { id, text, status }: Entry<Status>): string {
  return `${id}: ${text} ${kind.spellStatus(status)}`;
}

/** Changes an entry's text or status, keeping its indentation, bullet, id and any remark beside the status. */
export function updateEntry<Status extends string>(
  document: StateDocument,
  kind: EntryKind<Status>,
  { at, value }: Item<Entry<Status>>,
  { text, status }: Omit<Entry<Status>, "id">,
): StateDocument {
  if (text === value.text && status === value.status) return document;
  const [, lead = "", , rest = ""] = lineText(document, at).trimEnd().match(ENTRY_LINE) ?? [];
  const found = kind.findStatus(rest);
  const suffix = found ? rest.slice(found.at).replace(new RegExp(found.status, "i"), status) : kind.spellStatus(status);
  return rewriteLine(document, kind.block, at, `${lead.replace(/:$/, ": ")}${text} ${suffix}`);
}

export const readBlocker: LineReader<Blocker> = remembering((line) => {
  const [, stage, date, text = ""] = line.trim().match(/^\[([^\]]+)\]\s*\[([^\]]+)\]:\s*(.*)$/s) ?? [];
  return stage && date ? { stage, date, text } : undefined;
});

export function blockersOf(document: StateDocument): Item<Blocker>[] {
  return itemsOf(document, "blockers", readBlocker);
}

export function blockerLine({ stage, date, text }: Blocker): string {
  return `[${stage}] [${date}]: ${text}`;
}
