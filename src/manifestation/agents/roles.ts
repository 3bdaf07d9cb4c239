import * as z from "zod";
import { defineRole } from "./role.ts";

const text = z.string().trim().min(1);
const texts = z.array(text);

export const interviewer = defineRole(
  "interviewer",
  "You find out what the user needs before anything is designed.",
  ["interviewing"],
  z.object({ questions: texts.describe("At most five. Empty when enough is known") }),
);

export const specWriter = defineRole(
  "spec_writer",
  "You write the specification that the user will sign off, one section at a time.",
  ["spec-writing"],
  z.object({ sections: z.array(z.object({ title: text.max(200), text })).min(1) }),
);

const draftTask = z.object({
  id: text.describe("Letters, digits, - and _"),
  title: text.max(200),
  body: z.string().max(6000).describe("The behaviour, its interface and the cases to test"),
  kind: z.enum(["tdd", "refactor", "docs"]),
  test_files: texts.default([]).describe("Paths or globs, fixtures and helpers included"),
  test_command: z.string().trim().default("").describe("Runs this task's tests from the repository root"),
  shared_files: texts.optional().describe("Files that both the tester and the implementer may change"),
  supersedes: texts.optional().describe("Ids of earlier tasks whose tests this one may rewrite"),
  covers: texts.optional().describe("Ids of the spec chunks that it serves"),
});

const draftPlan = z.object({
  tasks: z.array(draftTask).min(1).max(200),
  quality_commands: z.array(z.string().trim()).optional().describe("The whole existing suite, linters, type checks"),
  setup_command: z.string().trim().optional().describe("Installs dependencies in a fresh checkout"),
});

export type DraftPlan = z.infer<typeof draftPlan>;

export const planner = defineRole(
  "planner",
  "You turn an approved spec into small tasks that a server will verify one by one.",
  ["planning", "tdd"],
  draftPlan,
);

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
