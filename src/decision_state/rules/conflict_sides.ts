// Reads what can be read of a JSON file that has a git conflict or is broken.
import { parse, type ParseError, printParseErrorCode } from "jsonc-parser";
import { attempt } from "../../shared/try_fs.ts";
import { isTooDeep } from "../../shared/storage/json_file.ts";
import { asObject, isObject, type JsonObject, tryParseJson } from "../../shared/values.ts";
import { textOf, textsOf } from "../model/stored_values.ts";

export interface Sides {
  ours: JsonObject;
  theirs: JsonObject;
  /** Only with git's `diff3` and `zdiff3` conflict styles, and only if it can be read. */
  base?: JsonObject;
}

type Side = keyof Sides;

const MARKERS: ReadonlyArray<[RegExp, Side | undefined]> = [
  [/^<{7}(\s|$)/, "ours"],
  [/^\|{7}(\s|$)/, "base"],
  [/^={7}\s*$/, "theirs"],
  [/^>{7}(\s|$)/, undefined],
];

/** The text of each version in a file with conflict markers. */
export function sideTexts(text: string): Record<Side, string> {
  const lines: Record<Side, string[]> = { ours: [], base: [], theirs: [] };
  let side: Side | undefined;
  for (const line of text.split("\n")) {
    const marker = MARKERS.find(([pattern]) => pattern.test(line));
    if (marker) side = marker[1];
    else for (const list of side ? [lines[side]] : Object.values(lines)) list.push(line);
  }
  return { ours: lines.ours.join("\n"), base: lines.base.join("\n"), theirs: lines.theirs.join("\n") };
}

/** The versions of a conflicted JSON file, or `undefined` if they cannot be told apart. */
export function conflictSides(text: string): Sides | undefined {
  const texts = sideTexts(text);
  const [ours, theirs] = [objectIn(texts.ours), objectIn(texts.theirs)];
  return ours && theirs && { ours, theirs, base: /^\|{7}/m.test(text) ? objectIn(texts.base) : undefined };
}

/** Git merges lines and knows nothing of commas, so a side may have one too many or too few. */
function objectIn(text: string): JsonObject | undefined {
  const errors: ParseError[] = [];
  const value = tryParseJson(text) ?? parseTolerantly(text, errors);
  const isValid = errors.every(({ error }) => printParseErrorCode(error) === "CommaExpected");
  return isValid && isObject(value) && !isTooDeep(value) ? value : undefined;
}

/** The parser recurses, and so gives up on deep nesting. */
function parseTolerantly(text: string, errors: ParseError[] = []): unknown {
  return attempt(() => parse(text, errors, { allowTrailingComma: true }));
}

/** What an unreadable record is called and what it governs or supersedes, on either side of a conflict. Its status is unknown. */
export function salvageRecord(text: string): JsonObject {
  const { ours, theirs } = sideTexts(text);
  const sides = [ours, theirs].map((side) => asObject(parseTolerantly(side.slice(side.indexOf("{")))));
  const first = (key: string): string | undefined => sides.map((side) => textOf(side[key])).find(Boolean);
  const union = (key: string): string[] => [...new Set(sides.flatMap((side) => textsOf(side[key])))];
  return {
    ...Object.fromEntries(["id", "created_at", "title", "decision", "decision_id"].map((key) => [key, first(key)])),
    status: "unknown",
    files: union("files"),
    supersedes: union("supersedes"),
  };
}
