// What the tester and the implementer may change.
import { commandsOf, type Plan, type Task } from "../model/plan.ts";
import { changedRunnerConfig, holdsRunnerConfig, isRunnerConfig, looksLikeTest } from "../proof/mod.ts";
import { changesOnlyProse, compareInlineTests, type FileChange, mayHoldInlineTests } from "../syntax/mod.ts";
import { bareLines, keepsLines, listed } from "../text.ts";
import { type Change, pathMatcher } from "../workspace/mod.ts";

export interface Scope {
  plan: Plan;
  task: Task;
  done: readonly Task[];
  /** What `reset_task` opened, besides being among the task's `shared_files`. */
  allowed: readonly string[];
  /** The files of the test commit. */
  testerPaths: readonly string[];
  /** A file as it was before the task, before this writer's work, and as it is now. */
  atBase(path: string): Promise<string | undefined>;
  before(path: string): Promise<string | undefined>;
  after(path: string): Promise<string | undefined>;
}

/** A change that is not allowed, and the files in which it has to be undone. */
export interface Violation {
  problem: string;
  paths: string[];
}

/** Python runs this before any test, so code in it can replace them. */
const TEST_PACKAGE = /(^|\/)tests?\/__init__\.py$/;

export async function testerViolations(changes: readonly Change[], scope: Scope): Promise<Violation[]> {
  // A test file's snapshots go with it: `a/__snapshots__/b.test.js.snap` with `a/b.test.js`.
  const isListed = (path: string): boolean =>
    [path, path.replace(/(__snapshots__\/)?([^/]+)\.snap$/, "$2")].some(listedBy(scope));
  const strays = changes.map(({ path }) => path).filter((path) => !isListed(path));
  const problem = `The tester changed ${listed(strays)}, outside the task's test_files and shared_files. ` +
    "The test commit may hold no implementation and no runner configuration.";
  const others = await eachViolation(
    changes.filter(({ path }) => isListed(path)),
    (change) => testerProblem(change, scope),
  );
  return strays.length > 0 ? [{ problem, paths: strays }, ...others] : others;
}

export function implementerViolations(changes: readonly Change[], scope: Scope): Promise<Violation[]> {
  return eachViolation(changes, async (change) => {
    const problem = await docsProblem(change, scope) ?? await frozenTestProblem(change, scope) ??
      await scopeProblem(change, scope);
    if (problem) return `The implementer ${change.kind} ${change.path}${problem}`;
    const isOwnTest = scope.task.kind !== "tdd" && pathMatcher(scope.task.test_files)(change.path);
    return await lostTestProblem(change.path, scope) ??
      (isOwnTest ? undefined : await configProblem("implementer", change.path, scope));
  });
}

/** Whether a path holds a task's tests and nothing else. */
export function ownsTest(task: Task, path: string): boolean {
  return pathMatcher(task.test_files)(path) && !pathMatcher(task.shared_files)(path) &&
    (looksLikeTest(path) || (task.kind === "tdd" && !mayHoldInlineTests(path)));
}

async function eachViolation(
  changes: readonly Change[],
  problemOf: (change: Change) => Promise<string | undefined>,
): Promise<Violation[]> {
  const violations = [];
  for (const change of changes) {
    const problem = await problemOf(change);
    if (problem) violations.push({ problem, paths: [change.path] });
  }
  return violations;
}

async function testerProblem({ path, kind }: Change, scope: Scope): Promise<string | undefined> {
  const { task, done } = scope;
  const isOpen = opensConfig(task, path) || done.some(({ test_files }) => test_files.includes(path));
  if (kind !== "added" && !isOpen && isRunnerConfig(path, commandLines(scope))) {
    return `The tester changed the runner configuration ${path}, which the task does not list by name.`;
  }
  return await lostTestProblem(path, scope) ??
    (pathMatcher(task.test_files)(path) ? undefined : await configProblem("tester", path, scope));
}

async function docsProblem({ path }: Change, scope: Scope): Promise<string | undefined> {
  if (scope.task.kind !== "docs" || scope.allowed.includes(path)) return undefined;
  const isProse = await changesOnlyProse(await bothSides(path, scope));
  return isProse ? undefined : ", and a docs task may change only prose and comments.";
}

/** Whether the implementer touched the tests that RED was shown with. */
async function frozenTestProblem({ path }: Change, scope: Scope): Promise<string | undefined> {
  const { task, testerPaths } = scope;
  if (mayHoldInlineTests(path) && !looksLikeTest(path)) return await inlineTestProblem(path, scope);
  if (task.kind !== "tdd") return undefined;
  const [isOwn, isShared] = [task.test_files, task.shared_files].map((patterns) => pathMatcher(patterns)(path));
  if (!isShared) {
    const rule = ". This task's tests must stay byte-identical to RED: not weakened, skipped or deleted.";
    return isOwn || testerPaths.includes(path) ? rule : undefined;
  }
  if (!isOwn && !(testerPaths.includes(path) && looksLikeTest(path))) return undefined;
  const { before, after } = await bothSides(path, scope);
  const oldLines = Map.groupBy(bareLines(await scope.atBase(path)), (line) => line);
  const written = bareLines(before).filter((line) => oldLines.get(line)?.pop() === undefined);
  const skip = addedSkip(before, after);
  if (skip) return ` and added a skip (${skip}). Tests must not be weakened or skipped.`;
  return keepsLines(after, written)
    ? undefined
    : " and did not keep the lines that the tester added. Tests must not be weakened.";
}

