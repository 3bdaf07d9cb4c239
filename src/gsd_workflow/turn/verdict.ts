import type { JsonObject } from "../../shared/values.ts";
import { type Completion, hasLanded, judgeCompletions, neverCalled } from "../events/completions.ts";
import { EXIT } from "../exit_codes.ts";
import type { TurnVerdict } from "./output.ts";
import type { TurnError } from "./turn.ts";

export interface TurnRecord {
  mounted: boolean;
  /** From the turn's own event file. */
  events: readonly JsonObject[];
  expected?: string;
  error?: TurnError;
}

const WORST_FIRST = ["missing", "rejected", "unknown", "blocked", "staged", "landed"];

export function judgeTurn({ mounted, events, expected, error }: TurnRecord): TurnVerdict & { warnings: string[] } {
  const completions = judgeCompletions(events.filter(({ type }) => type === "call" || type === "result"));
  if (expected && !completions.some(({ task }) => task === expected)) completions.push(neverCalled(expected));
  const deciding = expected
    ? completions.find(({ task }) => task === expected)
    : completions.toSorted((a, b) => WORST_FIRST.indexOf(a.verdict) - WORST_FIRST.indexOf(b.verdict))[0];

  const warnings: string[] = [];
  if (mounted && !error && !events.some(({ type }) => type === "call")) {
    warnings.push("The agent made no GSD call, so nothing from this turn is recorded in GSD.");
  }
  // Finished work is not thrown away for what the agent did afterwards.
  const failedAfterLanding = error?.fault === "failure" && expected !== undefined && deciding && hasLanded(deciding);
  if (failedAfterLanding) warnings.push(`The completion reached GSD, but the agent then failed. ${error.message}`);
  const turnError = failedAfterLanding ? undefined : error;
  return {
    verdict: deciding?.verdict ?? "none",
    task: deciding?.task ?? null,
    exit: turnError ? EXIT[turnError.fault] : exitCodeOf(deciding),
    mounted,
    completions,
    error: turnError?.message,
    warnings,
  };
}

function exitCodeOf(completion: Completion | undefined): number {
  if (!completion || hasLanded(completion)) return EXIT.success;
  return completion.verdict === "blocked" ? EXIT.blocked : EXIT.notLanded;
}
