import * as z from "zod";
import { ToolError } from "../../shared/errors.ts";
import { redactText } from "../../shared/storage/redact.ts";
import { ADDITIVE, defineTool, DESTRUCTIVE } from "../../shared/tools/define_tool.ts";
import { type JsonObject, quote, sameValue } from "../../shared/values.ts";
import { blockerLine, blockersOf } from "../document/entries.ts";
import { appendLine, type Item, removeLine } from "../document/items.ts";
import { readPosition } from "../document/key_values.ts";
import { type Blocker, blockerSchema } from "../state.ts";
import { cleanText, invalid, isBlockerStage, isRealDay } from "../text_rules.ts";
import { type Context, mutateWith, REPEAT_WINDOW_MS } from "./context.ts";
import { anyText, hasNoSecret, isGiven, NO_SECRET, requiredText } from "./fields.ts";

export const addBlocker = defineTool({
  name: "add_blocker",
  description: "Record something that blocks the work.",
  annotations: ADDITIVE,
  input: z.object({
    text: requiredText,
    date: z.string().refine(isRealDay, "expected a real day, as YYYY-MM-DD").optional()
      .describe("YYYY-MM-DD. Default today"),
    stage: z.string().refine(isBlockerStage, "expected one line of up to 64 characters, with no square bracket")
      .refine(hasNoSecret, NO_SECRET).overwrite(cleanText).optional().describe("Default: the current stage"),
  }),
  output: z.object({ blocker: blockerSchema, count: z.int() }),
  codes: { text: "VALIDATION_MISSING_FIELD", date: "VALIDATION_DATE_FORMAT", stage: "VALIDATION_STAGE_INVALID" },
  run: ({ text, date, stage }, context: Context) =>
    mutateWith(context, "add_blocker", (document) => {
      const current = readPosition(document).stage.trim();
      const dayOf = (time: number): string => date ?? new Date(time).toISOString().slice(0, 10);
      const blocker = {
        stage: stage || (isBlockerStage(current) && current) || "unknown",
        date: dayOf(Date.now()),
        text,
      };
      const blockers = blockersOf(document);
      // The first call may have come just before midnight.
      const first = [blocker, { ...blocker, date: dayOf(Date.now() - REPEAT_WINDOW_MS) }]
        .find((candidate) => sameValue(candidate, blockers.at(-1)?.value));
      if (first && context.wasJustAdded(first)) {
        return { document, data: { blocker: first, count: blockers.length }, isRepeat: true };
      }
      const count = blockers.length + 1;
      const edited = appendLine(document, "blockers", blockerLine(blocker));
      return { document: edited, data: { blocker, count }, diff: { appended: blocker, count } };
    }),
});

const position = z.union([z.number(), z.string()])
  .refine((value) => !(Number(value) < 0), {
    error: "expected 0 or more",
    params: { code: "VALIDATION_INDEX_NEGATIVE" },
  })
  .refine((value) => /^\d+$/.test(String(value)), "expected a whole number")
  .transform(Number);

export const resolveBlocker = defineTool({
  name: "resolve_blocker",
  description: "Remove one blocker. Give exactly one of index, text and contains.",
  annotations: DESTRUCTIVE,
  input: z.object({
    index: position.optional().describe("Its place in the list, from 0"),
    id: position.optional().describe("Same as index"),
    text: anyText.optional().describe("Its exact text"),
    contains: anyText.optional().describe("Part of its text, in any case. Must match only one"),
  }),
  output: z.object({ removed: blockerSchema, count: z.int() }),
  codes: {
    index: "VALIDATION_INDEX_FORMAT",
    id: "VALIDATION_INDEX_FORMAT",
    text: "VALIDATION_ONEOF_REQUIRED",
    contains: "VALIDATION_ONEOF_REQUIRED",
  },
  check: ({ index, id, text, contains }): void => {
    if ([index, id, text, contains].filter(isGiven).length === 1) return;
    throw invalid("ONEOF_REQUIRED", "Give exactly one of index, text and contains.");
  },
  run: ({ id, index = id, text, contains }, context: Context) =>
    mutateWith(context, "resolve_blocker", (document) => {
      const blockers = blockersOf(document);
      const { at, value } = selectBlocker(blockers, { index, text, contains });
      return { document: removeLine(document, at), data: { removed: value, count: blockers.length - 1 } };
    }),
});

function selectBlocker(
  blockers: readonly Item<Blocker>[],
  { index, text, contains = "" }: { index?: number; text?: string; contains?: string },
): Item<Blocker> {
  function notFound(wanted: string, context: JsonObject): never {
    const message = `No blocker ${wanted}, of ${blockers.length} open. List them with get and fields ["blockers"].`;
    throw new ToolError("operation_failed", "OPERATION_BLOCKER_NOT_FOUND", message, context);
  }

  if (index !== undefined) return blockers[index] ?? notFound(`has index ${index}`, { index, length: blockers.length });
  const texts = blockers.map(({ value }) => cleanText(value.text));
  // A blocker that a tool added is stored with its secrets redacted, and one that was typed in is not.
  if (text) {
    const at = texts.indexOf(texts.includes(text) ? text : redactText(text));
    return blockers[at] ?? notFound(`has exactly the text ${quote(text)}`, { text });
  }

  const parts = [contains, redactText(contains)].map((part) => part.toLowerCase());
  const indexes = texts.flatMap((candidate, at) =>
    parts.some((part) => candidate.toLowerCase().includes(part)) ? at : []
  );
  if (indexes.length > 1) {
    const message = `${indexes.length} blockers contain ${quote(contains)}. Give more of the text, or an index.`;
    throw new ToolError("operation_failed", "OPERATION_BLOCKER_AMBIGUOUS", message, { indexes });
  }
  return blockers[indexes[0] ?? -1] ?? notFound(`contains ${quote(contains)}`, { contains });
}
