// Turns a sound sample into the kinds of damage that editors, merges, encodings and confused programs do.
import type { Random } from "../random.ts";

export interface Grammar {
  samples: readonly string[];
  /** Pieces that mean something to the parser. */
  tokens: readonly string[];
}

// deno-fmt-ignore
const ODDITIES = [
  "\n", "\n\n", "\r\n", "\r", " ", "\t", "\0", "\ufeff", "\ufffd", "\u2028", "\u0085", "\u00a0", "\ud83d", "🌍", "İ", "ß", "你好",
  "\\", '"', "'", "`", ":", ",", "(", ")", "[", "]", "{", "}", "<", ">", "|", "#", "*", "-", ".", "$&", "0", "-1", "1e999",
  "99999999999999999999", "__proto__", "constructor", "\x1b[31m", "\n<<<<<<< ours\n", "\n=======\n", "\n>>>>>>> theirs\n",
];

/** Long enough that a parser whose time grows with the square of its input takes many seconds. */
const PUMPED_LENGTH = 200_000;

export function mutate(random: Random, grammar: Grammar, text: string = random.pick(grammar.samples)): string {
  for (let edits = 1 + random.below(1 + random.below(8)); edits > 0; edits--) text = editOnce(random, grammar, text);
  return text;
}

/** Repeats one short piece very many times. */
export function pump(random: Random, grammar: Grammar, text: string): string {
  const at = placeIn(random, text);
  const piece = random.oneIn(2) && text.slice(at, at + 1 + random.below(12)) || tokenOf(random, grammar) || " ";
  return text.slice(0, at) + piece.repeat(PUMPED_LENGTH / piece.length) + text.slice(at);
}

function tokenOf(random: Random, { tokens }: Grammar): string {
  return random.pick(random.oneIn(2) ? tokens : ODDITIES);
}

/** Often the start or the end of a line, where parsers decide most. */
function placeIn(random: Random, text: string): number {
  const at = random.below(text.length + 1);
  return random.oneIn(2) ? at : Math.max(0, text.indexOf("\n", at) + random.below(2));
}

function editOnce(random: Random, grammar: Grammar, text: string): string {
  const at = placeIn(random, text);
  const end = at + random.below(random.oneIn(4) ? 120 : 8);
  const put = (piece: string, upTo: number = at): string => text.slice(0, at) + piece + text.slice(upTo);
  const sample = random.pick(grammar.samples);
  const from = placeIn(random, sample);
  switch (random.below(12)) {
    case 0:
    case 1:
      return put("", end);
    case 2:
      return put(tokenOf(random, grammar), end);
    case 3:
      return put(sample.slice(from, placeIn(random, sample.slice(from, from + 200)) + from));
    case 4:
      return put(text.slice(at, end).repeat(1 + random.below(4)));
    case 5:
      return put(text.slice(at, end).toUpperCase(), end);
    case 6:
      return put(String.fromCharCode(random.below(random.oneIn(2) ? 128 : 0x10000)), at + 1);
    case 7:
      return random.oneIn(4) ? text.slice(0, at) : put("", text.indexOf("\n", at + 1) + 1 || at);
    default:
      return put(tokenOf(random, grammar));
  }
}

/** Replaces, drops or damages one value somewhere in a JSON value, so that the result is still JSON. */
export function mutateValue(random: Random, grammar: Grammar, value: unknown): unknown {
  const entries = typeof value === "object" && value !== null ? Object.entries(value) : [];
  if (entries.length > 0 && !random.oneIn(8)) {
    const chosen = random.pick(entries);
    const key = random.oneIn(12) ? tokenOf(random, grammar) : chosen[0];
    const replacement = random.oneIn(10) ? [] : [[key, mutateValue(random, grammar, chosen[1])]];
    const changed = entries.flatMap((entry) => entry === chosen ? replacement : [entry]);
    return Array.isArray(value) ? changed.map(([, item]) => item) : Object.fromEntries(changed);
  }
  if (typeof value === "string" && !random.oneIn(3)) return mutate(random, grammar, value);
  const odd = tokenOf(random, grammar);
  return random.pick([
    null,
    true,
    0,
    -1,
    0.5,
    1e300,
    "",
    odd,
    [],
    {},
    [value],
    { [odd]: value },
    JSON.stringify(value),
  ]);
}

/** A sample that is JSON, damaged either as a value or as text. */
export function mutateJson(random: Random, grammar: Grammar): string {
  if (random.oneIn(3)) return mutate(random, grammar);
  let value: unknown = JSON.parse(random.pick(grammar.samples));
  for (let edits = 1 + random.below(2); edits > 0; edits--) value = mutateValue(random, grammar, value);
  return JSON.stringify(value);
}
