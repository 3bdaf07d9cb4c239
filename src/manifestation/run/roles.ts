// The roles of a run: what each is told, and what it must answer.
import * as z from "zod";
import { defineRole } from "../agents/role.ts";

const writerOutput = z.object({
  summary: z.string(),
  // Models fill an optional field with `false` when they mean to leave it out.
  blocked: z.preprocess((value) => value === false ? "" : value, z.string().trim()).optional()
    .describe("Only if you cannot go on without the user: what they must decide"),
});

const reviewerOutput = z.object({
  verdict: z.enum(["PASS", "FAIL"]),
  findings: z.array(z.string().trim().min(1)).describe("Defects that must be fixed. Empty with PASS"),
  tests_unsound: z.boolean().optional().describe("True if the tests themselves must change"),
});

export type ReviewerOutput = z.infer<typeof reviewerOutput>;

export const tester = defineRole(
  "tester",
  "You write one task's failing tests, and no implementation.",
  ["tdd"],
  writerOutput,
);

export const implementer = defineRole(
  "implementer",
  "You make one task's tests pass by building the behaviour that they describe.",
  ["implementing", "debugging"],
  writerOutput,
);

export const reviewer = defineRole(
  "reviewer",
  "You judge finished work, and you are the only check on what running the tests cannot show.",
  ["reviewing"],
  reviewerOutput,
);
