import type { State } from "../state.ts";
import { DECISIONS, MUST_HAVES, readBlocker } from "./entries.ts";
import type { BlockName, StateDocument } from "./frame.ts";
import { itemsOf, type LineReader } from "./items.ts";
import { readConnections, readFrontmatter, readPosition, readTimestamps } from "./key_values.ts";
import { readRun, readSketch, readSkipped, readSpike } from "./tags.ts";

/** The line ranges before the first block and after the last. */
export function proseRanges({ spans, source }: StateDocument): Record<"preamble" | "trailer", [number, number]> {
  const [frontmatter, ...blocks] = spans.values();
  return {
    preamble: [(frontmatter?.close ?? 0) + 1, blocks[0]?.open ?? 0],
    trailer: [(blocks.at(-1)?.close ?? 0) + 1, source.lines.length],
  };
}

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
