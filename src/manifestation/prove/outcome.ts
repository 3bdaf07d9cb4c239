// What `prove` reports.
import * as z from "zod";
import { probeReportSchema } from "../probes/mod.ts";

const names = z.array(z.string()).default([]);

export const outcomeSchema = z.object({
  verdict: z.enum(["proven", "unchanged", "unproven", "failing", "weakened", "inconclusive"]),
  reason: z.string(),
  base: z.string(),
  /** Null for the working tree. */
  head: z.string().nullable(),
  /** Null if no test had to run, or no command was found. */
  command: z.string().nullable().default(null),
  /** Where the command ran, from the repository's root. */
  folder: z.string().default(""),
  /** The test commands of the other projects that the change touches. */
  also_run: names,
  /** Those that could not be run, of projects in which no test changed. */
  not_run: names,
  source_files: names,
  fail_to_pass: names,
  failing: names,
  weakened: names,
  /** Tests that are gone or skipped, though the change does not break them. */
  removed: names,
  changed_expectations: names,
  old_failures: names,
  flaky: names,
  /** Changed files that configure the test runner. */
  config_changes: names,
  untested: probeReportSchema.shape.untested.default([]),
  hard_coded: probeReportSchema.shape.hard_coded.default([]),
  /** Null unless the change was probed. */
  proves: probeReportSchema.shape.proves.nullable().default(null),
  probes: probeReportSchema.shape.counts.nullable().default(null),
  /** The error behind a bad verdict. */
  output: z.string().optional(),
});

export type Outcome = z.output<typeof outcomeSchema>;

/** An outcome without the commits that it is about. */
export type Findings = Pick<Outcome, "verdict" | "reason"> & Partial<Outcome>;

export const MEANINGS: Readonly<Record<Outcome["verdict"], string>> = {
  proven: "Tests fail without the source change and pass with it. Nothing else broke.",
  unchanged: "There is no new behaviour to prove, and what passed still passes.",
  unproven: "Source changed, and the tests do not prove the change.",
  failing: "A test fails that is new or used to pass.",
  weakened: "A test that the change breaks was deleted or skipped.",
  inconclusive: "The tests could not be run.",
};

export const EXIT_CODES: Readonly<Record<Outcome["verdict"], number>> = {
  proven: 0,
  unchanged: 0,
  unproven: 1,
  failing: 1,
  weakened: 1,
  inconclusive: 3,
};
