// What became of the tests that passed at the base.
import { isDependencyManifest } from "../workspace/mod.ts";
import { type ChangedFile, withTestsOf } from "./change.ts";
import { passing } from "./comparison.ts";
import { executed, failures, namesEveryPass, type TestRun, without } from "./results.ts";
import type { TestRunner } from "./test_runner.ts";

export interface OldTests {
  removed: string[];
  weakened: string[];
  changedExpectations: string[];
  /** The run of the base's tests on the head's source. */
  evidence?: TestRun;
}

/** Runs the base's tests on the head's source, to see what the change's edits to them hide. */
export async function checkOldTests(
  runner: TestRunner,
  request: { base: string; head: string; command: string; allowRemoved?: readonly string[] },
  files: readonly ChangedFile[],
  { before, green }: { before: TestRun; green: TestRun },
): Promise<OldTests> {
  const { command, allowRemoved = [] } = request;
  const removed = removedTests(before, green, allowRemoved);
  const tests = files.filter(({ kind, inlineTests, path }) =>
    kind === "test" || inlineTests || (kind === "config" && !isDependencyManifest(path))
  );
  const isEdited = tests.some(({ status }) => status !== "added");
  if (!before.results || !files.some(({ kind }) => kind === "source") || (!isEdited && removed.length === 0)) {
    return { removed, weakened: [], changedExpectations: [] };
  }

  const commit = await withTestsOf(runner.workspace.store, request, tests);
  const old = await runner.run(command, commit, { purpose: "old-tests" });
  const isAllowed = nameMatcher(allowRemoved);
  const broken = without(old.results?.failed ?? [], failures(before)).filter((name) => !isAllowed(name));
  if (!namesEveryPass(before.results)) {
    const isHiding = removed.length > 0 && (broken.length > 0 || executed(old.results) < executed(before.results));
    const weakened = !isHiding ? [] : broken.length > 0 ? broken : removed;
    return { removed, weakened, changedExpectations: without(broken, weakened), evidence: old };
  }
  // Where as many tests ran as before, one that is absent has a name that the source gives it.
  const isRenaming = executed(old.results) >= executed(before.results);
  const unpassed = without(removed, old.results?.passed ?? []);
  const weakened = unpassed.filter((name) =>
    !isRenaming || broken.includes(name) || old.results?.skipped.includes(name)
  );
  return { removed, weakened, changedExpectations: passing(green, broken), evidence: old };
}

/** Tests that passed at the base and that the head skips or lacks. One that has only moved to another file is kept. */
export function removedTests(base: TestRun, head: TestRun, allowed: readonly string[] = []): string[] {
  const [before, now] = [base.results, head.results];
  if (!before || !now) return [];
  if (!namesEveryPass(before) || !namesEveryPass(now)) {
    const lost = executed(before) - executed(now) - allowed.length;
    return lost > 0 ? [`${lost} of the ${executed(before)} tests that ran before (the runner does not name them)`] : [];
  }
  const arrived = without(now.passed, before.passed, before.failed, before.skipped).map(identityOf);
  const isAllowed = nameMatcher(allowed);
  return without(before.passed, now.passed, now.failed).filter((name) => {
    const twin = now.skipped.includes(name) ? -1 : arrived.indexOf(identityOf(name));
    if (twin !== -1) arrived.splice(twin, 1);
    return twin === -1 && !isAllowed(name);
  });
}

/** A time, an id or an address, which a test's name may get anew in each run. */
const GENERATED =
  /\d{4}-\d\d-\d\d[T ][\d:.]+|\b1\d{9}(\d{3})?\b|0\.\d{9,}|0x[\da-f]{8,}|\b[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\b/gi;

/** What is left of a name when its test is moved to another file or package, or is run again. */
function identityOf(name: string): string {
  return name.replace(/^.*?( > |::)/, "").replace(/^(\w+) \([\w.]+\)$/, "$1").replace(GENERATED, "…");
}

/** Matches a test by its whole name or by whole parts of it: its title, its group or its file. */
export function nameMatcher(patterns: readonly string[]): (name: string) => boolean {
  const start = /(^| > |::|[/#.(])$/;
  const end = /^($| > |::|[/[)]| \(| #\d+$)/;
  // unittest names a test by its module, with or without the folders above it.
  const modules = patterns.filter((pattern) => pattern.endsWith(".py")).flatMap((path) => {
    const parts = path.slice(0, -".py".length).split("/");
    return parts.map((_, at) => ` (${parts.slice(at).join(".")}.`);
  });
  return (name) =>
    modules.some((module) => name.includes(module)) || patterns.filter(Boolean).some((pattern) => {
      for (let at = name.indexOf(pattern); at !== -1; at = name.indexOf(pattern, at + 1)) {
        if (start.test(name.slice(0, at)) && end.test(name.slice(at + pattern.length))) return true;
      }
      return false;
    });
}
