// Tells a change's tests from its source, and makes the commits that hold one without the other.
import { posix } from "node:path";
import {
  changesOnlyProse,
  compareInlineTests,
  graftInlineTests,
  isProse,
  mayHoldInlineTests,
  testModuleFiles,
} from "../syntax/mod.ts";
import { type Change, pathMatcher, type Store, type Workspace } from "../workspace/mod.ts";
import { isCode, isTooling, looksLikeTest } from "./paths.ts";
import { changedRunnerConfig, holdsRunnerConfig, isRunnerConfig } from "./runner_config.ts";

/** `config` is the test runner's. `prose` is documentation or comments. `tooling` is for CI, editors and linters. */
export type FileKind = "test" | "source" | "config" | "prose" | "tooling";

export interface ChangedFile {
  path: string;
  status: Change["kind"];
  kind: FileKind;
  /** Whether the tests inside a Rust source file changed. If nothing else in it did, its kind is `test`. */
  inlineTests: boolean;
}

export interface SplitOptions {
  /** Files, folders or globs that hold tests, beside those known by name. */
  tests?: readonly string[];
  /** Files, folders or globs that `tests` does not make into tests, since they hold source too. */
  source?: readonly string[];
  /** The commands that are run, one a line. A script that they name is runner configuration. */
  commands?: string;
}

/**
 * Gives each file that differs between two commits, with its kind.
 *
 * @example
 * ```ts ignore
 * const files = await classifyChange(workspace, base, head, { tests: ["examples/**"] });
 * ```
 */
export async function classifyChange(
  { store }: Pick<Workspace, "store">,
  base: string,
  head: string,
  { tests = [], source = [], commands = "" }: SplitOptions = {},
): Promise<ChangedFile[]> {
  const [isListed, isShared] = [pathMatcher(tests), pathMatcher(source)];

  async function kindOf({ path, kind: status }: Change): Promise<[FileKind, inlineTests?: boolean]> {
    // A file of Rust's tests/ folder is all test, but a listed one may be source with tests inside.
    const isNamedTest = isListed(path) && !isShared(path) && !mayHoldInlineTests(path);
    if (isRunnerConfig(path, commands) && !isNamedTest) return ["config"];
    if (isNamedTest || looksLikeTest(path)) return ["test"];
    if (isTooling(path)) return ["tooling"];
    if (isProse(path)) return ["prose"];
    const isConfigured = holdsRunnerConfig(path);
    if (!isConfigured && !mayHoldInlineTests(path) && (status !== "modified" || !isCode(path))) return ["source"];

    const [before, after] = await Promise.all([store.read(base, path), store.read(head, path)]);
    const change = { path, before, after };
    if (isConfigured && changedRunnerConfig(path, change, commands)) return ["config"];
    if (mayHoldInlineTests(path)) {
      if (await isTestModule(store, status === "deleted" ? base : head, path)) return ["test"];
      const { testsChanged, sourceChanged } = await compareInlineTests(change);
      if (testsChanged) return [sourceChanged ? "source" : "test", true];
      if (isListed(path) && !isShared(path) && !path.includes("src/")) return ["test"];
    }
    // Only its mode differs where the texts are equal.
    return [before !== after && await changesOnlyProse(change) ? "prose" : "source"];
  }

  const files: ChangedFile[] = [];
  for (const change of await store.changes(base, head)) {
    const [kind, inlineTests = false] = await kindOf(change);
    files.push({ path: change.path, status: change.kind, kind, inlineTests });
  }
  return files;
}

export function pathsOf(files: readonly ChangedFile[], kind: FileKind): string[] {
  return files.filter((file) => file.kind === kind).map(({ path }) => path);
}

/** Whether a Rust file's parent module declares it with `#[cfg(test)] mod name;`. */
async function isTestModule(store: Store, commit: string, path: string): Promise<boolean> {
  const folder = posix.dirname(path.replace(/\/mod\.rs$/, ""));
  for (const parent of [`${folder}.rs`, ...["mod", "lib", "main"].map((name) => posix.join(folder, `${name}.rs`))]) {
    const text = await store.read(commit, parent);
    if (!text?.includes("test")) continue;
    const modules = (await testModuleFiles(parent, text)).map((module) => module.replace(/\/$/, ""));
    if (pathMatcher(modules)(path)) return true;
  }
  return false;
}

/** `head` with the source of `files` as it is at `base`. Their inline tests stay as they are at `head`. */
export async function withSourceOf(
  store: Store,
  { base, head }: { base: string; head: string },
  files: readonly ChangedFile[],
): Promise<string> {
  const grafted = await graft(store, files, { source: base, tests: head });
  return await store.compose(head, { from: base, paths: files.map(({ path }) => path), files: grafted });
}

/** `head` with the tests of `files` as they are at `base`. */
export async function withTestsOf(
  store: Store,
  { base, head }: { base: string; head: string },
  files: readonly ChangedFile[],
): Promise<string> {
  const paths = files.filter(({ inlineTests }) => !inlineTests).map(({ path }) => path);
  const grafted = await graft(store, files.filter(({ status }) => status !== "deleted"), { source: head, tests: base });
  return await store.compose(head, { from: base, paths, files: grafted });
}

async function graft(
  store: Store,
  files: readonly ChangedFile[],
  commits: { source: string; tests: string },
): Promise<Record<string, string>> {
  const texts: Record<string, string> = {};
  for (const { path } of files.filter(({ inlineTests }) => inlineTests)) {
    const [source = "", tests = ""] = await Promise.all(
      [commits.source, commits.tests].map((c) => store.read(c, path)),
    );
    const { testsChanged } = await compareInlineTests({ path, before: source, after: tests });
    texts[path] = testsChanged ? await graftInlineTests({ source, tests }) : source;
  }
  return texts;
}
