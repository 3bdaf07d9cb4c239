// Runs commands at commits, and remembers what they showed.
import { posix } from "node:path";
import { realLocation } from "../../shared/storage/paths.ts";
import type { Workspace } from "../workspace/mod.ts";
import { requestReports } from "./reports.ts";
import { isScriptName, type TestResults, type TestRun, without } from "./results.ts";
import { readOutput } from "./runners/mod.ts";

const MAX_CACHED_CHARACTERS = 32_000_000;
/** Room for the names of about 100,000 tests. Reading an output takes many times its size in memory. */
const MAX_OUTPUT_BYTES = 16 * 1024 * 1024;

const CHECKS = /\b(assert[.\w]*\(|throw\b|expect\()/;
/** At the top level: a helper may declare tests inside a function that only other files call. */
const DECLARES_TESTS = /(^|; *)(await )?(test|it|describe|suite)(\.\w+)?\s*\(/m;

/**
 * Finished runs by tree and command. Those used least lately are dropped first.
 *
 * @example
 * ```ts ignore
 * const cache = new RunCache();
 * const runners = workspaces.map((workspace) => new TestRunner(workspace, { cache }));
 * ```
 */
export class RunCache {
  readonly #runs = new Map<string, TestRun>();

  get(key: string): TestRun | undefined {
    const run = this.#runs.get(key);
    if (run) this.set(key, run);
    return run;
  }

  set(key: string, run: TestRun): void {
    this.#runs.delete(key);
    this.#runs.set(key, run);
    let size = [...this.#runs.values()].reduce((sum, { output }) => sum + output.length, 0);
    for (const [oldest, { output }] of this.#runs) {
      if (size <= MAX_CACHED_CHARACTERS || oldest === key) break;
      this.#runs.delete(oldest);
      size -= output.length;
    }
  }
}

export interface TestRunnerOptions {
  /** Where commands run, from the workspace's root. */
  folder?: string;
  cache?: RunCache;
  /** Neither is called for a result that is reused. */
  onStart?(command: string, purpose: string): void;
  onFinish?(run: TestRun, purpose: string): void;
  /** Wraps each command, so that several runners can take turns. */
  around?<T>(run: () => Promise<T>): Promise<T>;
}

export interface RunOptions {
  /** A word for progress and logs, such as `red`. */
  purpose?: string;
  /** Runs the command even if this tree has a result. */
  fresh?: boolean;
  timeoutMs?: number;
}

/**
 * Runs test commands in one workspace, each on a clean checkout.
 *
 * @example
 * ```ts ignore
 * const { results } = await new TestRunner(workspace).run("npm test", commit);
 * ```
 */
export class TestRunner {
  readonly workspace: Workspace;
  readonly folder: string;
  readonly #options: TestRunnerOptions;
  readonly #cache: RunCache;

  constructor(workspace: Workspace, options: TestRunnerOptions = {}) {
    this.workspace = workspace;
    this.folder = options.folder ?? "";
    this.#options = options;
    this.#cache = options.cache ?? new RunCache();
  }

  /** @throws {ToolError} Whatever the workspace's checkout throws, such as `SETUP_FAILED`; `CANCELLED` */
  async run(command: string, commit: string, options: RunOptions = {}): Promise<TestRun> {
    const { purpose = "test", fresh = false, timeoutMs } = options;
    const { workspace, folder } = this;
    const { onStart, onFinish, around = (run) => run() } = this.#options;
    const key = [await workspace.store.treeOf(commit), folder, command].join("\0");
    const known = fresh ? undefined : this.#cache.get(key);
    if (known) return { ...known, commit };

    await workspace.checkout(commit);
    // The folder may be newer than the commit.
    Deno.mkdirSync(posix.join(workspace.root, folder), { recursive: true });
    const request = requestReports(workspace, command, folder);
    const { code, timedOut, durationMs, output: printed } = await around(() => {
      onStart?.(command, purpose);
      const limits = { timeoutMs, maxOutputBytes: MAX_OUTPUT_BYTES };
      return workspace.run(request.command, { cwd: folder, env: request.env, ...limits });
    });
    // Names and errors must read the same from every workspace.
    const root = `${realLocation(workspace.root)}/`;
    const portable = printed.replaceAll(`file://${root}`, "./").replaceAll(root, "./");
    const { output, results } = readOutput(portable, request.collect());
    const { changes } = await workspace.commit("Test run");
    const run: TestRun = {
      command,
      commit,
      code,
      timedOut,
      durationMs,
      created: changes.filter(({ kind }) => kind === "added").map(({ path }) => path),
      modified: changes.filter(({ kind }) => kind !== "added").map(({ path }) => path),
      output,
      results: results && await this.#judgeWholeFiles(results, commit, `${command}\n${output}`),
      skippedStep: results && code !== 0 ? request.skippedStep() : undefined,
    };
    if (!timedOut) this.#cache.set(key, run);
    onFinish?.(run, purpose);
    return run;
  }

  /** A commit like `commit`, with these files replaced, or deleted where the text is `undefined`. */
  withFiles(commit: string, texts: Record<string, string | undefined>): Promise<string> {
    const files = Object.fromEntries(Object.entries(texts).map(([path, text]) => [path, text ?? null]));
    return this.workspace.store.compose(commit, { files });
  }

  /**
   * node:test passes a file in which no test ran. One that checks with bare assertions is a real test. One that
   * declares tests is broken, since the process exited before them, unless the command selects tests by name.
   */
  async #judgeWholeFiles(results: TestResults, commit: string, transcript: string): Promise<TestResults> {
    const isFiltered = /--test-(name-pattern|skip-pattern|only)/.test(transcript);
    const [empty, broken] = [[] as string[], [...results.broken]];
    for (const name of results.passed.filter(isScriptName)) {
      const source = await this.workspace.store.read(commit, posix.normalize(name));
      if (source === undefined || (!source.includes("node:test") && CHECKS.test(source))) continue;
      empty.push(name);
      if (DECLARES_TESTS.test(source) && !isFiltered) broken.push(name);
    }
    const { total, passed } = results.counts;
    const counts = { ...results.counts, total: total - empty.length, passed: passed - empty.length };
    return { ...results, counts, broken, passed: without(results.passed, empty) };
  }
}
