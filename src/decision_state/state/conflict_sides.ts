import { parse, type ParseError, printParseErrorCode } from "jsonc-parser";
import { isObject, type JsonObject, tryParseJson } from "../../shared/values.ts";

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

/** The versions of a JSON file that git has woven together, or `undefined` if they cannot be told apart. */
export function conflictSides(text: string): Sides | undefined {
  const lines: Record<Side, string[]> = { ours: [], base: [], theirs: [] };
  let side: Side | undefined;
  for (const line of text.split("\n")) {
    const marker = MARKERS.find(([pattern]) => pattern.test(line));
    if (marker) side = marker[1];
    else for (const list of side ? [lines[side]] : Object.values(lines)) list.push(line);
  }
  const [ours, theirs] = [objectIn(lines.ours), objectIn(lines.theirs)];
  return ours && theirs && { ours, theirs, base: /^\|{7}/m.test(text) ? objectIn(lines.base) : undefined };
}

/** Git merges lines and knows nothing of commas, so a side may have one too many or too few. */
function objectIn(lines: string[]): JsonObject | undefined {
  const text = lines.join("\n");
  let value = tryParseJson(text);
  if (value === undefined) {
    const errors: ParseError[] = [];
    const repaired: unknown = parse(text, errors, { allowTrailingComma: true });
    if (errors.every(({ error }) => printParseErrorCode(error) === "CommaExpected")) value = repaired;
  }
  return isObject(value) ? value : undefined;
}
