// What the server saw for a DONE task. Approvals hash its JSON, so a new field is optional, comes last and has no default.
import * as z from "zod";

export const commitSchema = z.string().regex(/^[0-9a-f]{40,64}$/);

export const EXIT_CODE_ONLY = "exit code only";

const countsSchema = z.object({ total: z.number(), passed: z.number(), failed: z.number(), skipped: z.number() });
const countsOrNone = z.union([countsSchema, z.literal(EXIT_CODE_ONLY)]);
const names = z.array(z.string());
const locationSchema = z.object({ file: z.string(), line: z.number(), name: z.string().optional() });

/** The `red` fields are null for a task that has no RED, and the `green` results for one that has no command. */
export const proofSchema = z.object({
  base: commitSchema,
  red: commitSchema.nullable(),
  green: commitSchema,
  red_exit_code: z.number().nullable(),
  green_exit_code: z.number().nullable(),
  red_counts: countsOrNone.nullable(),
  green_counts: countsOrNone.nullable(),
  red_kind: z.enum(["assertion", "import", "unclassified"]).nullable(),
  /** `confirmed_in_place` is found only in proofs that release 0.1.0 made. */
  replay: z.enum(["confirmed", "confirmed_in_place", "not_applicable"]),
  /** The tests that fail without the task's source change and pass with it. */
  fail_to_pass: names.optional(),
  /** For a task without RED: the tests that its command passed. */
  pass_to_pass: names.optional(),
  /** Changed code that could be undone with no test failing. */
  untested: z.array(locationSchema).optional(),
  /** What the reviewer and the user should know, such as answers that look hard-coded. One sentence each. */
  warnings: z.array(z.string()).optional(),
});

export type Proof = z.infer<typeof proofSchema>;

/** The names by which a suite can stand in for the task's own command. */
export function provenTests({ fail_to_pass, pass_to_pass }: Proof): string[] {
  return fail_to_pass ?? pass_to_pass ?? [];
}

export function describeCounts(counts: Proof["green_counts"]): string {
  if (counts === null || counts === EXIT_CODE_ONLY) return EXIT_CODE_ONLY;
  return `${counts.passed} passed, ${counts.failed} failed${counts.skipped ? `, ${counts.skipped} skipped` : ""}`;
}
