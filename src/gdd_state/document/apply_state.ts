// Turns the difference between a document and a wanted state into the fewest line edits, for the library's `mutate`.
import { canonicalJson, ownValue, quote, sameValue } from "../../shared/values.ts";
import type { State } from "../state.ts";
import { cleanText, invalid, isName, NAME_RULE } from "../text_rules.ts";
import {
  blockerLine,
  DECISIONS,
  entriesOf,
  type Entry,
  type EntryKind,
  entryLine,
  idNumber,
  MUST_HAVES,
  readBlocker,
  updateEntry,
} from "./entries.ts";
import { type BlockName, type StateDocument, toDocument } from "./frame.ts";
import { appendLine, insertLine, itemsOf, type LineReader, removeLine, rewriteLine, withBlock } from "./items.ts";
import { type KeyedPart, removeKey, setValue } from "./key_values.ts";
import { proseRanges, readState } from "./read_state.ts";
import { readRun, readSketch, readSkipped, readSpike, tagLine } from "./tags.ts";

type Edit = (document: StateDocument) => StateDocument;

/** @throws {ToolError} of kind `validation`, if the state cannot be written so that it reads back. */
export function applyState(document: StateDocument, wanted: State): StateDocument {
  const current = readState(document);
  const changed = (part: keyof State): boolean => !sameValue(current[part], wanted[part]);
  const edits: [keyof State, Edit][] = [
    ["frontmatter", keyEdits("frontmatter", current.frontmatter, wanted.frontmatter)],
    ["position", keyEdits("position", current.position, wanted.position)],
    ["connections", keyEdits("connections", current.connections, wanted.connections)],
    ["timestamps", keyEdits("timestamps", current.timestamps, wanted.timestamps)],
    ["decisions", entryEdits(DECISIONS, wanted.decisions)],
    ["must_haves", entryEdits(MUST_HAVES, wanted.must_haves)],
    ["blockers", listEdits("blockers", readBlocker, blockerLine, wanted.blockers)],
    ["prototyping", prototypingEdits(wanted.prototyping)],
    ["quality_gate", qualityGateEdits(wanted.quality_gate)],
    ["parallelism_decision", freeTextEdit("parallelism_decision", wanted.parallelism_decision)],
    ["todos", freeTextEdit("todos", wanted.todos)],
    ["body_preamble", proseEdit("preamble", wanted.body_preamble)],
    ["body_trailer", proseEdit("trailer", wanted.body_trailer)],
  ];
  const edited = edits.reduce((result, [part, edit]) => changed(part) ? edit(result) : result, document);

  const written = readState(edited);
  for (const [part] of edits) {
    // Prose may shift when a block beside it comes or goes, and a removed key may read as its default.
    const mayDiffer = part.startsWith("body_") ? !changed(part) : part === "frontmatter" || part === "position";
    if (mayDiffer || sameValue(cleaned(written[part]), cleaned(wanted[part]))) continue;
    const message = `The new ${part} would not read back as given. Check its ids, statuses, brackets and quotes.`;
    throw invalid("STATE_INVALID", message, { part });
  }
  return edited;
}

function keyEdits(part: KeyedPart, current: Record<string, unknown>, wanted: Record<string, unknown>): Edit {
  return (document) => {
    for (const key of Object.keys(current)) {
      if (ownValue(wanted, key) === undefined) document = removeKey(document, part, key);
    }
    for (const [key, value] of Object.entries(wanted)) {
      if (value === undefined || value === ownValue(current, key)) continue;
      if (!isName(key.trim())) {
        throw invalid("KEY_FORMAT", `Cannot write the key ${quote(key)}: ${NAME_RULE}.`, { key });
      }
      document = setValue(
        document,
        part,
        key.trim(),
        typeof value === "number" || typeof value === "boolean" ? value : cleanText(String(value)),
      );
    }
    return document;
  };
}

function entryEdits<Status extends string>(kind: EntryKind<Status>, wanted: Entry<Status>[]): Edit {
  const line = (entry: Entry<Status>): string => entryLine(kind, entry);
  const place = listEdits(
    kind.block,
    kind.read,
    line,
    wanted,
    ({ id }) => /^.-\d+$/.test(id) ? String(idNumber(id)) : id,
  );
  return (document) => {
    const placed = place(document);
    return entriesOf(placed, kind).reduce((result, item, index) => {
      const { text, status } = wanted[index] ?? item.value;
      return updateEntry(result, kind, item, { text: text === item.value.text ? text : cleanText(text), status });
    }, placed);
  };
}

/** Keeps the lines of values that stay, in order. Adds a line for each other value, and removes the rest. */
function listEdits<Value>(
  block: BlockName,
  read: LineReader<Value>,
  toLine: (value: Value) => string,
  wanted: readonly Value[],
  identity: (value: Value) => string = canonicalJson,
): Edit {
  return (document) => {
    const items = itemsOf(document, block, read);
    const identities = items.map(({ value }) => identity(value));
    let next = 0;
    let shift = 0;
    const skipTo = (index: number): void => {
      for (const { at } of items.slice(next, index)) document = removeLine(document, at + shift--);
      next = index + 1;
    };
    for (const value of wanted) {
      const match = identities.indexOf(identity(value), next);
      const successor = items[next];
      if (match !== -1) skipTo(match);
      else if (successor) document = insertLine(document, block, successor.at + shift++, toLine(cleaned(value)));
      else document = appendLine(document, block, toLine(cleaned(value)));
    }
    skipTo(items.length);
    return document;
  };
}

function prototypingEdits(wanted: State["prototyping"]): Edit {
  if (!wanted) return removeBlock("prototyping");
  const edits = [
    listEdits("prototyping", readSketch, (tag) => tagLine("sketch", tag), wanted.sketches),
    listEdits("prototyping", readSpike, (tag) => tagLine("spike", tag), wanted.spikes),
    listEdits("prototyping", readSkipped, (tag) => tagLine("skipped", tag), wanted.skipped),
  ];
  return (document) => edits.reduce((result, edit) => edit(result), withBlock(document, "prototyping"));
}

function qualityGateEdits(wanted: State["quality_gate"]): Edit {
  if (!wanted) return removeBlock("quality_gate");
  return (document) => {
    const runs = itemsOf(document, "quality_gate", readRun);
    const last = runs.at(-1);
    if (!wanted.run) {
      return runs.reduceRight((rest, { at }) => removeLine(rest, at), withBlock(document, "quality_gate"));
    }
    const line = tagLine("run", cleaned(wanted.run));
    return last ? rewriteLine(document, "quality_gate", last.at, line) : appendLine(document, "quality_gate", line);
  };
}

function freeTextEdit(block: BlockName, text: string | null): Edit {
  if (text === null) return removeBlock(block);
  return (document) => {
    const { source, spans } = withBlock(document, block);
    const { open = 0, close = 0 } = spans.get(block) ?? {};
    return toDocument(source.replaceRange(open + 1, close, asLines(text && `${text}\n`)));
  };
}

function proseEdit(range: "preamble" | "trailer", text: string): Edit {
  const ended = range === "preamble" && !/(^|\n)$/.test(text) ? `${text}\n` : text;
  return (document) => toDocument(document.source.replaceRange(...proseRanges(document)[range], asLines(ended)));
}

function removeBlock(block: BlockName): Edit {
  return (document) => {
    const span = document.spans.get(block);
    return span ? toDocument(document.source.replaceRange(span.open, span.close + 1, "")) : document;
  };
}

function asLines(text: string): string {
  return text.replaceAll("\r\n", "\n");
}

function cleaned<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value), (_, item) => typeof item === "string" ? cleanText(item) : item);
}
