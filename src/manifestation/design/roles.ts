// The agents that design, and what each must answer.
import * as z from "zod";
import { defineRole, type RoleDefinition } from "../agents/role.ts";
import type { Section } from "../model/spec.ts";

const text = z.string().trim().min(1);
const texts = z.array(text);

export const interviewer: RoleDefinition<{ questions: string[] }> = defineRole(
  "interviewer",
  "You find out what the user needs before anything is designed.",
  ["interviewing"],
  z.object({ questions: texts.describe("At most five. Empty when enough is known") }),
);

export const specWriter: RoleDefinition<{ sections: Section[] }> = defineRole(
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
  depends_on: texts.optional().describe("Ids of the tasks that it needs; empty if none. Left out: the task before it"),
  test_files: texts.default([]).describe("Paths or globs, fixtures and helpers included"),
  test_command: z.string().trim().default("").describe("Runs this task's tests from the repository root"),
  shared_files: texts.optional().describe("Files that both the tester and the implementer may change"),
  supersedes: texts.optional().describe("Ids of earlier tasks whose tests this one may rewrite"),
  removes_tests: texts.optional().describe("Names of existing tests that it may delete or rename"),
  covers: texts.optional().describe("Ids of the spec chunks that it serves"),
});

const draftPlan = z.object({
  tasks: z.array(draftTask).min(1).max(200),
  quality_commands: z.array(z.string().trim()).optional().describe("The whole existing suite, linters, type checks"),
  setup_command: z.string().trim().optional().describe("Installs dependencies that the user's checkout lacks"),
  copy_files: texts.optional().describe("Ignored files that the tests need, such as .env.test"),
  parallel_tests: z.boolean().optional().describe("True only if test runs share no port, database or outside file"),
});

export type DraftPlan = z.infer<typeof draftPlan>;

export const planner: RoleDefinition<DraftPlan> = defineRole(
  "planner",
  "You turn an approved spec into small tasks that a server will verify one by one.",
  ["planning", "tdd"],
  draftPlan,
);
