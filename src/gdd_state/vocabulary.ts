export const STAGES = ["brief", "explore", "plan", "design", "verify"] as const;
export const DECISION_STATUSES = ["locked", "tentative"] as const;
export const MUST_HAVE_STATUSES = ["pending", "pass", "fail"] as const;
/** A must-have's status as it is read. No tool writes `unclear`. */
export const READ_STATUSES = [...MUST_HAVE_STATUSES, "unclear"] as const;
export const CONNECTION_STATUSES = ["available", "unavailable", "not_configured"] as const;
export const SPIKE_VERDICTS = ["yes", "no", "partial"] as const;
export const RUN_STATUSES = ["pass", "fail", "timeout", "skipped"] as const;

export type Stage = typeof STAGES[number];
export type ConnectionStatus = typeof CONNECTION_STATUSES[number];

/** The member that `text` spells, in any letter case. */
export function memberOf<Member extends string>(members: readonly Member[], text = ""): Member | undefined {
  const wanted = text.toLowerCase();
  return members.find((member) => member === wanted);
}

export function isStage(text: string): text is Stage {
  return STAGES.some((stage) => stage === text);
}

/** Includes the other words that the pipeline's skills use for a probe's outcome. */
export function connectionStatus(word = ""): ConnectionStatus | undefined {
  if (memberOf(["not_loaded"], word)) return "not_configured";
  if (memberOf(["permission_denied", "unreachable"], word)) return "unavailable";
  return memberOf(CONNECTION_STATUSES, word);
}
