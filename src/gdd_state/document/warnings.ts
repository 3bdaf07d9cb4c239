// What reading the state left out or had to guess at.
import { counted } from "../../shared/amounts.ts";
import { quote } from "../../shared/values.ts";
import { commentedEntries, DECISIONS, type Entry, idNumber, MUST_HAVES, readBlocker } from "./entries.ts";
import type { BlockName, StateDocument } from "./frame.ts";
import { type Item, itemsOf, type LineReader, linesOf } from "./items.ts";
import { isNumeric, linesWithKey, PAIR_READERS } from "./key_values.ts";
import { readRun, readSketch, readSkipped, readSpike } from "./tags.ts";

export type LineWarning = { line: number; message: string };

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

/** Those about entries come first, since a reply shows only so many. Each group is in the order of the file. */
export function lineWarnings(document: StateDocument): LineWarning[] {
  const mustHaves = itemsOf(document, "must_haves", MUST_HAVES.read);
  const aboutEntries = [
    ...unclearStatuses(mustHaves),
    ...repeatedIds(itemsOf(document, "decisions", DECISIONS.read)),
    ...repeatedIds(mustHaves),
    ...allCommented(document, "decisions", DECISIONS.read),
    ...allCommented(document, "must_haves", MUST_HAVES.read),
    ...allCommented(document, "blockers", readBlocker),
  ];
  return [aboutEntries, [...notes(document), ...unreadableWave(document)]]
    .flatMap((group) => group.sort((a, b) => a.line - b.line));
}

function warning(at: number, problem: string): LineWarning {
  return { line: at + 1, message: `Line ${at + 1}: ${problem}` };
}

function unclearStatuses(mustHaves: Item<Entry>[]): LineWarning[] {
  return mustHaves.filter(({ value }) => value.status === "unclear")
    .map(({ at, value }) => warning(at, `the status of ${value.id} is unclear. Set it to pending, pass or fail`));
}

function repeatedIds(entries: Item<Entry>[]): LineWarning[] {
  const firstLines = new Map(entries.toReversed().map(({ at, value }) => [idNumber(value.id), at]));
  return entries.flatMap(({ at, value: { id } }) => {
    const first = firstLines.get(idNumber(id)) ?? at;
    return first === at ? [] : warning(at, `${id} repeats the id on line ${first + 1}. Give one of them a new id`);
  });
}

function allCommented(document: StateDocument, block: BlockName, read: LineReader<{ text: string }>): LineWarning[] {
  const [first, ...others] = commentedEntries(linesOf(document, block), read);
  if (!first || itemsOf(document, block, read).length > 0) return [];
  const name = "id" in first.value ? String(first.value.id) : quote(first.value.text);
  const entries = others.length > 0 ? `${name} and ${counted(others.length, "other")}` : name;
  return [warning(first.at, `<${block}> reads as empty, since comments hold ${entries}. Move out those that count`)];
}

/** An indented note is taken to be deliberate. */
function notes(document: StateDocument): LineWarning[] {
  return LINE_FORMS.flatMap(([block, read, form]) =>
    itemsOf(document, block, (line) => /^\s/.test(line) || read(line) !== undefined ? undefined : line)
      .map(({ at, value }) => warning(at, `${quote(value)} is kept as a note, not read. In <${block}>, write ${form}`))
  );
}

function unreadableWave(document: StateDocument): LineWarning[] {
  const wave = linesWithKey(document, "position", "wave").at(-1);
  if (!wave || isNumeric(wave.value[1])) return [];
  return [warning(wave.at, `the wave ${quote(wave.value[1])} is not a number, so it reads as 1`)];
}
