// Jest and Vitest: what they print, and the JSON report that they share.
import { asObject, objectsIn } from "../../../shared/values.ts";
import {
  captures,
  joinName,
  linesMatching,
  named,
  oncePerName,
  type Outcome,
  Outline,
  type Reading,
  type Test,
  unique,
  wordedTally,
} from "./reader.ts";

const MARKS: Record<string, Outcome> = { "✓": "passed", "√": "passed", "✕": "failed", "×": "failed" };

/** @param relative Turns a test file's absolute path into the one that its tests are named by. */
export function jestReport(report: unknown, relative: (path: string) => string): Reading {
  const tests: Test[] = [];
  const broken: string[] = [];
  for (const { name, status, assertionResults } of objectsIn(asObject(report).testResults)) {
    const file = relative(String(name));
    const inFile = objectsIn(assertionResults).map(({ ancestorTitles, title, status }): Test => ({
      name: joinName(file, ...Array.isArray(ancestorTitles) ? ancestorTitles.map(String) : [], String(title)),
      outcome: status === "passed" || status === "failed" ? status : "skipped",
    }));
    if (status === "failed" && !inFile.some(({ outcome }) => outcome === "failed")) broken.push(file);
    for (const test of inFile) tests.push(test);
  }
  return { tests, broken };
}

export function jest(output: string): Reading | undefined {
  const summary = linesMatching(output, /^Tests: +(\d+ \w+, )*\d+ total$/gm);
  if (!summary) return undefined;
  const tests: Test[] = [];
  const broken: string[] = [];
  const outline = new Outline();
  let file = "";
  let isList = false;
  for (const line of output.split("\n")) {
    const heading = line.match(/^ ?(?:PASS|FAIL) +(?:\.\/)?(.*?)(?: \([\d.]+ m?s.*\))?$/)?.[1];
    const [, indent = "", mark, title = ""] = line.match(/^( +)(?:([✓√✕×○✎●]) )?(\S.*?)(?: \([\d.]+ m?s\))?$/) ?? [];
    if (heading) [file, isList] = [heading, true];
    else if (!title) isList = false;
    else if (mark === "●" && indent.length === 2) {
      isList = false;
      if (title === "Test suite failed to run") broken.push(file);
      else if (title !== "Console") tests.push({ name: joinName(file, ...title.split(" › ")), outcome: "failed" });
    } else if (isList && mark) {
      const outcome = MARKS[mark] ?? "skipped";
      const ownTitle = outcome === "skipped" ? title.replace(/^(skipped|todo) /, "") : title;
      tests.push({ name: joinName(file, ...outline.above(indent.length), ownTitle), outcome });
    } else if (isList) outline.open(indent.length, title);
  }
  const stoppedEarly = /^Test Suites: (?!.*skipped).*failed.* \d+ of \d+ total$/m.test(output);
  return { tests: oncePerName(tests), tally: wordedTally(summary), broken: unique(broken), stoppedEarly };
}

const VITEST_NOTES = /( +\d+ms| \d+ MB heap used| \((retry|repeat) x\d+\)| \(initial run, [^()]*\))+$/;

export function vitest(output: string): Reading | undefined {
  const summary = linesMatching(output, /^ +Tests {2}(no tests|\d+ \w+.*)$/gm);
  if (!summary) return undefined;
  const title = (text: string): string => text.replace(VITEST_NOTES, "");
  // Only the verbose reporter's lines hold a test's whole name. The others list some tests under their file.
  const listed = (mark: string): string[] => captures(output, new RegExp(`^ ${mark} (\\S.* > .*)$`, "gm")).map(title);
  const tests = oncePerName([
    ...named("passed", listed("✓")),
    ...named("skipped", listed("↓")),
    ...named("failed", captures(output, /^ FAIL +(\S.* > .*)$/gm).map(title)),
  ]);
  const tally = wordedTally(summary);
  const [, files = "", total] = output.match(/^ Test Files {2}(.*failed.*) \((\d+)\)$/m) ?? [];
  const { passed, failed, skipped } = wordedTally(files);
  const broken = unique(captures(output, /^ FAIL +(\S.*?) \[ .* \]$/gm));
  return { tests, tally, broken, stoppedEarly: passed + failed + skipped < Number(total) };
}
