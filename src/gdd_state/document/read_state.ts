import { quote } from "../../shared/values.ts";
import type { State } from "../state.ts";
import { DECISIONS, MUST_HAVES, readBlocker } from "./entries.ts";
import type { BlockName, StateDocument } from "./frame.ts";
import { itemsOf, type LineReader } from "./items.ts";
import {
  isNumeric,
  linesWithKey,
  PAIR_READERS,
  readConnections,
  readFrontmatter,
  readPosition,
  readTimestamps,
} from "./key_values.ts";
import { readRun, readSketch, readSkipped, readSpike } from "./tags.ts";

export type LineWarning = { line: number; message: string };

/** The line ranges before the first block and after the last. */
export function proseRanges({ spans, source }: StateDocument): Record<"preamble" | "trailer", [number, number]> {
  const [frontmatter, ...blocks] = spans.values();
  return {
    preamble: [(frontmatter?.close ?? 0) + 1, blocks[0]?.open ?? 0],
    trailer: [(blocks.at(-1)?.close ?? 0) + 1, source.lines.length],
  };
}

/** Entries are shared with the document's memory of its lines: copy the state before changing it. */
export function readState(document: StateDocument): State {
  const { source, spans } = document;
  const all = <Value>(block: BlockName, read: LineReader<Value>): Value[] =>
    itemsOf(document, block, read).map(({ value }) => value);
  const freeText = (block: BlockName): string | null => {
    const span = spans.get(block);
    return span ? source.textBetween(span.open + 1, span.close).replace(/\n$/, "") : null;
  };
  const { preamble, trailer } = proseRanges(document);
  return {
    frontmatter: readFrontmatter(document),
    position: readPosition(document),
    decisions: all("decisions", DECISIONS.read),
    must_haves: all("must_haves", MUST_HAVES.read),
    prototyping: !spans.has("prototyping") ? null : {
      sketches: all("prototyping", readSketch),
      spikes: all("prototyping", readSpike),
      skipped: all("prototyping", readSkipped),
    },
    quality_gate: spans.has("quality_gate") ? { run: all("quality_gate", readRun).at(-1) ?? null } : null,
    connections: readConnections(document),
    blockers: all("blockers", readBlocker),
    parallelism_decision: freeText("parallelism_decision"),
    todos: freeText("todos"),
    timestamps: readTimestamps(document),
    body_preamble: source.textBetween(...preamble),
    body_trailer: source.textBetween(...trailer),
  };
}

const LINE_FORMS: ReadonlyArray<[BlockName, LineReader<unknown>, form: string]> = [
  ["position", PAIR_READERS.position, "key: value"],
  ["decisions", DECISIONS.read, "D-1: text (locked)"],
  ["must_haves", MUST_HAVES.read, "M-1: text | status: pending"],
  [
    "prototyping",
    (line) => readSketch(line) ?? readSpike(line) ?? readSkipped(line),
    "a whole <sketch/>, <spike/> or <skipped/> tag",
  ],
  ["quality_gate", readRun, "a whole <run/> tag"],
  ["connections", PAIR_READERS.connections, "name: available"],
  ["blockers", readBlocker, "[stage] [date]: text"],
  ["timestamps", PAIR_READERS.timestamps, "key: value"],
];

/** The lines that `readState` left out or had to guess at. An indented note is taken to be deliberate. */
export function lineWarnings(document: StateDocument): LineWarning[] {
  const notes = LINE_FORMS.flatMap(([block, read, form]) =>
    itemsOf(document, block, (line) => /^\s/.test(line.text) || read(line) !== undefined ? undefined : line.text)
      .map(({ at, value }) => ({
        line: at + 1,
        message: `Line ${at + 1} in <${block}> is kept as a note, not read: ${quote(value)}. An entry is ${form}`,
      }))
  );
  const wave = linesWithKey(document, "position", "wave").at(-1);
  if (wave && !isNumeric(wave.value[1])) {
    const message = `Line ${wave.at + 1}: the wave ${quote(wave.value[1])} is not a number, so it reads as 1`;
    notes.push({ line: wave.at + 1, message });
  }
  return notes.sort((a, b) => a.line - b.line);
}
