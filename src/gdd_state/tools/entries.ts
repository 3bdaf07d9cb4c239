import * as z from "zod";
import { ToolError } from "../../shared/errors.ts";
import { redactText } from "../../shared/storage/redact.ts";
import { ADDITIVE, defineTool } from "../../shared/tools/define_tool.ts";
import { quote } from "../../shared/values.ts";
import {
  DECISIONS,
  type Entry,
  type EntryKind,
  entryLine,
  type Lookup,
  lookUp,
  MUST_HAVES,
  updateEntry,
} from "../document/entries.ts";
import type { StateDocument } from "../document/frame.ts";
import { appendLine } from "../document/items.ts";
import { decisionSchema, mustHaveSchema } from "../state.ts";
import { cleanText, invalid } from "../text_rules.ts";
import { DECISION_STATUSES, MUST_HAVE_STATUSES } from "../vocabulary.ts";
import { type Context, mutateWith } from "./context.ts";
import { anyText, isGiven, requiredText } from "./fields.ts";

const CODES = { text: "VALIDATION_MISSING_FIELD", status: "VALIDATION_STATUS_INVALID", id: "VALIDATION_ID_FORMAT" };
const MUST_HAVE_ID = /^M-[0-9]+$/;

export const addDecision = defineTool({
  name: "add_decision",
  description: "Record a decision. To change one's status, repeat its id and text.",
  annotations: ADDITIVE,
  input: z.object({
    text: requiredText,
    status: z.enum(DECISION_STATUSES).optional().describe("Default tentative"),
    id: z.string().regex(/^D-[0-9]+$/, "expected an id such as D-3").optional().describe("Default: the next one"),
  }),
  output: z.object({ decision: decisionSchema, count: z.int(), action: z.literal("update").optional() }),
  codes: CODES,
  run: ({ text, status, id }, context: Context) =>
    mutateWith(context, "add_decision", (document) => {
      const block = lookUp(document, DECISIONS, id);
      const [taken] = block.matches;
      if (!taken) {
        const wanted = { id, text, status: status ?? "tentative" };
        const { entry: decision, count, ...change } = addEntry(context, document, DECISIONS, block, wanted);
        return { ...change, data: { decision, count }, diff: { appended: decision, count } };
      }
      const existing = block.matches.find(({ value }) => redactText(cleanText(value.text)) === text);
      if (!existing) {
        const message = `${taken.value.id} is already ${
          quote(taken.value.text)
        }. Leave out id to record a new decision.`;
        throw new ToolError("operation_failed", "OPERATION_DUPLICATE_ID", message, { id });
      }
      const decision = { ...existing.value, status: status ?? existing.value.status };
      const outcome = { count: block.count, action: "update" as const };
      const edited = updateEntry(document, DECISIONS, existing, decision);
      return { document: edited, data: { decision, ...outcome }, diff: { appended: decision, ...outcome } };
    }),
});

const mustHaveResult = z.object({ must_have: mustHaveSchema, action: z.enum(["insert", "update"]), count: z.int() });

export const addMustHave = defineTool({
  name: "add_must_have",
  description: "Add a must-have, or update the one with this id. An update keeps the fields left out.",
  annotations: ADDITIVE,
  input: z.object({
    text: anyText.optional().describe("Required for a new one"),
    status: z.enum(MUST_HAVE_STATUSES).optional().describe("A new one starts as pending"),
    id: z.string().regex(MUST_HAVE_ID, "expected an id such as M-3").optional().describe("Default: the next one"),
  }),
  output: mustHaveResult,
  codes: CODES,
  check: ({ text, id }): void => {
    if (isGiven(text) || (typeof id === "string" && MUST_HAVE_ID.test(id))) return;
    throw invalid("MISSING_FIELD", "Give text, or the id of a must-have to update, such as M-3.");
  },
  run: ({ text, status, id }, context: Context, call) =>
    mutateWith<z.infer<typeof mustHaveResult>>(context, "add_must_have", (document) => {
      const block = lookUp(document, MUST_HAVES, id);
      const [existing, repeated] = block.matches;
      if (!existing) {
        if (!text) throw invalid("MISSING_FIELD", `There is no must-have ${id}. Give text to add it.`);
        const wanted = { id, text, status: status ?? "pending" };
        const { entry: must_have, count, ...change } = addEntry(context, document, MUST_HAVES, block, wanted);
        return { ...change, data: { must_have, action: "insert", count } };
      }
      if (repeated) call.warn(`${id} is on line ${repeated.at + 1} too, which was not changed. Give it a new id`);
      const { value } = existing;
      const must_have = { id: value.id, text: text || value.text, status: status ?? value.status };
      const edited = updateEntry(document, MUST_HAVES, existing, must_have);
      return { document: edited, data: { must_have, action: "update", count: block.count } };
    }),
});

/** Appends an entry, unless the call repeats the one that added the block's last. */
function addEntry<Status extends string>(
  context: Context,
  document: StateDocument,
  kind: EntryKind<Status>,
  { last, count, nextId }: Lookup<Status>,
  { id, text, status }: { id?: string; text: string; status: Status },
): { document: StateDocument; entry: Entry<Status>; count: number; isRepeat?: true } {
  if (id === undefined && last?.text === text && last.status === status && context.wasJustAdded(last)) {
    return { document, entry: last, count, isRepeat: true };
  }
  const entry = { id: id ?? nextId, text, status };
  return { document: appendLine(document, kind.block, entryLine(kind, entry)), entry, count: count + 1 };
}
