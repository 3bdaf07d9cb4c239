import { ToolError } from "../../shared/errors.ts";
import { formatJson } from "../../shared/storage/json_file.ts";
import { conflictLine, decodeText, styledLike, withLineFeeds } from "../../shared/storage/text_file.ts";
import { quote, tryParseJson } from "../../shared/values.ts";
import { reachable } from "../rules/links.ts";
import type { Draft } from "../store/draft.ts";
import { type Entry, FORMAT, newestFirst } from "../model/entry.ts";
import { editableText, parseStored, readStoredBytes, shownPath } from "../store/record_files.ts";
import type { View } from "../store/view.ts";
import { asBeforeAndAfter, changesIn } from "../rules/state_changes.ts";
import { conflictSides, sideTexts } from "../rules/conflict_sides.ts";
import { stepsOf, valueAt } from "../model/json_values.ts";
import { type History, mergeSides } from "../rules/state_merge.ts";
import { readState, STATE_FILE } from "../store/state_file.ts";
import { newestUpdates, saveState, type Updated } from "./update_state.ts";

/**
 * Settles a conflicted state file as a new update. Gives `undefined` if there is no conflict.
 *
 * @throws {ToolError} `MERGE_CONFLICT`, naming each key that both sides set differently.
 */
export async function resolveMerge(draft: Draft): Promise<Updated | undefined> {
  const { location } = draft.view;
  const bytes = readStoredBytes(location, STATE_FILE);
  const text = withLineFeeds(decodeText(bytes ?? new Uint8Array()));
  if (!bytes || !conflictLine(text.split("\n"))) {
    // A file that is broken in some other way is an error all the same.
    readState(location);
    return undefined;
  }
  const path = shownPath(location, STATE_FILE);
  const sides = conflictSides(text);
  if (!sides) {
    const message = `A side of the conflict in ${path} is not valid JSON, or is nested too deep. ` +
      `Run \`git checkout --merge ${path}\` to get the conflict back as git made it, or resolve it by hand.`;
    throw new ToolError("state_conflict", "FILE_BROKEN", message, { path });
  }
  // Neither side may be of a newer format.
  for (const { format } of [sides.ours, sides.theirs]) {
    parseStored(location, STATE_FILE, new TextEncoder().encode(JSON.stringify({ format })));
  }

  const { merged, clashes } = mergeSides(sides, historyIn(draft.view));
  if (clashes.length > 0) {
    const both = (key: string): string =>
      `${key} (${[sides.ours, sides.theirs].map((side) => quote(valueAt(side, stepsOf(key)))).join(" and ")})`;
    const message = `Both sides set ${clashes.slice(0, 10).map(both).join(", ")} differently. ` +
      `In ${path}, give both sides the value you want, then run resolve-merge again.`;
    throw new ToolError("state_conflict", "MERGE_CONFLICT", message, { path, keys: clashes.slice(0, 10) });
  }
  // Our side's text is edited into the result, unless git has left it with a comma too many or too few.
  const { ours } = sideTexts(editableText(location, STATE_FILE, bytes));
  const start = tryParseJson(ours.trim()) ? ours : styledLike(bytes, formatJson(sides.ours));
  const file = { state: { format: FORMAT, ...sides.ours }, bytes: new TextEncoder().encode(start) };
  const updated = await saveState(draft, file, { format: FORMAT, ...merged }, { reason: "Merge two branches" });
  refuseRounding(text, draft.files.get(STATE_FILE) ?? "", path);
  return updated;
}

/** A value from the other side is written anew, and JavaScript rounds a number as long as a chat channel's id. */
function refuseRounding(conflicted: string, merged: string, path: string): void {
  const long = conflicted.match(/\d{16,}/g)
    ?.find((digits) => !merged.includes(digits) && merged.includes(String(Number(digits))));
  if (!long) return;
  const message = `Merging ${path} would round the number ${long}. Put it in quotes, or resolve the conflict by hand.`;
  throw new ToolError("state_conflict", "MERGE_CONFLICT", message, { path });
}

/** Each update names those before it, so the ones that not every newest update descends from are the branches' own. */
function historyIn({ catalog, contentOf }: View): History {
  const parentsOf = ({ parents = [] }: Entry): Entry[] => parents.flatMap((id) => catalog.find(id) ?? []);
  const lines = newestUpdates(catalog).map((newest) => new Set([newest, ...reachable(newest, parentsOf)]));
  const isShared = (update: Entry): boolean => lines.length > 1 && lines.every((line) => line.has(update));
  return {
    branches: lines.map((line) =>
      [...line].filter((update) => !isShared(update)).sort(newestFirst).reverse()
        .flatMap((update) => changesIn(contentOf(update)).map(asBeforeAndAfter))
    ),
  };
}
