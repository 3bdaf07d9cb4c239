// Why a run failed, from its output: it could not start, a test is malformed, a name is missing or an assertion failed.
import { clip } from "../../shared/values.ts";
import { looksLikeTest } from "./paths.ts";
import { executed, failures, type TestRun } from "./results.ts";

/** `import`: the tests failed only because a module or a name does not exist, or they did not build. */
export type RedKind = "assertion" | "import" | "unclassified";

const ASSERTION = new RegExp(
  [
    "AssertionError|ERR_ASSERTION|AssertionFailedError|ComparisonFailure|^E +(assert|Failed: DID NOT)|^ *--- FAIL: ",
    "^[\\w: ]*expect\\(.*\\)\\.\\w|assertion .*failed|<failure\\b(?!.*test failed)|^ *operator: \\w+|Snapshot .* mismatched",
    "^ *Difference \\(- actual|^ *(\\d+\\) )?Failure:$|^Failed asserting that|^ +expected:? .*\\n +got: ",
  ].join("|"),
  "m",
);

/** A name that running code did not find. */
const UNDEFINED_NAME =
  / is not (defined|a function|a constructor)\b|AttributeError: (module |<module |type object |'(?!NoneType)[A-Z]\w*' object)/;

const MISSING_NAME = new RegExp(
  [
    "Cannot find (module|package)|MODULE_NOT_FOUND|Module not found|Failed to (resolve import|load url)",
    "does not provide an export named|[Ee]xport (named )?'.*' not found|has no exported member|\\bTS2\\d{3}\\b",
    UNDEFINED_NAME.source,
    "ModuleNotFoundError|ImportError",
    "cannot load such file|error\\[E0\\d+\\]|^error: could not compile|\\[(build|setup) failed\\]",
    "undefined: \\w|no required module provides|is not in (std|GOROOT)|no non-test Go files",
    "no targets specified in the manifest|can't find .* at `|couldn't read .*\\.rs|failed to load manifest for workspace",
    "cannot find symbol|undefined reference|undeclared|\\.h: No such file",
  ].join("|"),
  "m",
);

