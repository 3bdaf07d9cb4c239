// A change to a source file, line by line.
import { diffArrays } from "diff";

export interface Line {
  /** Counts from 1. */
  number: number;
  from: number;
  to: number;
  /** Without its ending or trailing space. */
  text: string;
}

/** Lines that were replaced together. */
export interface Hunk {
  removed: Line[];
  added: Line[];
  /** The unchanged line before it, in the new text. */
  previous: Line | undefined;
}

/** A rewrite of more lines than this is taken as one hunk, since comparing costs the square of it. */
const MAX_CHANGED_LINES = 2000;

/** The lines that are not blank. A line's range takes in its ending. */
export function linesOf(text: string): Line[] {
  return [...text.matchAll(/[^\n]*\n|[^\n]+/g)]
    .map(({ 0: line, index: from }, at) => ({ number: at + 1, from, to: from + line.length, text: line.trimEnd() }))
    .filter((line) => line.text !== "");
}

export function lineAt(lines: readonly Line[], offset: number): Line | undefined {
  return lines.find(({ from, to }) => from <= offset && offset < to);
}

export function hunksBetween(before: Line[], after: Line[]): Hunk[] {
  const parts = diffArrays(before, after, {
    comparator: (a, b) => a.text === b.text,
    maxEditLength: MAX_CHANGED_LINES,
  });
  if (!parts) return [{ removed: before, added: after, previous: undefined }];
  const hunks: Hunk[] = [{ removed: [], added: [], previous: undefined }];
  for (const { added, removed, value } of parts) {
    if (added || removed) hunks.at(-1)?.[added ? "added" : "removed"].push(...value);
    else hunks.push({ removed: [], added: [], previous: value.at(-1) });
  }
  return hunks.filter(({ added, removed }) => added.length + removed.length > 0);
}
