import * as z from "zod";
import { ADDITIVE, defineTool } from "../../shared/tools/define_tool.ts";
import { jsonObject, oneOrMany } from "../../shared/tools/fields.ts";
import { GIVEN_STATUSES, OUTCOMES, recordDecision, recordEvidence, reflectOutcome } from "../writes/record.ts";
import { MAX_TITLE_LENGTH, STATUSES } from "../model/entry.ts";
import type { Store } from "../store/store.ts";
import { atMost, evidenceArguments, findings, recorded, text, textOr, texts, truncated } from "./fields.ts";
import { Reply } from "./reply.ts";

/** These tools only add files, and a repeated call adds nothing. */
const annotations = { ...ADDITIVE, idempotentHint: true };

export const recordEvidenceTool = defineTool({
  name: "record_evidence",
  description: "Store what you found and where. It is marked stale when a source file changes.",
  annotations,
  input: z.object(evidenceArguments),
  output: recorded.extend({ evidence: jsonObject(), truncated }),
  run: async (request, store: Store, call) => {
    const reply = new Reply(call);
    const data = await reply.write(store, request, recordEvidence);
    return reply.sendCut(data, "evidence", "The evidence was stored whole.");
  },
});

export const recordDecisionTool = defineTool({
  name: "record_decision",
  description: "Record a decision and why. Give applies_when, so that it is found from a symptom. " +
    "To change an earlier one, supersede it. " +
    "Check the related decisions returned for contradictions.",
  annotations,
  input: z.object({
    title: text.max(...atMost(MAX_TITLE_LENGTH)),
    decision: text,
    rationale: z.string().optional(),
    context: z.string().optional(),
    alternatives: oneOrMany(textOr({ option: text, reason: z.string().optional() })).optional(),
    consequences: texts,
    status: z.enum(GIVEN_STATUSES).default("accepted"),
    tags: texts,
    files: oneOrMany(text).optional().describe("Paths, folders or globs it governs"),
    applies_when: texts.describe("3 to 6 phrases: symptoms or tasks that should recall it, in other words"),
    supersedes: texts.describe("Decision ids"),
    evidence: findings.optional().describe("Findings"),
    evidence_context: z.strictObject(evidenceArguments).partial().optional(),
    evidence_ids: texts,
  }),
  output: recorded.extend({
    evidence_id: z.string().optional(),
    brief_path: z.string().optional(),
    related: z.array(z.object({ id: z.string(), title: z.string(), status: z.enum(STATUSES).optional() })),
  }),
  run: async (request, store: Store, call) => {
    const reply = new Reply(call);
    return reply.send(await reply.write(store, request, recordDecision));
  },
});

export const reflectOutcomeTool = defineTool({
  name: "reflect_outcome",
  description: "Record how the work or a decision turned out, and what to do differently.",
  annotations,
  input: z.object({
    summary: text,
    outcome: z.enum(OUTCOMES),
    decision_id: z.string().optional(),
    lessons: texts,
    follow_ups: texts,
  }),
  output: recorded,
  run: async (request, store: Store, call) => {
    const reply = new Reply(call);
    return reply.send(await reply.write(store, request, reflectOutcome));
  },
});
