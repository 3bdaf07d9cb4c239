// What probing a change found, and how to say it.
import * as z from "zod";
import { counted } from "../../shared/amounts.ts";
import { listed } from "../text.ts";

const locationSchema = z.object({ file: z.string(), line: z.number(), name: z.string().optional() });

/**
 * The shape of a {@linkcode ProbeReport}.
 *
 * @example
 * ```ts
 * const report = probeReportSchema.parse(stored);
 * ```
 */
export const probeReportSchema = z.object({
  /**
   * `behaviour`: a test failed on the old source for more than a missing name, or noticed a probe. Otherwise `nothing`
   * if probes ran, and `names` if none could.
   */
  proves: z.enum(["behaviour", "names", "nothing"]),
  untested: z.array(locationSchema.extend({ probe: z.enum(["default_body", "undo_hunk"]) })),
  hard_coded: z.array(locationSchema.extend({ values: z.array(z.string()) })),
  counts: z.object({ noticed: z.number(), unnoticed: z.number(), not_compiled: z.number(), not_tried: z.number() }),
});

export type ProbeReport = z.output<typeof probeReportSchema>;
export type Location = z.output<typeof locationSchema>;
export type Untested = ProbeReport["untested"][number];
export type HardCoded = ProbeReport["hard_coded"][number];

/**
 * A place in the source, as editors and terminals link it.
 *
 * @example
 * ```ts
 * describeLocation({ file: "calc.py", line: 4, name: "mul" }); // "calc.py:4 (mul)"
 * ```
 */
export function describeLocation({ file, line, name }: Location): string {
  return name ? `${file}:${line} (${name})` : `${file}:${line}`;
}

/**
 * One sentence for each thing in a report that a reader should know.
 *
 * @example
 * ```ts
 * probeWarnings(report); // ["No test notices when this code is undone or returns a default value: calc.py:4 (mul)."]
 * ```
 */
export function probeWarnings(report: ProbeReport): string[] {
  const untested = listed(report.untested.map(describeLocation), 10);
  const hardCoded = report.hard_coded.slice(0, 3).map((found) =>
    `${describeLocation(found)} looks hard-coded: it holds a test's inputs and expected value (${
      listed(found.values)
    }).`
  );
  return [
    ...report.proves === "nothing" ? [`${PROVES_NOTHING} Assert what it should do.`] : [],
    ...untested ? [`No test notices when this code is undone or returns a default value: ${untested}.`] : [],
    ...hardCoded,
    ...probeCaveats(report),
  ];
}

/**
 * One sentence for each thing that the probes could not establish.
 *
 * @example
 * ```ts
 * probeCaveats(report); // ["3 probes not tried. MANIFESTATION_PROBE_BUDGET_S gives them more time."]
 * ```
 */
export function probeCaveats({ proves, counts }: Pick<ProbeReport, "proves" | "counts">): string[] {
  const caveats: string[] = [];
  if (proves === "names") {
    caveats.push("Only the names are proved: without the change the tests do not load, and no probe could run.");
  }
  if (counts.not_tried > 0) {
    caveats.push(`${counted(counts.not_tried, "probe")} not tried. MANIFESTATION_PROBE_BUDGET_S gives them more time.`);
  }
  return caveats;
}

/** Why a change whose report `proves` nothing is unproven. */
export const PROVES_NOTHING: string =
  "The tests fail without the change only because a name is missing, and they pass when the new code does nothing.";
