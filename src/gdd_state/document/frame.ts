// Finds the frontmatter and the known blocks. These are the only faults that make a file unreadable.
import { ToolError } from "../../shared/errors.ts";
import { conflictLine } from "../../shared/storage/text_file.ts";
import type { Line, SourceText } from "./source_text.ts";

/** In their usual order. */
export const BLOCK_NAMES = [
  "position",
  "decisions",
  "must_haves",
  "prototyping",
  "quality_gate",
  "connections",
  "blockers",
  "parallelism_decision",
  "todos",
  "timestamps",
] as const;

export type BlockName = typeof BLOCK_NAMES[number];
export type Part = BlockName | "frontmatter";

/** The indexes of a part's opening and closing lines. */
export interface Span {
  readonly open: number;
  readonly close: number;
}

/** A STATE.md that can be read. Immutable: each edit gives a new one. */
export interface StateDocument {
  readonly source: SourceText;
  /** In the order of the file. */
  readonly spans: ReadonlyMap<Part, Span>;
}

/** @throws {ToolError} `PARSE_ERROR` */
export function toDocument(source: SourceText): StateDocument {
  const { lines } = source;
  refuseConflict(lines);
  const frontmatter = findFrontmatter(lines);
  const spans = new Map<Part, Span>([["frontmatter", frontmatter]]);
  for (let open = frontmatter.close + 1; open < lines.length; open++) {
    const tag = tagAt(lines, open);
    const name = tag && BLOCK_NAMES.find((known) => tag === `<${known}>`);
    if (!name) continue;
    if (spans.has(name)) throw parseError(open + 1, `a second <${name}> block starts. Merge it into the first`);
    let close = open + 1;
    for (const closer = `</${name}>`; tagAt(lines, close) !== closer; close++) {
      if (close >= lines.length) throw parseError(open + 1, `<${name}> is never closed. Add a line ${closer}`);
    }
    spans.set(name, { open, close });
    open = close;
  }
  if (!spans.has("position")) throw parseError(1, "the <position> block is missing. Add one, with a stage: line");
  return { source, spans };
}

function tagAt(lines: readonly Line[], at: number): string | undefined {
  const text = lines[at]?.text;
  return text?.startsWith("<") ? text.trimEnd() : undefined;
}

function refuseConflict(lines: readonly Line[]): void {
  const line = conflictLine(lines.map(({ text }) => text));
  if (line) throw parseError(line, "a git conflict starts. Resolve it");
}

function findFrontmatter(lines: readonly Line[]): Span {
  const open = lines.findIndex(({ text }) => text.trim() !== "");
  if (lines[open]?.text.trimEnd() !== "---") throw parseError(1, "the frontmatter is missing. Start with a line ---");
  const close = lines.findIndex(({ text }, at) => at > open && text.trimEnd() === "---");
  if (close === -1) throw parseError(1, "the frontmatter is never closed. End it with a line ---");
  return { open, close };
}

function parseError(line: number, problem: string): ToolError {
  const message = `Cannot read the state file: at line ${line}, ${problem}, then try again. Nothing was changed.`;
  return new ToolError("validation", "PARSE_ERROR", message, { line });
}