async function inlineTestProblem(path: string, scope: Scope): Promise<string | undefined> {
  const { task, testerPaths, allowed } = scope;
  const isOpen = task.kind === "refactor"
    ? listedBy(scope)(path)
    : pathMatcher(allowed)(path) && !testerPaths.includes(path);
  const change = await bothSides(path, scope);
  if (isOpen || change.after === undefined || !(await compareInlineTests(change)).testsChanged) return undefined;
  const hadTests = (await compareInlineTests({ ...change, after: "" })).testsChanged;
  return hadTests
    ? " and changed the tests inside it, which must stay as they are: not weakened, skipped or deleted."
    : undefined;
}

async function scopeProblem({ path, kind }: Change, scope: Scope): Promise<string | undefined> {
  const owner = scope.done.find((other) => ownsTest(other, path));
  const isConfig = isRunnerConfig(path, commandLines(scope)) ||
    (TEST_PACKAGE.test(path) && (await scope.after(path))?.trim());
  if (isConfig && !opensConfig(scope.task, path) && (!owner || kind === "added")) {
    return ", runner configuration that the task does not list by name.";
  }
  if (kind === "added" || listedBy(scope)(path) || !(owner || looksLikeTest(path))) return undefined;
  return `, an earlier test${owner ? ` of task ${owner.id}` : ""} that this task does not list.`;
}

async function configProblem(writer: string, path: string, scope: Scope): Promise<string | undefined> {
  const part = holdsRunnerConfig(path) && changedRunnerConfig(path, await bothSides(path, scope), commandLines(scope));
  return part ? `The ${writer} changed ${part} in ${path}. Runner configuration must stay as approved.` : undefined;
}

const TEST_LINE = /\b(test|it)(\.\w+)?\s*\(|\bdef test|\bfunc Test|#\[test\]|assert|expect\(|\bt\.(Error|Fatal)/;
const SWITCHES_OFF =
  /@(\w+\.)*(skip|xfail|expectedFailure)\b|#\[ignore|\b(test|it|describe|suite|t|pytest)\.(skip|only)\(|\b(skip|only): *true/g;
const NOT_A_TEST = /^\s*(import\b|from\b|use\b|\/\/|#(?!\[)|\*)|\brequire\(/;

/**
 * A task may add to an earlier task's test file, but not take assertions out of it. Results by name would not show
 * that, since a test with fewer assertions still passes.
 */
async function lostTestProblem(path: string, scope: Scope): Promise<string | undefined> {
  const { task, done } = scope;
  const owner = done.findLast((other) => ownsTest(other, path));
  const isOpen = task.kind !== "tdd" || task.removes_tests?.length || pathMatcher(task.shared_files)(path);
  if (!owner || isOpen || supersededBy(scope)(path)) return undefined;
  const { before = "", after = "" } = await bothSides(path, scope);
  // A formatter may change quotes, commas and line breaks.
  const bare = (text: string): string => text.replace(/[\s"'`,;]/g, "");
  const kept = bare(after.replace(/^\s*(\/\/|#(?!\[)).*$/gm, ""));
  const lost = before.split("\n")
    .filter((line) => TEST_LINE.test(line) && !NOT_A_TEST.test(line) && !kept.includes(bare(line)));
  const skip = before && addedSkip(before, after);
  if (skip) lost.push(`it adds a skip (${skip})`);
  if (lost.length === 0) return undefined;
  return `${path} replaces or drops tests of the earlier task ${owner.id}, which this task does not supersede: ` +
    `${listed(lost.map((line) => line.trim()), 2)}.`;
}

function addedSkip(before: string = "", after: string = ""): string | undefined {
  const switches = after.match(SWITCHES_OFF) ?? [];
  return switches.length > (before.match(SWITCHES_OFF)?.length ?? 0) ? switches.at(-1) : undefined;
}

/** Test files include fixtures. A wide shared glob, though, does not show the user that configuration may change. */
function opensConfig({ test_files, shared_files }: Task, path: string): boolean {
  const telling = shared_files.filter((pattern) => pattern === path || isRunnerConfig(pattern, ""));
  return pathMatcher([...test_files, ...telling])(path);
}

function listedBy(scope: Scope): (path: string) => boolean {
  const isNamed = pathMatcher([...scope.task.test_files, ...scope.task.shared_files]);
  return (path) => isNamed(path) || supersededBy(scope)(path);
}

function supersededBy({ task, done }: Scope): (path: string) => boolean {
  const superseded = done.filter(({ id }) => task.supersedes.includes(id));
  return (path) => superseded.some((other) => ownsTest(other, path));
}

async function bothSides(path: string, scope: Scope): Promise<FileChange> {
  const [before, after] = await Promise.all([scope.before(path), scope.after(path)]);
  return { path, before, after };
}

function commandLines({ plan }: Scope): string {
  return commandsOf(plan).join("\n");
}
