// Whether a passing run is GREEN: the tests really ran, and those that failed now pass.
import { posix } from "node:path";
import type { Counts, RedKind } from "../model/state.ts";
import { listed } from "../text.ts";
import { isCode } from "./paths.ts";
import { abnormalEnd } from "./red.ts";
import type { Results } from "./runners.ts";
import type { Ran } from "./shell.ts";

/** What an earlier run of the same command showed. */
export interface Earlier {
  counts: Counts | null;
  kind?: RedKind;
  failed_names?: readonly string[];
}

/** The files around a run. */
export interface Sources {
  read(path: string): string | undefined;
  /** The files that hold the tests in question, and the other files that the work changed. */
  tests: readonly string[];
  changed: readonly string[];
}

const SCRIPT_FILE = /^(\S+|([A-Z]:)?[\\/].*)\.[cm]?[jt]sx?$/;
/** At the top level: a helper may declare tests inside a function that only other files call. */
const DECLARES_TESTS = /(^|; *)(await )?(test|it|describe|suite)(\.\w+)?\s*\(/m;
const EXITS_AT_ONCE = /^((process|Deno|sys)\.exit|os\._exit|exit|quit|raise SystemExit)(\(0?\)|$)/m;
const SKIPS_CALLER = /\braise (\w+\.)*SkipTest\b|\bpytest\.(skip|xfail)\(/;

/** Why the run is not GREEN, or `undefined` if it is. */
export function judgeGreen(ran: Ran, earlier: Earlier | undefined, sources: Sources): string | undefined {
  const { code, results } = ran;
  if (code !== 0 || ran.timedOut) return failure(ran);
  const exiting = exitsOnImport(sources);
  if (exiting && !results?.passed.some((name) => !SCRIPT_FILE.test(name))) {
    return `${exiting} exits with 0 as soon as it is imported, before the tests run`;
  }
  if (!results) {
    if (!earlier?.counts) return undefined;
    return "it exits with 0 but reports no test counts, as it did before: something exits before the tests run";
  }

  const cutShort = cutShortProblem(results, sources);
  if (cutShort) return cutShort;
  const { counts } = results;
  if (counts.failed > 0) return `it exits with 0, yet ${counts.failed} tests failed`;
  if (counts.passed - wholeFilePasses(results, sources).length <= 0) {
    return counts.skipped > 0 ? "all tests were skipped, so none passed" : "zero tests ran";
  }

  const skipping = counts.skipped > (earlier?.counts?.skipped ?? 0) && changedFileWith(SKIPS_CALLER, sources);
  if (skipping) return `${skipping} makes the tests that call it count as skipped`;

  const passed = new Set(results.passed);
  const unproven = earlier?.failed_names?.filter((name) => !passed.has(name)) ?? [];
  if (results.passed.length >= counts.passed && unproven.length > 0) {
    return `tests that failed at RED were skipped or did not run, and are not named as passing: ${listed(unproven)}`;
  }
  // A file that did not load is counted as a failure too, and says nothing of how many tests there are.
  const testsRan = earlier?.kind === "assertion" || Boolean(earlier?.failed_names?.length);
  const ranAtRed = testsRan && earlier?.counts ? earlier.counts.total - earlier.counts.skipped : 0;
  if (counts.passed >= ranAtRed) return undefined;
  return `${ranAtRed} tests ran at RED but only ${counts.passed} now: the others were skipped or did not run`;
}

/** Why a whole suite's pass is hollow: the work's own exit call ended some of its files early. */
export function silencedTests({ results }: Ran, sources: Sources): string | undefined {
  return results && changedFileWith(/\bprocess\.exit\(/, sources) && cutShortProblem(results, sources);
}

/** The tests that must be named as passing later. A file that failed to load is not one. */
export function failedTests({ results }: Ran): string[] {
  return (results?.failed ?? []).filter((name) => name && !SCRIPT_FILE.test(name));
}

export function failure(ran: Ran): string {
  const names = ran.results?.failed ?? [];
  return abnormalEnd(ran) ?? `it fails with exit ${ran.code}${names.length > 0 ? ` (${listed(names)})` : ""}`;
}

/** node:test reports a file in which no test ran as one passing test. */
function wholeFilePasses({ passed }: Results, { read }: Sources): string[] {
  return passed.filter((name) => SCRIPT_FILE.test(name) && !isPlainScript(read(name)));
}

function cutShortProblem(results: Results, sources: Sources): string | undefined {
  const files = wholeFilePasses(results, sources).map((name) => `/${name.replaceAll("\\", "/")}`);
  const cutShort = sources.tests
    .filter((path) => files.some((name) => name.endsWith(`/${path}`)) && DECLARES_TESTS.test(sources.read(path) ?? ""));
  if (cutShort.length === 0) return undefined;
  return `no test of ${listed(cutShort)} ran: the process exits with 0 before the tests run`;
}

function changedFileWith(pattern: RegExp, { read, changed, tests }: Sources): string | undefined {
  return changed.find((path) => isCode(path) && !tests.includes(path) && pattern.test(read(path) ?? ""));
}

/** A file that checks with bare assertions is one real test, as is a name that is no file at all. */
function isPlainScript(source: string | undefined): boolean {
  return source === undefined || (!source.includes("node:test") && /\bassert[.\w]*\(|\bthrow\b/.test(source));
}

/** A changed file that a test imports and that exits at its top level, which an exit code alone cannot reveal. */
function exitsOnImport({ read, tests, changed }: Sources): string | undefined {
  const exiting = changed.filter((path) => /\.([cm]?[jt]sx?|py)$/.test(path) && EXITS_AT_ONCE.test(read(path) ?? ""));
  if (exiting.length === 0) return undefined;
  const imports = tests.flatMap((path) => read(path)?.match(/^.*\b(import|require|from)\b.*$/gm) ?? []);
  const imported = new Set(imports.flatMap((line) => line.split(/[^\w-]+/)));
  return exiting.find((path) => {
    const { name, dir } = posix.parse(path);
    return imported.has(name) || (["index", "__init__"].includes(name) && imported.has(posix.basename(dir)));
  });
}
