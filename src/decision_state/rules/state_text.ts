import { applyEdits, type FormattingOptions, modify } from "jsonc-parser";
import { formatJson } from "../../shared/storage/json_file.ts";
import { decodeText, styledLike, withLineFeeds } from "../../shared/storage/text_file.ts";
import { type JsonObject, sameValue, tryParseJson } from "../../shared/values.ts";
import { changesBetween } from "./state_changes.ts";
import { stepsOf } from "../model/json_values.ts";

/** Each edit parses the whole text again. */
const MAX_EDITS_IN_PLACE = 100;

/** The text for a new state. In a file that someone laid out by hand, only the values that changed are rewritten. */
export function stateText(state: JsonObject, original: Uint8Array | undefined): string {
  const text = original && withLineFeeds(decodeText(original));
  return styledLike(original, (text && editedInPlace(text, state)) ?? formatJson(state));
}

function editedInPlace(text: string, state: JsonObject): string | undefined {
  const before = tryParseJson(text);
  if (before === undefined || text === formatJson(before)) return undefined;
  const changes = changesBetween(before, state);
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0];
  if (changes.length > MAX_EDITS_IN_PLACE || !indent) return undefined;
  const formattingOptions: FormattingOptions = { insertSpaces: indent[0] === " ", tabSize: indent.length, eol: "\n" };
  const edited = changes.reduce((current, { path, after }) => {
    const getInsertionIndex = path === "/format" ? (): number => 0 : undefined;
    return applyEdits(current, modify(current, stepsOf(path), after, { formattingOptions, getInsertionIndex }));
  }, text);
  // With a key that stands twice, the edit may have gone to the one that does not count.
  return sameValue(tryParseJson(edited), state) ? edited : undefined;
}