const MISSING_COMMAND =
  /Missing script:|^\S*python[\d.]*(\.exe)?: No module named|could not determine executable|no such command:|^make\S*: \*\*\* (?!Waiting)[^[\n]*$|^make.* Error 12[67]$|Task not found/m;

const NO_TESTS = new RegExp(
  [
    "^Could not find '|No test (modules|files) found|No tests found|did not match any test files|no test target named",
    "file or directory not found:|^ERROR: not found:|Start directory is not importable|can't open file",
    "must contain at least one test|No test suite found",
  ].join("|"),
  "m",
);

/** Messages that only a parser gives. Some name the file on the same line, and some on the next. */
const PARSE_ERROR = new RegExp(
  [
    "source code could not be parsed|^error: SyntaxError|Failed to parse source|Transform failed|PARSE_ERROR|Parse fail",
    "SyntaxError: \\S+\\.\\w+: |\\bTS1\\d{3}\\b|\\.go:\\d+:\\d+: (syntax error|expected )",
    "^error: (expected |unexpected |mismatched closing|this file contains an unclosed)",
    '^error: (Unexpected (end of file|\\W)|Expected ".*" but found)',
    ": (line )?\\d+: (syntax error|unexpected EOF)|Syntax error: ",
  ].join("|"),
);

/** Why a command reached no verdict of its own, if it did not: it was killed, or a program that it needs is missing. */
export function whyNotRun(run: TestRun): string | undefined {
  const { command, code, timedOut, output, results } = run;
  if (timedOut) return "the command timed out and was killed (the time-out is MANIFESTATION_TEST_TIMEOUT_S)";
  // Mocha exits with the number of failures, and tests that ran may print any message.
  if (code === 0 || (results && failures(run).length > 0 && (code < 124 || results.counts.failed === code))) {
    return undefined;
  }
  if (code === 124 && /\bg?timeout\s/.test(command)) return "the command timed out under its own time-out (exit 124)";
  if (code > 128 && code <= 128 + 64) return `the command was killed by signal ${code - 128}`;
  const missing = lineWith(output, MISSING_COMMAND) ?? missingProgram(run);
  if (code === 126) return "a command could not be executed (exit 126)";
  if (code === 127) {
    return ["a command was not found (exit 127)", lineWith(output, /not found/)].filter(Boolean).join(": ");
  }
  return missing && `a command was not found (${missing})`;
}

/** The runner's word that it found no tests, if it ran none. */
export function whyNoTests(run: TestRun): string | undefined {
  if (executed(run.results) > 0) return undefined;
  const absent = lineWith(run.output, NO_TESTS) ?? missingTestModule(run);
  if (absent) return `no tests were found (${absent})`;
  const isEmpty = run.results && failures(run).length === 0 && !MISSING_NAME.test(run.output);
  return isEmpty ? "no tests ran: zero tests were found, or all were skipped" : undefined;
}

/**
 * Whether a failing run is RED: its tests ran, or tried to, and failed for want of the code.
 *
 * @param testPaths The files that hold the tests.
 * @param control Another run, whose errors are not the ones in question.
 */
export function judgeRed(
  run: TestRun,
  testPaths: readonly string[],
  control?: TestRun,
): { kind: RedKind } | { problem: string } {
  const output = newOutput(run, control);
  const syntax = run.code === 0 ? undefined : syntaxError(output, testPaths);
  const problem = whyNotRun(run) ?? (syntax && `the tests have a syntax error (${syntax})`) ?? whyNoTests(run);
  if (problem) return { problem };
  if (run.code === 0) {
    return {
      problem:
        "the command already passes without the implementation, so the tests prove nothing or there are no tests",
    };
  }
  if (ASSERTION.test(output) && (run.results?.counts.failed !== 0 || !MISSING_NAME.test(output))) {
    return { kind: "assertion" };
  }
  if (MISSING_NAME.test(output)) return { kind: isThrownBySource(output, testPaths) ? "unclassified" : "import" };
  if (run.results && /^ +signal: '?SIG\w+/m.test(output)) return { problem: "a test process was killed by a signal" };
  // Bare TAP has no other way to say that an assertion failed.
  return { kind: /^not ok\b/m.test(output) && !/failureType:/.test(output) ? "assertion" : "unclassified" };
}

/** The lines of a run's output that a failing control did not print too, whatever their numbers. */
export function newOutput({ output }: TestRun, control: TestRun | undefined): string {
  if (!control || control.code === 0) return output;
  return linesBeyond(output.split("\n"), control.output.split("\n")).join("\n");
}

/** The run as evidence: an excerpt of it shows the new failure, and not one that the control has too. */
export function withoutOldErrors(run: TestRun, control: TestRun | undefined): TestRun {
  return control && failures(control).length > 0 ? { ...run, output: newOutput(run, control) } : run;
}

/** The lines that are left when each of `others` has cancelled one that differs from it only in its numbers. */
export function linesBeyond(lines: readonly string[], others: readonly string[]): string[] {
  const shape = (line: string): string => line.replace(/0x[\da-f]+|\d+/g, "0").replace(/\s+/g, " ");
  const left = new Map([...Map.groupBy(others, shape)].map(([key, group]) => [key, group.length]));
  return lines.filter((line) => {
    const count = left.get(shape(line)) ?? 0;
    left.set(shape(line), count - 1);
    return count <= 0;
  });
}

export function lineWith(output: string, pattern: RegExp): string | undefined {
  const line = pattern.test(output) ? output.split("\n").find((line) => pattern.test(line)) : undefined;
  return line && clip(line.trim(), 200);
}

/** Whether the source itself, and not a test, met an undefined name. That is a fault in how it behaves. */
function isThrownBySource(output: string, testPaths: readonly string[]): boolean {
  const lines = output.split("\n");
  const fileIn = (frames: readonly string[], frame: RegExp): string | undefined =>
    frames.map((line) => line.match(frame)?.[1]).find(Boolean)?.replace(/^\.\//, "");
  return lines.some((line, at) => {
    if (!UNDEFINED_NAME.test(line) || !/^(E +|\s*)(\w*Error|error)\b/.test(line)) return false;
    const file = line.startsWith("E ")
      ? fileIn(lines.slice(at + 1, at + 5), /^(\S+\.py):\d+: \w+Error$/)
      : /^(Name|Attribute)Error/.test(line)
      ? fileIn(lines.slice(Math.max(0, at - 4), at).reverse(), /^ +File "(.*)", line/)
      : fileIn(lines.slice(at + 1, at + 20), /([\w./@-]+\.[cm]?[jt]sx?):\d+:\d+\)?$/);
    return file !== undefined && !/^\/|node_modules|site-packages/.test(file) && !looksLikeTest(file) &&
      !testPaths.some((path) => path.endsWith(file));
  });
}

/** Whether a run's new errors show that code did not parse, build or find a name. */
export function isMalformed(output: string): boolean {
  return MISSING_NAME.test(output) || /SyntaxError|IndentationError|syntax error/.test(output);
}

/** A parser's complaint about a test file. One about other code may be the very fault that the task is to fix. */
function syntaxError(output: string, testPaths: readonly string[]): string | undefined {
  const lines = output.split("\n").map((line) => line.replace(/^(# |E {2,})/, ""));
  const names = testPaths.map((path) => path.slice(path.lastIndexOf("/") + 1));
  const isTest = (text: string | undefined): boolean => names.some((name) => text?.includes(name));
  for (const [at, line] of lines.entries()) {
    if (MISSING_NAME.test(line)) continue;
    if (PARSE_ERROR.test(line) && lines.slice(at, at + 7).some(isTest)) return clip(line.trim(), 200);
    if (!/^\s*(Syntax|Indentation|Tab)Error\b/.test(line)) continue;
    // Node and Python put the place just above. An error that running code threw has none, or names a function.
    const place = lines.slice(Math.max(0, at - 5), at).findLast((above) => /(:\d+|", line \d+)$/.test(above));
    const thrown = lines.slice(Math.max(0, at - 4), at).some((above) => /\b(throw|raise)\b.*SyntaxError/.test(above));
    if (isTest(place) && !thrown && !/^\s*(test )?at /.test(place ?? "")) return clip(line.trim(), 200);
  }
  return undefined;
}

/** A program that the command itself names. One that only a test calls may be what the task is to add. */
function missingProgram({ command, output }: TestRun): string | undefined {
  const words = command.split(/[\s;&|()]+/);
  return [...output.matchAll(/^.*: (\S+): (?:command )?not found$/gm)].find(([, name = ""]) => words.includes(name))
    ?.[0];
}

/** The module that could not be imported, if it is the very test file that the command names. */
function missingTestModule({ command, output }: TestRun): string | undefined {
  const words = command.replace(/["']/g, "").split(/\s+/);
  for (const [line, name = ""] of output.matchAll(/(?:No module named|Cannot find module) '([^']+)'/g)) {
    const isNamed = command.includes("unittest")
      ? words.some((word) => `${word.replaceAll("/", ".")}.`.startsWith(`${name}.`) && /test/i.test(name))
      : words.some((word) => looksLikeTest(word) && name.endsWith(word.replace(/^\.\/|\/$/g, "")));
    if (isNamed) return line;
  }
  return undefined;
}
