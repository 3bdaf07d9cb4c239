// The tester's and the implementer's turns: the call, then the check and the commit of what it left.
import { conflictLine } from "../../../shared/storage/text_file.ts";
import type { Work, Writer } from "../../model/progress.ts";
import { listed } from "../../text.ts";
import { pathMatcher } from "../../workspace/mod.ts";
import { implementerViolations, testerViolations, type Violation } from "../change_rules.ts";
import { implementerPrompt, testerPrompt } from "../prompts.ts";
import { implementer, tester } from "../roles.ts";
import { secretFiles } from "../secret_files.ts";
import { carryImplementation } from "./rebase.ts";
import { type Failure, finding, isSetupFailure, type StepInput, type StepResult } from "./step.ts";

export function writeTests(input: StepInput): Promise<StepResult> {
  return callWriter(input, "tester", input.work.red ?? input.work.base);
}

export function writeImplementation(input: StepInput): Promise<StepResult> {
  const { base, red, green } = input.work;
  return callWriter(input, "implementer", green ?? red ?? base);
}

export async function commitTests(input: StepInput): Promise<StepResult> {
  const { commit, work, failure } = await commitWork(input, "tester", input.work.base);
  const tests = { ...work, red: commit, tests_are_newer: work.green !== undefined };
  if (failure) return { work: tests, failure };
  return { work: { ...await carryImplementation(input, tests), step: "red" } };
}

export async function commitImplementation(input: StepInput): Promise<StepResult> {
  const { commit, work, failure } = await commitWork(input, "implementer", input.work.red ?? input.work.base);
  const implemented = { ...work, green: commit, tests_are_newer: undefined };
  return failure ? { work: implemented, failure } : { work: { ...implemented, step: "green" } };
}

async function callWriter(input: StepInput, writer: Writer, start: string): Promise<StepResult> {
  const { services, journal, task, work } = input;
  const workspace = services.agentWorkspace(input.workspace);
  const [role, prompt] = writer === "tester" ? [tester, testerPrompt] : [implementer, implementerPrompt];
  const { summary, blocked } = await services.ask(role, workspace, async () => {
    await workspace.checkout(start).catch((error) => {
      // A writer can still work in a tree whose set-up an earlier attempt broke.
      if (start === work.base || !isSetupFailure(error)) throw error;
    });
    return { task, prompt: await prompt(input, workspace.root) };
  });
  journal.event("agent.report", { task_id: task.id, role: writer, summary, blocked });
  const uncommitted = { workspace: input.workspace, question: blocked || undefined };
  return { work: { ...work, uncommitted, step: writer === "tester" ? "commit_tests" : "commit_implementation" } };
}

/** Makes one commit on `parent` of all that the writer has done in every attempt, less what it may not change. */
async function commitWork(
  input: StepInput,
  writer: Writer,
  parent: string,
): Promise<{ commit: string | undefined; work: Work; failure?: Failure }> {
  const { services, journal, task, work } = input;
  const { store, branch } = services;
  const kind = writer === "tester" ? "tests" : "implementation";
  const message = branch.commitMessage(task, kind);
  const undoing = (commit: string, paths: readonly string[]): Promise<string> =>
    paths.length === 0
      ? store.commitTree(commit, parent, message)
      : store.compose(commit, { from: parent, paths, parent, message });

  const isListed = pathMatcher([...task.test_files, ...task.shared_files]);
  const snapshot = await services.agentWorkspace(input.workspace).commit(message, { listed: isListed });
  const everything = await store.changes(parent, snapshot.commit);
  const secrets = await secretFiles(store, snapshot.commit, everything, task);
  const byproducts = everything.filter(({ path, kind }) =>
    kind === "added" && services.byproducts.has(path) && !isListed(path)
  );
  const omitted = [...secrets, ...byproducts.map(({ path }) => path)];
  const changes = everything.filter(({ path }) => !omitted.includes(path));
  const asWritten = await undoing(snapshot.commit, omitted);
  const notes = [
    secrets.length > 0 && `${listed(secrets)} may hold secrets, and was left out of task ${task.id}'s commits.`,
    snapshot.leftOut.length > 0 &&
    `Task ${task.id}'s commits cannot hold changes inside ${
      listed(snapshot.leftOut)
    }, which is a repository of its own.`,
  ].filter((note) => note !== false);
  for (const note of notes) journal.warn(note);

  const findViolations = writer === "tester" ? testerViolations : implementerViolations;
  const violations = await findViolations(changes, {
    ...input,
    allowed: journal.progress(task.id).allow_files ?? [],
    atBase: (path) => store.read(work.base, path),
    before: (path) => store.read(parent, path),
    after: (path) => store.read(asWritten, path),
    testerPaths: work.red ? (await store.changes(work.base, work.red)).map(({ path }) => path) : [],
  });
  const undone = violations.flatMap(({ paths }) => paths);
  const paths = changes.map(({ path }) => path).filter((path) => !undone.includes(path));
  const commit = paths.length === 0 ? undefined : undone.length === 0 ? asWritten : await undoing(asWritten, undone);
  if (commit) journal.event("commit.made", { task_id: task.id, step: kind, commit, paths: paths.slice(0, 100) });

  const conflicted = await stillConflicted(input, asWritten);
  const next = {
    ...work,
    uncommitted: undefined,
    notes,
    conflicted,
    repairs: work.repairs.filter((w) => w !== writer),
  };
  const question = work.uncommitted?.question;
  // The user's answer may change what the tests should expect.
  const findings = question
    ? [{ writers: ["tester", writer] as const, text: `The ${writer} needs the user: ${question}` }]
    : [
      ...violations.map(describeViolation),
      changes.length === 0 && nothingWritten(input, writer),
      conflicted.length > 0 && `The ${writer} left conflict markers in ${listed(conflicted)}`,
    ].filter((problem) => problem !== false).map((problem) => finding([writer], problem));
  if (findings.length === 0) return { commit, work: next };
  const failure = { step: work.step, findings, needsUser: question !== undefined };
  return { commit, work: next, failure: changes.length > 0 ? { ...failure, asWritten } : failure };
}

function describeViolation({ problem }: Violation): string {
  return `${problem} That change was undone`;
}

function nothingWritten({ task }: StepInput, writer: Writer): string {
  return writer === "tester"
    ? `The tester made no change: no test was written in ${listed(task.test_files)}, or git ignores it`
    : "The implementer reported success but made no change that can be committed. Ignored files do not count";
}

async function stillConflicted({ services, work }: StepInput, commit: string): Promise<string[]> {
  const conflicted = [];
  for (const path of work.conflicted) {
    if (conflictLine((await services.store.read(commit, path) ?? "").split(/\r?\n/))) conflicted.push(path);
  }
  return conflicted;
}
