// cargo test and cargo nextest.
import {
  captures,
  joinName,
  linesMatching,
  named,
  oncePerName,
  type Outcome,
  type Reading,
  type Test,
  unique,
  wordedTally,
} from "./reader.ts";

const OUTCOMES: Record<string, Outcome> = { ok: "passed", FAILED: "failed", ignored: "skipped" };

export function cargo(output: string): Reading | undefined {
  const summary = linesMatching(output, /^test result: (ok|FAILED)\. \d+ passed.*/gm);
  const unbuilt = unique(captures(output, /^error: could not compile `([^`]+)`/gm));
  // Clippy and `cargo check` run no tests.
  const isUnbuilt = unbuilt.length > 0 && !/^ +Checking /m.test(output);
  if (!summary && !isUnbuilt && !/^running \d+ tests?$/m.test(output)) return undefined;
  const targets = output.split(/^(?= +(?:Running|Doc-tests) )/m);
  // A crash, such as a stack overflow, ends a target before its summary.
  const crashed = targets.filter((text) => /^running \d+ tests?$/m.test(text) && !/^test result: /m.test(text));
  // Only --no-fail-fast ends with a list of the targets that failed.
  const failedFast = /^error: test failed, to rerun/m.test(output) && !/^error: \d+ targets? failed:/m.test(output);
  return {
    tests: targets.flatMap(testsOf),
    tally: wordedTally(summary ?? ""),
    broken: [...unbuilt, ...crashed.map((text) => targetName(text) ?? "tests")],
    stoppedEarly: failedFast || crashed.length > 0,
  };
}

/** The file of an integration test, and the crate for tests that lie in its source. */
function targetName(text: string): string | undefined {
  return captures(
    text,
    /^ +(?:Running unittests .*[\\/](\w+)-\w+(?:\.exe)?\)|Running (.*) \(.*\)|Doc-tests (.*))$/gm,
  )[0];
}

function testsOf(text: string): Test[] {
  const results = [...text.matchAll(/^test (.*?)(?: - should panic)? \.\.\. (ok|FAILED|ignored)\b/gm)]
    .map(([, name = "", word = ""]): Test => ({ name, outcome: OUTCOMES[word] ?? "failed" }));
  // With -q or --nocapture, failures are named only in the list at the end.
  const failed = captures(text, /^failures:\n((?: {4}.*\n)+)\ntest result/gm).flatMap((list) => list.split(/\n +/));
  const line = ({ name }: Test): number => Number(name.match(/\(line (\d+)\)/)?.[1] ?? 0);
  // A doc test's line changes with any edit above it, so its order tells it from others of the same item.
  return oncePerName([...results, ...named("failed", failed)]).sort((a, b) => line(a) - line(b))
    .map(({ name, outcome }) => ({ name: joinName(targetName(text), name.replace(/ ?\(line \d+\)/, "")), outcome }));
}

export function nextest(output: string): Reading | undefined {
  const summary = linesMatching(output, /^ +Summary \[.*\] [\d/]+ tests? run: .*/gm);
  if (!summary) return undefined;
  const results = [
    ...output.matchAll(/^ +(?:TRY \d+ )?(PASS|LEAK|FAIL|TIMEOUT|SIG[A-Z]+) \[.*?\] (?:\(.*?\) )?(\S+) (.*)$/gm),
  ];
  // The last try of a test is its outcome.
  const tests = new Map(results.map(([, word = "", binary, name]): [string, Outcome] => [
    joinName(binary, name),
    ["PASS", "LEAK"].includes(word) ? "passed" : "failed",
  ]));
  return {
    tests: [...tests].map(([name, outcome]) => ({ name, outcome })),
    tally: wordedTally(summary),
    stoppedEarly: /\d+\/\d+ tests? run/.test(summary),
  };
}
