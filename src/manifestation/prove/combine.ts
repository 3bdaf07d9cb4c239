// One verdict for a change, from what each of its test commands found.
import { counted } from "../../shared/amounts.ts";
import { sameValue } from "../../shared/values.ts";
import type { Findings, Outcome } from "./outcome.ts";
import { describeCommand, type TestCommand } from "./test_command.ts";

export type CommandFindings = Findings & TestCommand;

/** One project's tests may prove the change, but none may be broken by it. */
const PRECEDENCE: readonly Outcome["verdict"][] = [
  "inconclusive",
  "failing",
  "weakened",
  "proven",
  "unproven",
  "unchanged",
];

const TEST_LISTS = ["failing", "weakened", "removed", "changed_expectations", "old_failures", "flaky"] as const;

/** @param required At least one. */
export function combine(
  required: readonly CommandFindings[],
  optional: readonly CommandFindings[],
  strict: boolean,
): Findings {
  const notRun = optional.filter(({ verdict }) => verdict === "inconclusive");
  const all = [...required, ...optional.filter((found) => !notRun.includes(found))];
  const rank = ({ verdict }: Findings): number => PRECEDENCE.indexOf(verdict);
  const deciding = all.reduce((best, next) => rank(next) < rank(best) ? next : best);
  const untested = (deciding.untested ?? []).filter((place) =>
    all.every((found) => found.untested?.some((other) => sameValue(other, place)) ?? true)
  );
  const combined: Findings = {
    ...deciding,
    also_run: all.filter((found) => found !== deciding).map(describeCommand),
    not_run: notRun.map(describeCommand),
    fail_to_pass: all.filter(({ verdict }) => verdict === deciding.verdict).flatMap((found) =>
      found.fail_to_pass ?? []
    ),
    untested,
  };
  for (const list of TEST_LISTS) combined[list] = all.flatMap((found) => found[list] ?? []);
  if (!strict || deciding.verdict !== "proven" || untested.length === 0) return combined;
  const reason = `No test notices ${counted(untested.length, "part")} of the change, and --strict was given.`;
  return { ...combined, verdict: "unproven", reason };
}
