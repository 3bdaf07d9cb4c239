// What the tester and the implementer may change.
import type { Change } from "../checkout/status.ts";
import type { Task } from "../model/plan.ts";
import { listed } from "../text.ts";
import { looksLikeTest, matcher } from "./paths.ts";
import { changedRunnerConfig, holdsRunnerConfig, isRunnerConfig } from "./runner_config.ts";

export interface Scope {
  task: Task;
  done: readonly Task[];
  /** Every approved command, one a line. */
  commands: string;
  /** A file as it was before this writer's call, and as it is now. */
  before(path: string): Promise<string | undefined>;
  after(path: string): string | undefined;
}

/** Python runs this before any test, so code in it can replace them. */
const TEST_PACKAGE = /(^|\/)tests?\/__init__\.py$/;

export async function testerFindings(changes: readonly Change[], scope: Scope): Promise<string[]> {
  const { task } = scope;
  const isOwn = matcher(task.test_files);
  const isShared = matcher(task.shared_files);
  const isSuperseded = supersededTests(scope);
  const paths = changes.map(({ path }) => path);
  const strays = paths.filter((path) => !isOwn(path) && !isShared(path) && !isSuperseded(path));
  const findings = [];
  if (strays.length > 0) {
    findings.push(
      `The tester changed ${listed(strays)}, outside the task's test_files and shared_files. ` +
        "The test commit may hold no implementation and no runner configuration.",
    );
  }
  for (const path of paths.filter((path) => !strays.includes(path))) {
    const isOpen = opensConfig(task, path);
    const isTest = scope.done.some((other) => other.test_files.includes(path));
    if (!isOpen && !isTest && isRunnerConfig(path, scope.commands) && await scope.before(path) !== undefined) {
      findings.push(`The tester changed the runner configuration ${path}, which the task does not list by name.`);
    }
    if (!isOwn(path)) findings.push(...await configFindings("tester", path, scope));
    findings.push(...await lostTestFindings(path, scope));
  }
  return findings;
}

/** @param red The paths that the tester changed, and the lines that it added to one. */
export async function implementerFindings(
  changes: readonly Change[],
  scope: Scope,
  red: { paths: readonly string[]; addedLines(path: string): Promise<string[]> },
): Promise<string[]> {
  const { task, done, commands } = scope;
  const isOwn = matcher(task.test_files);
  const isShared = matcher(task.shared_files);
  const isSuperseded = supersededTests(scope);
  const findings = [];
  for (const { path, kind } of changes) {
    const did = `The implementer ${kind} ${path}`;
    const isListed = isOwn(path) || isShared(path) || isSuperseded(path);
    const isThisTasksTest = task.kind === "tdd" && (isOwn(path) || (red.paths.includes(path) && !isShared(path)));
    if (isThisTasksTest && !isShared(path)) {
      findings.push(`${did}. This task's tests must stay byte-identical to RED: not weakened, skipped or deleted.`);
      continue;
    }
    if (isThisTasksTest && !keepsLines(scope.after(path), await red.addedLines(path))) {
      findings.push(`${did} and did not keep the lines that the tester added to it. Tests must not be weakened.`);
    }
    const skip = isThisTasksTest && addedSkip(await scope.before(path), scope.after(path));
    if (skip) findings.push(`${did} and added a skip (${skip}). Tests must not be weakened or skipped.`);
    const owner = done.find((other) => ownsTest(other, path));
    const isConfig = isRunnerConfig(path, commands) || (TEST_PACKAGE.test(path) && scope.after(path)?.trim());
    if (isConfig && !opensConfig(task, path) && (!owner || kind === "added")) {
      findings.push(`${did}, runner configuration that the task does not list by name.`);
    } else if (isListed) findings.push(...await lostTestFindings(path, scope));
    else if (kind !== "added" && (owner || looksLikeTest(path))) {
      findings.push(`${did}, an earlier test${owner ? ` of task ${owner.id}` : ""} that this task does not list.`);
    }
    if (task.kind === "tdd" || !isOwn(path)) findings.push(...await configFindings("implementer", path, scope));
  }
  return findings;
}

