// Proves the change between two commits: finds the test command, asks the proof engine, then probes.
import { join } from "node:path";
import { counted } from "../../shared/amounts.ts";
import { ToolError } from "../../shared/errors.ts";
import { which } from "../../shared/process/which.ts";
import { redact, redactText } from "../../shared/storage/redact.ts";
import { probeChange, type ProbeReport, PROVES_NOTHING } from "../probes/mod.ts";
import {
  classifyChange,
  errorExcerpt,
  type FileKind,
  type ProofResult,
  proveChange,
  TestRunner,
} from "../proof/mod.ts";
import { listed, tail } from "../text.ts";
import { cachedStore, type Repository, type Store, withCachedWorkspace } from "../workspace/mod.ts";
import { MEANINGS, type Outcome, outcomeSchema } from "./outcome.ts";
import { resolveRange } from "./revisions.ts";
import { describeCommand, findTestCommand, type Project } from "./test_command.ts";

/** The user's choices, named as the command's options are. */
export interface ProveOptions {
  test?: string;
  setup?: string;
  copy?: readonly string[];
  tests?: readonly string[];
  allow_removed?: readonly string[];
  refactor?: boolean;
  strict?: boolean;
}

export interface Observer {
  signal: AbortSignal;
  progress(message: string): void;
  warn(message: string): void;
}

interface Range {
  base: string;
  head: string;
}

/** An outcome without the commits that it is about. */
type Findings = Pick<Outcome, "verdict" | "reason"> & Partial<Outcome>;

const OUTPUT_CHARACTERS = 1500;

const STEPS: Readonly<Record<string, string>> = {
  base: "the tests at the base",
  red: "the new tests without the source change",
  green: "the new tests with the source change",
  "red-again": "the new tests without the source change, again",
  "old-tests": "the old tests with the source change",
  rerun: "the failed tests again",
};

/** Proves the working tree, or the commit `head`, against `base` or the default branch. */
export async function prove(
  repository: Repository,
  options: ProveOptions & Partial<Range>,
  observer: Observer,
): Promise<Outcome> {
  const range = await resolveRange(repository, options);
  const store = await cachedStore(repository);
  if (options.head !== undefined) return await proveRange(store, range, options, observer);
  const { commit, leftOut } = await store.snapshot();
  if (leftOut.length > 0) observer.warn(`Uncommitted changes inside ${listed(leftOut)} are not included.`);
  return { ...await proveRange(store, { ...range, head: commit }, options, observer), head: null };
}

/** Proves the change between two commits of a repository's cached store. */
export async function proveRange(
  store: Store,
  range: Range,
  options: ProveOptions,
  observer: Observer,
): Promise<Outcome> {
  return redact(outcomeSchema.parse({ ...range, ...await examine(store, range, options, observer) }));
}

async function examine(store: Store, range: Range, options: ProveOptions, observer: Observer): Promise<Findings> {
  const { repository } = store;
  const { test, tests, refactor, allow_removed: allowRemoved, strict = false } = options;
  const changed = await classifyChange({ store }, range.base, range.head, { tests });
  if (changed.length === 0) {
    const reason = "Nothing differs from the base. To prove the last commit, use --base HEAD~1.";
    return { verdict: "unchanged", reason };
  }
  const { chosen, others } = test
    ? { chosen: { command: test, folder: repository.subfolder }, others: [] }
    : await findTestCommand(await projectAt(store, range.head), changed, repository.subfolder);
  const not_run = others.map(describeCommand);
  if (!chosen) {
    return changed.every(({ kind }) => kind === "prose" || kind === "tooling")
      ? { verdict: "unchanged", reason: "No source or test changed." }
      : { verdict: "inconclusive", reason: askForCommand(not_run) };
  }

  const { signal, progress } = observer;
  progress(`Test command: ${redactText(describeCommand(chosen))}`);
  const request = { ...range, command: chosen.command, tests, refactor, allowRemoved };
  const preparation = { setupCommand: options.setup, copyFiles: options.copy, signal, onProgress: progress };
  try {
    return await withCachedWorkspace(repository, preparation, async (workspace) => {
      const runner = new TestRunner(workspace, {
        folder: chosen.folder,
        onStart: (_command, purpose) => progress(`Running ${STEPS[purpose] ?? purpose}`),
      });
      const proof = await proveChange(runner, request);
      const report = proof.verdict === "proven" ? await probeChange(runner, request, proof) : undefined;
      return { ...chosen, not_run, ...findingsOfProof(proof), ...report && findingsOfProbes(report, strict) };
    });
  } catch (error) {
    if (!(error instanceof ToolError) || ["CANCELLED", "BAD_SETTING"].includes(error.code)) throw error;
    const { output } = error.context;
    const excerpt = typeof output === "string" ? tail(redactText(output).trim(), OUTPUT_CHARACTERS) : undefined;
    return { ...chosen, verdict: "inconclusive", reason: error.message, output: excerpt };
  }
}

async function projectAt(store: Store, commit: string): Promise<Project> {
  const { root, env } = store.repository;
  return {
    files: await store.files(commit),
    read: (path) => store.read(commit, path),
    isInstalled: (program) => which(program.includes("/") ? join(root, program) : program, env) !== undefined,
  };
}

function askForCommand(found: readonly string[]): string {
  if (found.length === 0) return "Found no test command for this change. Give one with --test.";
  return `The change has more than one test command: ${listed(found)}. Give the one to run with --test.`;
}

function findingsOfProof(proof: ProofResult): Findings {
  const pathsOf = (kind: FileKind): string[] =>
    proof.files.filter((file) => file.kind === kind).map(({ path }) => path);
  return {
    verdict: proof.verdict,
    // The engine's sentence names tests, which `fail_to_pass` lists anyway.
    reason: proof.verdict === "proven" ? MEANINGS.proven : proof.reason,
    source_files: pathsOf("source"),
    fail_to_pass: proof.failToPass,
    failing: proof.newlyFailing,
    weakened: proof.weakened,
    removed: proof.removed.filter((name) => !proof.weakened.includes(name)),
    changed_expectations: proof.changedExpectations,
    old_failures: proof.oldFailures,
    flaky: proof.flaky,
    config_changes: pathsOf("config"),
    output: proof.evidence && proof.verdict !== "unproven"
      ? errorExcerpt(proof.evidence, OUTPUT_CHARACTERS)
      : undefined,
  };
}

function findingsOfProbes({ counts: probes, ...report }: ProbeReport, strict: boolean): Partial<Outcome> {
  const found = { ...report, probes };
  if (report.proves === "nothing") return { ...found, verdict: "unproven", reason: PROVES_NOTHING, fail_to_pass: [] };
  if (!strict || report.untested.length === 0) return found;
  const reason = `No test notices ${counted(report.untested.length, "part")} of the change, and --strict was given.`;
  return { ...found, verdict: "unproven", reason };
}
