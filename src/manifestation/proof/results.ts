// What a run of a test command says about each test.

export interface Counts {
  total: number;
  passed: number;
  failed: number;
  skipped: number;
}

/** A name starts with the test's file or package where the runner gives one, as in `sum.test.js > adds`. */
export interface TestResults {
  counts: Counts;
  /** Some runners name only their failures, so this may be shorter than `counts.passed`. */
  passed: string[];
  failed: string[];
  skipped: string[];
  /** Failures that are not tests: files or packages that did not load or build, and hooks. */
  broken: string[];
  /** A failure kept other tests from running, as under `pytest -x`. */
  stoppedEarly: boolean;
}

export interface TestRun {
  command: string;
  commit: string;
  code: number;
  timedOut: boolean;
  durationMs: number;
  /** Tracked files that the command rewrote or deleted. */
  modified: string[];
  /** The new files that it left, and that git does not ignore. */
  created: string[];
  /** Both streams, without colours. Secrets are not redacted. */
  output: string;
  /** `undefined` where only the exit code can be read. */
  results: TestResults | undefined;
  /** A step of the command itself that a failure kept from running its tests. */
  skippedStep?: string;
}

const SCRIPT_FILE = /^(\S+|([A-Z]:)?[\\/].*)\.[cm]?[jt]sx?$/;

/** node:test reports a file that declares no tests, or that does not load, as one test with the file's name. */
export function isScriptName(name: string): boolean {
  return SCRIPT_FILE.test(name) && !name.includes(" > ");
}

export function namesEveryPass({ passed, counts }: TestResults): boolean {
  return passed.length >= counts.passed;
}

/** How many tests passed or failed. */
export function executed(results: TestResults | undefined): number {
  return results ? results.counts.passed + results.counts.failed : 0;
}

/** Failed tests, and failures that are not tests. */
export function failures({ results }: TestRun): string[] {
  return results ? [...results.failed, ...results.broken] : [];
}

export function without(names: readonly string[], ...others: (readonly string[])[]): string[] {
  const excluded = new Set(others.flat());
  return names.filter((name) => !excluded.has(name));
}

export function common(names: readonly string[], others: readonly string[]): string[] {
  const included = new Set(others);
  return names.filter((name) => included.has(name));
}

/** Whether the run passed each of these tests by name. An empty list shows nothing, so it gives false. */
export function passesByName({ results }: TestRun, names: readonly string[]): boolean {
  return names.length > 0 && without(names, results?.passed ?? []).length === 0;
}