/** Whether a path holds a task's tests and nothing else. */
export function ownsTest(task: Task, path: string): boolean {
  return matcher(task.test_files)(path) && !matcher(task.shared_files)(path) &&
    (task.kind === "tdd" || looksLikeTest(path));
}

/** Whether `text` still has these lines, in order. Indentation and a comma at the end may differ. */
export function keepsLines(text: string | undefined, lines: readonly string[]): boolean {
  const bare = (line: string): string => line.trim().replace(/,$/, "");
  const present = (text ?? "").split("\n").map(bare);
  let at = -1;
  return lines.map(bare).filter(Boolean).every((line) => (at = present.indexOf(line, at + 1)) !== -1);
}

/** Test files include fixtures. A wide shared glob, though, does not show the user that configuration may change. */
function opensConfig({ test_files, shared_files }: Task, path: string): boolean {
  const telling = shared_files.filter((pattern) => pattern === path || isRunnerConfig(pattern, ""));
  return matcher([...test_files, ...telling])(path);
}

function supersededTests({ task, done }: Scope): (path: string) => boolean {
  const superseded = done.filter(({ id }) => task.supersedes.includes(id));
  return (path) => superseded.some((other) => ownsTest(other, path));
}

async function configFindings(role: string, path: string, { before, after, commands }: Scope): Promise<string[]> {
  if (!holdsRunnerConfig(path)) return [];
  const part = changedRunnerConfig(path, { before: await before(path), after: after(path) }, commands);
  return part ? [`The ${role} changed ${part} in ${path}. Runner configuration must stay as approved.`] : [];
}

const TEST_LINE = /\b(test|it)(\.\w+)?\s*\(|\bdef test|\bfunc Test|#\[test\]|assert|expect\(|\bt\.(Error|Fatal)/;
const SWITCHES_OFF =
  /@(\w+\.)*(skip|xfail|expectedFailure)\b|#\[ignore|\b(test|it|describe|suite|t|pytest)\.(skip|only)\(|\b(skip|only): *true/g;
const NOT_A_TEST = /^\s*(import\b|from\b|use\b|\/\/|#(?!\[)|\*)|\brequire\(/;

function addedSkip(before: string = "", after: string = ""): string | undefined {
  const switches = after.match(SWITCHES_OFF) ?? [];
  return switches.length > (before.match(SWITCHES_OFF)?.length ?? 0) ? switches.at(-1) : undefined;
}

/** A task may add to an earlier task's test file. Only one that supersedes that task may take tests out of it. */
async function lostTestFindings(path: string, scope: Scope): Promise<string[]> {
  const { task, done } = scope;
  const owner = done.findLast((other) => ownsTest(other, path));
  const isSuperseded = owner === undefined || task.kind !== "tdd" || supersededTests(scope)(path);
  if (isSuperseded || matcher(task.shared_files)(path)) return [];
  // A formatter may change quotes, commas and line breaks.
  const bare = (text: string): string => text.replace(/[\s"'`,;]/g, "");
  const kept = bare((scope.after(path) ?? "").replace(/^\s*(\/\/|#(?!\[)).*$/gm, ""));
  const before = await scope.before(path);
  if (before === undefined) return [];
  const lost = before.split("\n")
    .filter((line) => TEST_LINE.test(line) && !NOT_A_TEST.test(line) && !kept.includes(bare(line)));
  const skip = addedSkip(before, scope.after(path));
  if (skip) lost.push(`it adds a skip (${skip})`);
  if (lost.length === 0) return [];
  return [
    `${path} replaces or drops tests of the earlier task ${owner.id}, which this task does not supersede: ` +
    listed(lost.map((line) => line.trim()), 2),
  ];
}
