// What discovery can find, and the trace in which it says how.

/** How to start a server. */
export interface Entry {
  command: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
}

export type Source = "pin" | "override" | "in-tree" | "install" | "path";

export type Reason =
  | "disabled"
  | "not-a-project"
  | "state-missing"
  | "pin-broken"
  | "override-invalid"
  | "no-node"
  | "no-install"
  | "untrusted"
  | "start-failed";

/** Where project-supplied code comes from, by real path, and the digest that an approval must match. */
export interface Supplied {
  path: string;
  digest: string;
}

export interface Server {
  source: Source;
  entry: Entry;
  /** The entry's command as an absolute path. */
  program: string;
  supplied?: Supplied;
  /** Set for the child, so that a wrapper script which starts us again does not mount itself. */
  guard?: Record<string, string>;
  /** The variables that a pin expands. */
  variables?: string[];
}

export interface Refusal {
  reason: Reason;
  /** What is wrong, as a sentence. */
  problem: string;
  remedy: string;
}

export interface TraceStep {
  rule: string;
  outcome: "matched" | "skipped" | "failed";
  path?: string;
  detail: string;
}

export class Trace {
  readonly steps: TraceStep[] = [];
  readonly warnings: string[] = [];

  matched(rule: string, detail: string, path?: string): void {
    this.steps.push({ rule, outcome: "matched", ...path && { path }, detail });
  }

  /** Returns nothing, which is also what a rule that does not apply returns. */
  skipped(rule: string, detail: string, path?: string): undefined {
    this.steps.push({ rule, outcome: "skipped", ...path && { path }, detail });
    return undefined;
  }

  failed(rule: string, refusal: Refusal, path?: string): Refusal {
    this.steps.push({ rule, outcome: "failed", ...path && { path }, detail: refusal.problem });
    return refusal;
  }
}
