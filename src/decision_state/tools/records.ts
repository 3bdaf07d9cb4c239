import * as z from "zod";
import { ADDITIVE, defineTool, DESTRUCTIVE } from "../../shared/tools/define_tool.ts";
import { jsonObject, oneOrMany } from "../../shared/tools/fields.ts";
import { GIVEN_STATUSES, OUTCOMES, recordDecision, recordEvidence, reflectOutcome } from "../writes/record.ts";
import { MAX_TITLE_LENGTH, STATUSES } from "../model/entry.ts";
import type { Store } from "../store/store.ts";
import { atMost, evidenceArguments, findings, recorded, text, textOr, texts, truncated } from "./fields.ts";
import { forget } from "../writes/forget.ts";
import { reviseDecision } from "../writes/revise.ts";
import { pathsOf } from "../writes/sources.ts";
import { Reply } from "./reply.ts";

/** These tools only add files, and a repeated call adds nothing. */
const annotations = { ...ADDITIVE, idempotentHint: true };

export const recordEvidenceTool = defineTool({
  name: "record_evidence",
  description: "Store what you found and where.",
  annotations,
  input: z.object(evidenceArguments),
  output: recorded.extend({ evidence: jsonObject(), truncated }),
  run: async (request, store: Store, call) => {
    const reply = new Reply(call);
    const data = await reply.write(store.forPaths(pathsOf(request.sources)), request, recordEvidence);
    return reply.sendCut(data, "evidence", "The evidence was stored whole.");
  },
});

export const recordDecisionTool = defineTool({
  name: "record_decision",
  description: "Record a decision and why, with applies_when. To replace one, supersede it. " +
    "Check the related ones for contradictions.",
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
    applies_when: texts.describe("3-6 symptoms or tasks that should recall it, in other words"),
    supersedes: texts.describe("Decision ids"),
    evidence: findings.optional(),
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
    const paths = [...request.files ?? [], ...pathsOf(request.evidence_context?.sources)];
    return reply.send(await reply.write(store.forPaths(paths), request, recordDecision));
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
    return reply.send(await reply.write(await store.forRecord(request.decision_id), request, reflectOutcome));
  },
});

export const reviseDecisionTool = defineTool({
  name: "revise_decision",
  description: "Accept, reject, deprecate or correct a decision. Keeps its history. Replaces lists.",
  annotations,
  input: z.object({
    id: text,
    status: z.enum(GIVEN_STATUSES).optional(),
    title: text.max(...atMost(MAX_TITLE_LENGTH)).optional(),
    decision: text.optional(),
    files: oneOrMany(text).optional(),
    applies_when: texts,
    reconfirm: z.boolean().optional().describe("It still holds: clear its stale marks"),
    reason: z.string().optional(),
  }),
  output: z.object({ id: z.string(), revision_id: z.string().nullable(), changed: z.array(z.string()) }),
  run: async (request, store: Store, call) => {
    const reply = new Reply(call);
    const target = await store.forPaths(request.files ?? []).forRecord(request.id);
    return reply.send(await reply.write(target, request, reviseDecision));
  },
});

export const forgetTool = defineTool({
  name: "forget",
  description: "Erase a record or update for good, with evidence only it used. To retire a decision, revise it.",
  annotations: DESTRUCTIVE,
  input: z.object({ id: text }),
  output: z.object({ removed: z.array(z.string()), edited: z.array(z.string()), note: z.string(), truncated }),
  run: async (request, store: Store, call) => {
    const reply = new Reply(call);
    const data = await reply.write(await store.forRecord(request.id), request, forget);
    return reply.sendCut(data, "edited", "`git status` lists every edited record.");
  },
});
