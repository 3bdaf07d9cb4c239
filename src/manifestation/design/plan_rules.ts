// What makes a planner's draft unusable, what deserves a warning, and how a draft becomes the plan.
import { join, posix, win32 } from "node:path";
import { looksLikeGlob } from "../../shared/glob.ts";
import { isDeviceName } from "../../shared/platform.ts";
import { leadsInside } from "../../shared/storage/paths.ts";
import { isPresent } from "../../shared/try_fs.ts";
import { quote } from "../../shared/values.ts";
import { graphProblems } from "../model/graph.ts";
import { type Chunk, chunksNamed } from "../model/spec.ts";
import { commandsOf, type Plan, SAFE_ID, type Task } from "../model/plan.ts";
import { listed } from "../text.ts";
import { isStatePath } from "../workspace/mod.ts";
import type { DraftPlan } from "./roles.ts";

/** DONE tasks come first and stay as they were, whatever the draft says of them. */
export function planFrom(draft: DraftPlan, done: readonly Task[], chunks: readonly Chunk[]): Plan {
  const fresh = draft.tasks.filter((task) => !done.some(({ id }) => id === task.id)).map((task): Task => ({
    id: task.id,
    title: task.title,
    body: task.body,
    kind: task.kind,
    test_files: task.test_files.map(tidyPath),
    test_command: task.test_command,
    shared_files: (task.shared_files ?? []).map(tidyPath),
    supersedes: task.supersedes ?? [],
    covers: [
      ...new Set((task.covers ?? []).flatMap((name) => {
        const named = chunksNamed(chunks, name);
        return named.length > 0 ? named.map(({ id }) => id) : name;
      })),
    ],
    ...task.depends_on && { depends_on: [...new Set(task.depends_on)] },
    ...task.removes_tests?.length && { removes_tests: task.removes_tests },
  }));
  return {
    tasks: [...done, ...fresh],
    quality_commands: [...new Set(draft.quality_commands)].filter(Boolean),
    setup_command: draft.setup_command || null,
    ...draft.copy_files?.length && { copy_files: [...new Set(draft.copy_files.map(tidyPath))] },
    ...draft.parallel_tests && { parallel_tests: true },
  };
}

export function draftProblems(draft: DraftPlan, done: readonly Task[], root: string): string[] {
  const problems: string[] = [];
  const seen: string[] = [];
  for (const { id, kind, test_files, test_command, shared_files = [], supersedes = [] } of draft.tasks) {
    const refuse = (problem: string): void => void problems.push(`task ${quote(id)}: ${problem}`);
    if (!SAFE_ID.test(id) || ["next", "done"].includes(id)) {
      refuse('an id has at most 64 letters, digits, - and _, and is neither "next" nor "done"');
    }
    if (isDeviceName(id)) refuse("Windows reserves that name, and ids become file names");
    if (seen.some((other) => other.toLowerCase() === id.toLowerCase())) {
      refuse("the id is repeated; ids must be unique");
    }
    if (kind === "tdd" && test_files.length === 0) refuse("a tdd task needs test_files");
    if (kind !== "docs" && !test_command) refuse(`a ${kind} task needs a test_command`);
    for (const path of [...test_files, ...shared_files].filter((path) => !isUsablePath(root, path))) {
      refuse(`the path ${quote(path)} is outside the repository's sources; give one relative to its root`);
    }
    for (const other of supersedes.filter((other) => ![...seen, ...done.map((task) => task.id)].includes(other))) {
      refuse(`supersedes ${quote(other)}, which is not an earlier task`);
    }
    seen.push(id);
  }
  const plan = planFrom(draft, done, []);
  problems.push(...graphProblems(plan.tasks));
  for (const path of plan.copy_files ?? []) {
    // The file itself may be a link to one that the user keeps elsewhere.
    const isUsable = isUsablePath(root, posix.join(posix.dirname(path), "_")) && ![".", "..", ".git"].includes(path);
    if (isUsable && (looksLikeGlob(path) || isPresent(join(root, path)))) continue;
    problems.push(`copy_files names ${quote(path)}, which the user's checkout does not hold`);
  }
  for (const command of commandsOf({ ...plan, tasks: plan.tasks.slice(done.length) })) {
    if (hidesFailure(command)) {
      problems.push(`the command ${quote(command)} hides failure; its exit code must be that of what it runs`);
    }
    if (command.includes("[REDACTED")) {
      problems.push(`the command ${quote(command)} holds a secret; take it from a variable, or a file in copy_files`);
    }
  }
  return problems;
}

const ALWAYS_SUCCEEDS = String.raw`[({]?\s*((\S*/)?true\b|:(?!\S)|:[;)]|exit\s+0\b|(echo|printf)\b[^;&|\n]*[;\s)}]*$)`;

const HIDES_FAILURE = [
  new RegExp(String.raw`\|\|\s*${ALWAYS_SUCCEEDS}`),
  new RegExp(String.raw`[;\n]\s*${ALWAYS_SUCCEEDS}[;\s)}]*$`),
  /\bset\s+\+o\s+pipefail/,
  /--pass-?with-?no-?tests|--exit-zero/i,
  /(?<!&)&\s*$/,
];

/** Whether a command would succeed although what it runs has failed. */
export function hidesFailure(command: string): boolean {
  // Quoted text is data, unless a shell is to run it.
  const bare = /\b(ba|z)?sh\s+-\w*c\b/.test(command)
    ? command.replace(/["']/g, " ")
    : command.replace(/'[^']*'|"(\\.|[^"\\])*"/g, "_");
  return HIDES_FAILURE.some((pattern) => pattern.test(bare.trim()));
}

export function planWarnings(plan: Plan, chunks: readonly Chunk[]): string[] {
  const covered = plan.tasks.flatMap(({ covers }) => covers);
  const ids = chunks.map(({ id }) => id);
  const uncovered = chunks.filter(({ id }) => !covered.includes(id)).map(({ id, title }) => `${id} (${title})`);
  const unknown = [...new Set(covered)].filter((id) => !ids.includes(id));
  const withoutRed = plan.tasks.filter(({ kind }) => kind !== "tdd").map(({ id, kind }) => `${id} (${kind})`);
  return [
    uncovered.length > 0 && `No task covers these spec chunks: ${listed(uncovered, 10)}.`,
    unknown.length > 0 && `Tasks claim to cover chunks that the spec does not have: ${listed(unknown)}.`,
    plan.quality_commands.length === 0 &&
    "The plan has no quality_commands, so nothing checks that the existing suite still passes.",
    withoutRed.length > 0 && `These tasks have no RED, so no failing test proves them: ${listed(withoutRed, 10)}.`,
  ].filter((message) => message !== false);
}

export function tidyPath(path: string): string {
  return posix.normalize(path.replaceAll("\\", "/")).replace(/\/$/, "");
}

export function isUsablePath(root: string, given: string): boolean {
  const path = tidyPath(given);
  if (win32.isAbsolute(given) || path.startsWith("~") || /(^|[/{,])\.\.($|[/},])/.test(path)) return false;
  return path !== "." && !/^\.git(\/|$)/i.test(path) && !isStatePath(path) && leadsInside(root, path);
}
