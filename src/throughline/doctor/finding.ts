/** Only a `problem` fails the check-up. A `warning` is something that may be meant. */
export type Finding =
  | { check: string; status: "ok"; message: string }
  | { check: string; status: "warning" | "problem"; message: string; remedy: string };

export function ok(check: string, message: string): Finding {
  return { check, status: "ok", message };
}

export function warning(check: string, message: string, remedy: string): Finding {
  return { check, status: "warning", message, remedy };
}

export function problem(check: string, message: string, remedy: string): Finding {
  return { check, status: "problem", message, remedy };
}

/** The findings, or one that says all is well. */
export function orOk(check: string, findings: Finding[], message: string): Finding[] {
  return findings.length > 0 ? findings : [ok(check, message)];
}
