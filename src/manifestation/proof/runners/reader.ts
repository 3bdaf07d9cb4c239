// What the readers of the runners' output share.

export type Outcome = "passed" | "failed" | "skipped";

export interface Test {
  name: string;
  outcome: Outcome;
}

export type Tally = Record<Outcome, number>;

export interface Reading {
  tests: Test[];
  /** From the runner's summary, where `tests` may not name them all. */
  tally?: Tally;
  broken?: string[];
  stoppedEarly?: boolean;
}

/** Gives `undefined` for output that is not this runner's. */
export type Reader = (output: string) => Reading | undefined;

/** The first group that matched, for each match. */
export function captures(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].map((match) => (match.slice(1).find(Boolean) ?? "").trim());
}

/** A number too long to be a count would become Infinity, which JSON cannot store. */
export function sumOf(text: string, pattern: RegExp): number {
  return captures(text, pattern).reduce((total, number) => total + Math.min(Number(number), 1e9), 0);
}

/** The lines that match, as one text. */
export function linesMatching(output: string, pattern: RegExp): string | undefined {
  return output.match(pattern)?.join("\n");
}

/** Reads a summary such as "2 passed, 1 failed". */
export function wordedTally(summary: string): Tally {
  return {
    passed: sumOf(summary, /\b(\d+) (?:tests? )?(?:pass|xpassed|successful|flaky)/g),
    failed: sumOf(summary, /\b(\d+) (?:tests? )?(?:fail|timed out)/g),
    skipped: sumOf(summary, /\b(\d+) (?:tests? )?(?:skip|ignored|todo|pending|xfailed|aborted|did not run)/g),
  };
}

/** For a runner that gives the total in place of the passes. */
export function tallyOfTotal(total: number, failed: number, skipped: number): Tally {
  return { passed: Math.max(0, total - failed - skipped), failed, skipped };
}

export function named(outcome: Outcome, names: readonly string[]): Test[] {
  return names.map((name) => ({ name, outcome }));
}

export function unique(names: readonly string[]): string[] {
  return [...new Set(names)];
}

export function joinName(...parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join(" > ");
}

/** One outcome for each name, for runners that report a test more than once. A failure outweighs the rest. */
export function oncePerName(tests: readonly Test[]): Test[] {
  const byName = new Map<string, Test>();
  for (const test of tests) if (byName.get(test.name)?.outcome !== "failed") byName.set(test.name, test);
  return [...byName.values()];
}

/** The headings above a line of indented output. */
export class Outline {
  #headings: { indent: number; title: string }[] = [];

  open(indent: number, title: string): void {
    this.above(indent);
    this.#headings.push({ indent, title });
  }

  /** Closes the headings at this indent or deeper, and gives the titles of the rest. */
  above(indent: number): string[] {
    this.#headings = this.#headings.filter((heading) => heading.indent < indent);
    return this.#headings.map(({ title }) => title);
  }
}
