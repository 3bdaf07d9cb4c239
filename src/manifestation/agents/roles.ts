import * as z from "zod";
import { defineRole } from "./role.ts";

const text = z.string().trim().min(1);
const texts = z.array(text);

const writerOutput = z.object({
  summary: z.string(),
  // Models fill an optional field with `false` when they mean to leave it out.
  blocked: z.preprocess((value) => value === false ? "" : value, z.string().trim()).optional()
    .describe("Only if you cannot go on without the user: what they must decide"),
});

export type WriterOutput = z.infer<typeof writerOutput>;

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
  "You judge one finished task, and you are the only check on what running the tests cannot show.",
  ["reviewing"],
  z.object({
    verdict: z.enum(["PASS", "FAIL"]),
    findings: texts.describe("Defects that must be fixed. Empty with PASS"),
    tests_unsound: z.boolean().optional().describe("True if the tests themselves must be written again"),
  }),
);
