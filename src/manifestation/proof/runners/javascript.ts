// The other runners for JavaScript: Mocha, Jasmine, AVA, bun, Deno and Playwright.
import {
  captures,
  joinName,
  linesMatching,
  named,
  oncePerName,
  type Outcome,
  Outline,
  type Reading,
  sumOf,
  tallyOfTotal,
  type Test,
  unique,
  wordedTally,
} from "./reader.ts";

export function mocha(output: string): Reading | undefined {
  const summary = linesMatching(output, /^ {2}\d+ (passing \(.*\)|failing|pending)$/gm);
  if (!summary) return undefined;
  const details = output.slice(output.search(/^ {2}\d+ passing/m));
  const failures = captures(details, /^ {2}\d+\) ((?:.*\n {5,}){0,20}?.*):$/gm)
    .map((title) => joinName(...title.split(/\n +/)));
  const broken = failures.filter((name) => /"(before|after) (each|all)" hook/.test(name));
  const tally = wordedTally(summary);
  return {
    tests: named("failed", failures.filter((name) => !broken.includes(name))),
    tally: { ...tally, failed: Math.max(0, tally.failed - broken.length) },
    broken,
  };
}

export function jasmine(output: string): Reading | undefined {
  const summary = linesMatching(output, /^\d+ specs?, \d+ failures?.*/gm);
  if (!summary) return undefined;
  const { failed, skipped } = wordedTally(summary);
  return {
    tests: named("failed", captures(output, /^\d+\) (.*)\n {2}Message:/gm)),
    tally: tallyOfTotal(sumOf(summary, /^(\d+) spec/gm), failed, skipped),
  };
}

export function ava(output: string): Reading | undefined {
  if (!/^ {2}\d+ (tests? (passed|failed|skipped|todo)|uncaught exceptions?)$/m.test(output)) return undefined;
  // A failure's line runs on into its message. The details below have the title alone.
  const details = new Set(captures(output, /^ {2}(\S.*)$/gm));
  const titleIn = (line: string): string =>
    [...line.matchAll(/ |$/g)].map(({ index }) => line.slice(0, index)).findLast((start) => details.has(start)) ?? line;
  const tests = [
    ...named("passed", captures(output, /^ {2}✔ (?!\[expected fail\])(.*?)(?: \([\d. ms]+\))?$/gm)),
    ...named("failed", captures(output, /^ {2}✘ \[fail\]: (.*)$/gm).map(titleIn)),
    ...named("skipped", captures(output, /^ {2}- \[(?:skip|todo)\] (.*)$/gm)),
  ];
  const broken = unique(captures(output, /^ {2}Uncaught exception in (.*)$/gm));
  return { tests, broken, stoppedEarly: output.includes("`--fail-fast` is on") };
}

const BUN_OUTCOMES: Record<string, Outcome> = { pass: "passed", "✓": "passed", fail: "failed", "✗": "failed" };

export function bun(output: string): Reading | undefined {
  if (!/^(Ran \d+ tests? across \d+ files?\.|Bailed out after \d+)/m.test(output)) return undefined;
  const tests: Test[] = [];
  const broken: string[] = [];
  let file: string | undefined;
  for (const line of output.split("\n")) {
    // The failed and skipped tests are listed once more at the end.
    if (/^\d+ tests? (failed|skipped|todo):$/.test(line)) file = undefined;
    file = line.match(/^(?:::group::)?(\S.*\.[cm]?[jt]sx?):$/)?.[1] ?? file;
    const [, mark, title] = line.match(/^\(?(pass|fail|skip|todo|[✓✗»])\)? (.*?)(?: \[[\d.]+m?s\])?$/) ?? [];
    if (file && mark) tests.push({ name: joinName(file, title), outcome: BUN_OUTCOMES[mark] ?? "skipped" });
    if (file && line === "# Unhandled error between tests") broken.push(file);
  }
  const tally = wordedTally(linesMatching(output, /^ +\d+ (pass|fail|skip|todo)$/gm) ?? "");
  tally.failed = Math.max(0, tally.failed - broken.length);
  return { tests, tally, broken: unique(broken), stoppedEarly: /^Bailed out after/m.test(output) };
}

const DENO_OUTCOMES: Record<string, Outcome> = { ok: "passed", ignored: "skipped" };

export function deno(output: string): Reading | undefined {
  if (!/^(ok|FAILED) \| \d+ passed/m.test(output)) return undefined;
  const tests: Test[] = [];
  const outline = new Outline();
  let file: string | undefined;
  let planned = 0;
  let finished = 0;
  for (const line of output.split("\n")) {
    const [, count, path] = line.match(/^running (\d+) tests? from (?:\.\/)?(.*)/) ?? [];
    if (path) [file, planned] = [path, planned + Number(count)];
    const [, indent = "", title, word] = line.match(/^( *)(\S.*) \.\.\.(?: (ok|FAILED|ignored|cancelled)\b.*)?$/) ?? [];
    if (!title) continue;
    if (!word) {
      outline.open(indent.length, title);
      continue;
    }
    // Under --parallel, each line starts with the file.
    const [, ownFile = file, ownTitle] = title.match(/^(?:\.\/(\S+) => )?(.*)/) ?? [];
    const name = joinName(ownFile, ...outline.above(indent.length), ownTitle);
    if (!indent) finished++;
    tests.push({ name, outcome: DENO_OUTCOMES[word] ?? "failed" });
  }
  const broken = unique(captures(output, /^\.\/(.*) \(uncaught error\)$/gm));
  if (tests.length > 0) return { tests, broken, stoppedEarly: finished < planned && broken.length === 0 };
  return { tests, broken, tally: wordedTally(linesMatching(output, /^(ok|FAILED) \| .*/gm) ?? "") };
}

export function playwright(output: string): Reading | undefined {
  if (!/^Running \d+ tests? using \d+ workers?/m.test(output)) return undefined;
  const summary = linesMatching(output, /^ {2}\d+ (passed \(.*\)|failed|flaky|skipped|did not run)$/gm) ?? "";
  const name = (text: string): string => joinName(...text.replace(/:\d+:\d+| ─*$| \([\d.]+m?s?\)$/g, "").split(" › "));
  const failedList = output.match(/^ {2}\d+ failed\n((?: {4}.*\n?)*)/m)?.[1] ?? "";
  const tests = oncePerName([
    ...named("passed", captures(output, /^ {2}✓ +\d+ (.*)$/gm).map(name)),
    ...named("failed", captures(failedList, /^ {4}(.*)$/gm).map(name)),
  ]);
  return { tests, tally: wordedTally(summary), stoppedEarly: /^Testing stopped early/m.test(output) };
}
