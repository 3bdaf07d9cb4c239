// The pieces that tool declarations share. Descriptions are short: every conversation pays for them.
import * as z from "zod";
import { oneOrMany } from "../../shared/tools/fields.ts";
import { isObject, tryParseJson } from "../../shared/values.ts";
import { CONFIDENCES } from "../writes/evidence.ts";
import { STALE_REASONS } from "../reads/staleness.ts";
import { RECORD_TYPES, STATUSES } from "../model/entry.ts";

const MAX_EXCERPT_LENGTH = 1_000;

export const text = z.string().refine((value) => value.trim() !== "", "it must hold some text");
export const texts = oneOrMany(z.string()).optional();

export function atMost(length: number): [number, string] {
  return [length, `the limit is ${length} characters`];
}

/** Bare text, or an object whose own fault is named if it has one. */
export function textOr<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodUnion<[z.ZodString, z.ZodObject<Shape, z.core.$strict>]> {
  return z.union([text, z.strictObject(shape)], {
    error: ({ input, errors }) => {
      const fault: z.core.$ZodIssue | undefined = errors[1]?.[0];
      const expected = `expected text, or {${Object.keys(shape).join(", ")}}`;
      if (!isObject(input) || !fault) return expected;
      return fault.path.length > 0 ? `${fault.path.join(".")}: ${fault.message}` : `${fault.message}; ${expected}`;
    },
  });
}

const confidence = z.preprocess(
  (value) => typeof value === "string" ? tryParseJson(value) ?? value : value,
  z.union([z.enum(CONFIDENCES), z.number().min(0).max(1)], "expected low, medium, high or a number from 0 to 1"),
);

const source = textOr({
  path: z.string().optional(),
  uri: z.string().optional(),
  excerpt: z.string().max(...atMost(MAX_EXCERPT_LENGTH)).optional(),
  title: z.string().optional(),
  source_id: z.string().optional(),
  source_type: z.string().optional(),
  verification_status: z.string().optional(),
});

export const findings = oneOrMany(textOr({ text, source_refs: texts, confidence: confidence.optional() }));

export const evidenceArguments = {
  summary: text,
  sources: oneOrMany(source).optional().describe("Paths or URLs. Give an excerpt, or any edit makes it stale"),
  findings: findings.optional(),
  limitations: texts,
  confidence: confidence.optional(),
  tags: texts,
};

export const recordSummary = z.object({
  id: z.string(),
  type: z.enum(RECORD_TYPES),
  title: z.string(),
  status: z.enum(STATUSES).nullable(),
  date: z.string().nullable(),
  superseded_by: z.array(z.string()).optional(),
  stale: z.array(z.object({ path: z.string(), reason: z.enum(STALE_REASONS), moved_to: z.string().optional() }))
    .optional(),
  moved: z.array(z.object({ from: z.string(), to: z.string() })).optional(),
  uncertain: z.string().optional(),
  outcome: z.string().optional(),
  source_path: z.string().optional(),
});

export const searchResult = recordSummary.extend({ snippet: z.string(), status_text: z.string().optional() });

export const recorded = z.object({ id: z.string(), session_id: z.string(), duplicate: z.boolean().optional() });

/** Set where the reply had to be cut. A warning then says how to get the rest. */
export const truncated = z.boolean().optional();
