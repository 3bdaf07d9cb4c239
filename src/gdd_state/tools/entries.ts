import * as z from "zod";
import { ToolError } from "../../shared/errors.ts";
import { ADDITIVE, defineTool } from "../../shared/tools/define_tool.ts";
import { quote } from "../../shared/values.ts";
import { DECISIONS, entryLine, lookUp, MUST_HAVES, updateEntry } from "../document/entries.ts";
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
      const { matches, count, nextId } = lookUp(document, DECISIONS, id);
      const [taken] = matches;
      if (!taken) {
        const decision = { id: id ?? nextId, text, status: status ?? "tentative" };
        const edited = appendLine(document, "decisions", entryLine(DECISIONS, decision));
        return {
          document: edited,
          data: { decision, count: count + 1 },
          diff: { appended: decision, count: count + 1 },
        };
      }
      const existing = matches.find(({ value }) => cleanText(value.text) === text);
      if (!existing) {
        const message = `${taken.value.id} is already ${
          quote(taken.value.text)
        }. Leave out id to record a new decision.`;
        throw new ToolError("operation_failed", "OPERATION_DUPLICATE_ID", message, { id });
      }
      const decision = { ...existing.value, status: status ?? existing.value.status };
      const outcome = { count, action: "update" as const };
      const edited = updateEntry(document, DECISIONS, existing, decision);
      return { document: edited, data: { decision, ...outcome }, diff: { appended: decision, ...outcome } };
    }),
});

export const addMustHave = defineTool({
  name: "add_must_have",
  description: "Add a must-have, or update the one with this id. An update keeps the fields left out.",
  annotations: ADDITIVE,
  input: z.object({
    text: anyText.optional().describe("Required for a new one"),
    status: z.enum(MUST_HAVE_STATUSES).optional().describe("A new one starts as pending"),
    id: z.string().regex(MUST_HAVE_ID, "expected an id such as M-3").optional().describe("Default: the next one"),
  }),
  output: z.object({ must_have: mustHaveSchema, action: z.enum(["insert", "update"]), count: z.int() }),
  codes: CODES,
  check: ({ text, id }): void => {
    if (isGiven(text) || (typeof id === "string" && MUST_HAVE_ID.test(id))) return;
    throw invalid("MISSING_FIELD", "Give text, or the id of a must-have to update, such as M-3.");
  },
  run: ({ text, status, id }, context: Context) =>
    mutateWith(context, "add_must_have", (document) => {
      const { matches: [existing], count, nextId } = lookUp(document, MUST_HAVES, id);
      if (!existing && !text) throw invalid("MISSING_FIELD", `There is no must-have ${id}. Give text to add it.`);
      const current = existing?.value ?? { id: id ?? nextId, text: "", status: "pending" };
      const must_have = { id: current.id, text: text || current.text, status: status ?? current.status };
      return {
        document: existing
          ? updateEntry(document, MUST_HAVES, existing, must_have)
          : appendLine(document, "must_haves", entryLine(MUST_HAVES, must_have)),
        data: {
          must_have,
          action: existing ? "update" : "insert",
          count: existing ? count : count + 1,
        } as const,
      };
    }),
});
