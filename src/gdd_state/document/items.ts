// The lines of one part, as items that can be read, added, changed and removed.
import { invalid } from "../text_rules.ts";
import { BLOCK_NAMES, type BlockName, type Part, type Span, type StateDocument, toDocument } from "./frame.ts";

/** Gives what a line says, or `undefined` for a note, which is kept in the file and otherwise ignored. */
export type LineReader<Value> = (line: string) => Value | undefined;

export interface Item<Value> {
  /** The line's index in the file. */
  at: number;
  value: Value;
}

export function itemsOf<Value>(document: StateDocument, part: Part, read: LineReader<Value>): Item<Value>[] {
  return readEach(linesOf(document, part).live, read);
}

export function readEach<Value>(lines: Item<string>[], read: LineReader<Value>): Item<Value>[] {
  const items: Item<Value>[] = [];
  for (const { at, value: line } of lines) {
    const value = read(line);
    if (value !== undefined) items.push({ at, value });
  }
  return items;
}

/** Adds a line after the block's last non-blank one, creating the block if need be. */
export function appendLine(document: StateDocument, part: Part, text: string): StateDocument {
  const span = document.spans.get(part);
  if (!span) return part === "frontmatter" ? document : appendLine(withBlock(document, part), part, text);
  let at = span.close;
  while (part !== "frontmatter" && lineText(document, at - 1).trim() === "") at--;
  return insertLine(document, part, at, text);
}

export function insertLine(document: StateDocument, part: Part, at: number, text: string): StateDocument {
  refuseToCloseComment(document, part, at, text);
  return toDocument(document.source.insert(at, [text]));
}

export function rewriteLine(document: StateDocument, part: Part, at: number, text: string): StateDocument {
  refuseToCloseComment(document, part, at, text);
  return toDocument(document.source.rewrite(at, text));
}

export function removeLine(document: StateDocument, at: number): StateDocument {
  return toDocument(document.source.remove(at));
}

export function lineText(document: StateDocument, at: number): string {
  return document.source.lines[at]?.text ?? "";
}

/** Makes sure that a block exists, after the nearest one that precedes it in the usual order. */
export function withBlock(document: StateDocument, name: BlockName): StateDocument {
  if (document.spans.has(name)) return document;
  const earlier = BLOCK_NAMES.slice(0, BLOCK_NAMES.indexOf(name)).map((other) => document.spans.get(other));
  const after = earlier.findLast(Boolean)?.close ?? document.source.lines.length - 1;
  return toDocument(document.source.insert(after + 1, ["", `<${name}>`, `</${name}>`]));
}

export interface PartLines {
  live: Item<string>[];
  commented: Item<string>[];
  /** The index of the first comment that is never closed. From there on, a comment is only its own line. */
  leftOpen?: number;
}

/** A part's lines that are not blank. */
export function linesOf(document: StateDocument, part: Part): PartLines {
  const { open, close }: Span = document.spans.get(part) ?? { open: 0, close: 0 };
  const found: PartLines = { live: [], commented: [] };
  let commentEnd = -1;
  for (let at = open + 1; at < close; at++) {
    const value = lineText(document, at);
    const trimmed = value.trimStart();
    if (at > commentEnd && part !== "frontmatter" && trimmed.startsWith("<!--")) {
      let end = found.leftOpen === undefined ? at : close;
      while (end < close && !lineText(document, end).includes("-->")) end++;
      if (end === close) found.leftOpen ??= at;
      commentEnd = end === close ? at : end;
    }
    if (trimmed !== "") (at <= commentEnd ? found.commented : found.live).push({ at, value });
  }
  return found;
}

/** Text that closed a stray `<!--` would turn itself, and every entry in between, into a comment. */
function refuseToCloseComment(document: StateDocument, part: Part, at: number, text: string): void {
  const leftOpen = text.includes("-->") ? linesOf(document, part).leftOpen : undefined;
  if (leftOpen === undefined || leftOpen >= at) return;
  const line = leftOpen + 1;
  const message = `The text holds "-->", which would close the comment left open at line ${line} and hide what lies ` +
    "between. Close that comment, or reword the text.";
  throw invalid("OPEN_COMMENT", message, { line });
}
