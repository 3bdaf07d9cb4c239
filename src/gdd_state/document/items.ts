// The lines of one part, as items that can be read, added, changed and removed.
import { invalid } from "../text_rules.ts";
import { BLOCK_NAMES, type BlockName, type Part, type Span, type StateDocument, toDocument } from "./frame.ts";
import type { Line } from "./source_text.ts";

/** Gives what a line says, or `undefined` for a note, which is kept in the file and otherwise ignored. */
export type LineReader<Value> = (line: Line) => Value | undefined;

export interface Item<Value> {
  /** The line's index in the file. */
  at: number;
  value: Value;
}

export function itemsOf<Value>(document: StateDocument, part: Part, read: LineReader<Value>): Item<Value>[] {
  const items: Item<Value>[] = [];
  visitContent(document, part, (line, at) => {
    const value = read(line);
    if (value !== undefined) items.push({ at, value });
  });
  return items;
}

/** Spares a write to a long file from reading every line again. */
export function remembering<Value>(read: (text: string) => Value | undefined): LineReader<Value> {
  const known = new WeakMap<Line, Value>();
  return (line) => {
    let value = known.get(line);
    if (value === undefined && (value = read(line.text)) !== undefined) known.set(line, value);
    return value;
  };
}

/** Adds a line after the block's last non-blank one, creating the block if need be. */
export function appendLine(document: StateDocument, part: Part, text: string): StateDocument {
  const span = document.spans.get(part);
  if (!span) return part === "frontmatter" ? document : appendLine(withBlock(document, part), part, text);
  let at = span.close;
  while (part !== "frontmatter" && document.source.lines[at - 1]?.lead === "") at--;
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

/** Visits each line that is neither blank nor a comment. Returns the index of the first comment left open. */
export function visitContent(
  document: StateDocument,
  part: Part,
  visit: (line: Line, at: number) => void,
): number | undefined {
  const { lines } = document.source;
  const { open, close }: Span = document.spans.get(part) ?? { open: 0, close: 0 };
  let leftOpen: number | undefined;
  for (let at = open + 1; at < close; at++) {
    const line = lines[at];
    if (!line?.lead) continue;
    if (part === "frontmatter" || line.lead !== "<" || !line.text.trimStart().startsWith("<!--")) visit(line, at);
    else if (leftOpen === undefined) {
      let end = at;
      while (end < close && !lines[end]?.text.includes("-->")) end++;
      if (end < close) at = end;
      else leftOpen = at;
    }
  }
  return leftOpen;
}

/** Text that closed a stray `<!--` would turn itself, and every entry in between, into a comment. */
function refuseToCloseComment(document: StateDocument, part: Part, at: number, text: string): void {
  const leftOpen = text.includes("-->") ? visitContent(document, part, () => {}) : undefined;
  if (leftOpen === undefined || leftOpen >= at) return;
  const line = leftOpen + 1;
  const message = `The text holds "-->", which would close the comment left open at line ${line} and hide what lies ` +
    "between. Close that comment, or reword the text.";
  throw invalid("OPEN_COMMENT", message, { line });
}
