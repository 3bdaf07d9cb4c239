// Whether a failing run is RED: the tests ran, or tried to, and failed for want of the code.
import { clip } from "../../shared/values.ts";
import type { RedKind } from "../model/state.ts";
import { looksLikeTest } from "./paths.ts";
import type { Ran } from "./shell.ts";

export type RedVerdict = { kind: RedKind } | { problem: string };

const ASSERTION =
  /AssertionError|ERR_ASSERTION|AssertionFailedError|^E +(assert|Failed: DID NOT)|expect\(.*\)\.\w|^ *--- FAIL: |assertion .*failed|<failure\b(?!.*test failed)|^ *operator: \w+/m;

const IMPORT = new RegExp(
  [
    "Cannot find (module|package)|MODULE_NOT_FOUND|Module not found|Failed to (resolve import|load url)",
    "does not provide an export named|[Ee]xport (named )?'.*' not found|has no exported member|\\bTS2\\d{3}\\b",
    "ModuleNotFoundError|ImportError|AttributeError: module |cannot load such file",
    "error\\[E0\\d+\\]|undefined: \\w|no required module provides|is not in (std|GOROOT)|no non-test Go files",
    "cannot find symbol|undefined reference|undeclared|\\.h: No such file",
  ].join("|"),
);

const MISSING_COMMAND =
  /Missing script:|^\S*python[\d.]*(\.exe)?: No module named|could not determine executable|no such command:|No rule to make target|^make.* Error 12[67]$|Task not found/m;

const NO_TESTS =
  /^Could not find '|No test (modules|files) found|No tests found|file or directory not found:|^ERROR: not found:|Start directory is not importable|can't open file|no test target named|must contain at least one test|No test suite found/m;

/** Messages that only a parser gives. Some name the file on the same line, and some on the next. */
const PARSE_ERROR = new RegExp(
  [
    "source code could not be parsed|^error: SyntaxError|Failed to parse source|Transform failed|PARSE_ERROR|Parse fail",
    "SyntaxError: \\S+\\.\\w+: |\\bTS1\\d{3}\\b|\\.go:\\d+:\\d+: (syntax error|expected )",
    "^error: (expected |unexpected |mismatched closing|this file contains an unclosed)",
    ": (line )?\\d+: (syntax error|unexpected EOF)|Syntax error: ",
  ].join("|"),
);

/** @param testPaths The files that hold the tests. */
export function judgeRed(ran: Ran, testPaths: readonly string[]): RedVerdict {
  const { code, output, results } = ran;
  const refuse = (problem: string): RedVerdict => ({ problem });
  const stopped = abnormalEnd(ran);
  if (stopped) return refuse(stopped);
  if (code === 0) {
    return refuse(
      results && results.counts.passed + results.counts.failed === 0
        ? "no tests ran: zero tests were found, or all were skipped"
        : "the command already passes without the implementation, so the tests prove nothing or there are no tests",
    );
  }
  const missing = lineWith(output, MISSING_COMMAND) ?? missingProgram(ran);
  if (missing) return refuse(`a command was not found (${missing})`);
  const syntax = syntaxError(output, testPaths);
  if (syntax) return refuse(`the tests have a syntax error (${syntax})`);

  const asserted = ASSERTION.test(output) && results?.counts.failed !== 0;
  const absent = asserted ? undefined : lineWith(output, NO_TESTS) ?? missingTestModule(ran);
  if (absent) return refuse(`no tests were found (${absent})`);
  if (asserted) return { kind: "assertion" };
  if (IMPORT.test(output)) return { kind: "import" };
  if (results && results.counts.passed + results.counts.failed === 0) {
    return refuse("no tests ran: zero tests were found, or all were skipped");
  }
  if (results && /^ +signal: '?SIG\w+/m.test(output)) return refuse("a test process was killed by a signal");
  // Bare TAP has no other way to say that an assertion failed.
  return { kind: /^not ok /m.test(output) && !/failureType:/.test(output) ? "assertion" : "unclassified" };
}

/** Why a command did not reach a verdict of its own, if it did not. */
export function abnormalEnd({ command, code, timedOut, results }: Ran): string | undefined {
  if (timedOut) return "the command timed out and was killed (the time-out is MANIFESTATION_TEST_TIMEOUT_S)";
  // Mocha exits with the number of failures.
  if (results?.counts.failed === code) return undefined;
  if (code === 124 && /\bg?timeout\s/.test(command)) return "the command timed out under its own time-out (exit 124)";
  if (code === 126) return "a command could not be executed (exit 126)";
  if (code === 127) return "a command was not found (exit 127)";
  return code > 128 && code <= 128 + 64 ? `the command was killed by signal ${code - 128}` : undefined;
}

function lineWith(output: string, pattern: RegExp): string | undefined {
  const line = pattern.test(output) ? output.split("\n").find((line) => pattern.test(line)) : undefined;
  return line && clip(line.trim(), 200);
}

/** A parser's complaint about a test file. One about other code may be the very fault that the task is to fix. */
function syntaxError(output: string, testPaths: readonly string[]): string | undefined {
  const lines = output.split("\n").map((line) => line.replace(/^(# |E {2,})/, ""));
  const names = testPaths.map((path) => path.slice(path.lastIndexOf("/") + 1));
  const isTest = (text: string | undefined): boolean => names.some((name) => text?.includes(name));
  for (const [at, line] of lines.entries()) {
    if (IMPORT.test(line)) continue;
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
function missingProgram({ command, output }: Ran): string | undefined {
  const words = command.split(/[\s;&|()]+/);
  return [...output.matchAll(/^.*: (\S+): (?:command )?not found$/gm)].find(([, name = ""]) => words.includes(name))
    ?.[0];
}

/** The module that could not be imported, if it is the very test file that the command names. */
function missingTestModule({ command, output }: Ran): string | undefined {
  const words = command.replace(/["']/g, "").split(/\s+/);
  for (const [line, name = ""] of output.matchAll(/(?:No module named|Cannot find module) '([^']+)'/g)) {
    const isNamed = command.includes("unittest")
      ? words.some((word) => `${word.replaceAll("/", ".")}.`.startsWith(`${name}.`) && /test/i.test(name))
      : words.some((word) => looksLikeTest(word) && name.endsWith(word.replace(/^\.\/|\/$/g, "")));
    if (isNamed) return line;
  }
  return undefined;
}
