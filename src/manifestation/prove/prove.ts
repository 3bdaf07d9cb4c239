// Proves the change between two commits: finds the test command, asks the proof engine, then probes.
import { join } from "node:path";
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
import { combine, type CommandFindings } from "./combine.ts";
import { type Findings, MEANINGS, type Outcome, outcomeSchema } from "./outcome.ts";
import { resolveRange } from "./revisions.ts";
import { describeCommand, findTestCommands, type Project, type TestCommand } from "./test_command.ts";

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

const OUTPUT_CHARACTERS = 1500;

const STEPS: Readonly<Record<string, string>> = {
  base: "the tests at the base",
  red: "the tests without the source change",
  green: "the tests with the whole change",
  "red-again": "the tests without the source change, again",
  "old-tests": "the old tests with the source change",
  rerun: "the failed tests again",
  steps: "the tests again, to see whether an old failure hides any",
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
  const { test, tests, strict = false } = options;
  const changed = await classifyChange({ store }, range.base, range.head, { tests });
  if (changed.length === 0) {
    const reason = "Nothing differs from the base. To prove the last commit, use --base HEAD~1.";
    return { verdict: "unchanged", reason };
  }
  const { required, optional } = test
    ? { required: [{ command: test, folder: repository.subfolder }], optional: [] }
    : await findTestCommands(await projectAt(store, range.head), changed, repository.subfolder);
  if (required.length === 0) {
    return changed.every(({ kind }) => kind === "prose" || kind === "tooling")
      ? { verdict: "unchanged", reason: "No source or test changed." }
      : { verdict: "inconclusive", reason: "Found no test command for this change. Give one with --test." };
  }
  const found: CommandFindings[] = [];
  for (const command of [...required, ...optional]) {
    found.push({ ...await proveWith(command, repository, range, options, observer), ...command });
  }
  return combine(found.slice(0, required.length), found.slice(required.length), strict);
}

async function proveWith(
  { command, folder }: TestCommand,
  repository: Repository,
  range: Range,
  { tests, refactor, allow_removed: allowRemoved, setup, copy }: ProveOptions,
  { signal, progress }: Observer,
): Promise<Findings> {
  progress(`Test command: ${redactText(describeCommand({ command, folder }))}`);
  const request = { ...range, command, tests, refactor, allowRemoved };
  const preparation = { setupCommand: setup, copyFiles: copy, signal, onProgress: progress };
  try {
    return await withCachedWorkspace(repository, preparation, async (workspace) => {
      const runner = new TestRunner(workspace, {
        folder,
        onStart: (_command, purpose) => progress(`Running ${STEPS[purpose] ?? purpose}`),
      });
      const proof = await proveChange(runner, request);
      const report = proof.verdict === "proven" ? await probeChange(runner, request, proof) : undefined;
      return { ...findingsOfProof(proof), ...report && findingsOfProbes(report) };
    });
  } catch (error) {
    if (!(error instanceof ToolError) || ["CANCELLED", "BAD_SETTING"].includes(error.code)) throw error;
    const { output } = error.context;
    const excerpt = typeof output === "string" ? tail(redactText(output).trim(), OUTPUT_CHARACTERS) : undefined;
    return { verdict: "inconclusive", reason: error.message, output: excerpt };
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

function findingsOfProbes({ counts: probes, ...report }: ProbeReport): Partial<Outcome> {
  const found = { ...report, probes };
  if (report.proves !== "nothing") return found;
  return { ...found, verdict: "unproven", reason: PROVES_NOTHING, fail_to_pass: [] };
}
