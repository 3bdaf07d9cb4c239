import { parse, type ParseError, printParseErrorCode } from "jsonc-parser";
import { isTooDeep } from "../../shared/storage/json_file.ts";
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
  const value = tryParseJson(text) ?? withCommasRepaired(text);
  return isObject(value) && !isTooDeep(value) ? value : undefined;
}

function withCommasRepaired(text: string): unknown {
  const errors: ParseError[] = [];
  try {
    const value: unknown = parse(text, errors, { allowTrailingComma: true });
    return errors.every(({ error }) => printParseErrorCode(error) === "CommaExpected") ? value : undefined;
  } catch {
    // This parser recurses, and so gives up on deep nesting.
    return undefined;
  }
}
