// Runners that count their tests and name only the failures: those of Ruby, PHP and Java.
import { captures, linesMatching, named, type Reading, sumOf, tallyOfTotal, unique, wordedTally } from "./reader.ts";

export function rspec(output: string): Reading | undefined {
  const summary = linesMatching(output, /^\d+ examples?, \d+ failures?.*/gm);
  if (!summary) return undefined;
  const { failed, skipped } = wordedTally(summary);
  const failures = [...output.matchAll(/^rspec '?(?:\.\/)?([^\s:[]+)\S* # (.*)$/gm)];
  return {
    tests: named("failed", failures.map(([, file, title]) => `${file} > ${title}`)),
    tally: tallyOfTotal(sumOf(summary, /^(\d+) example/gm), failed, skipped),
    broken: unique(captures(output, /^An error occurred while loading (?:\.\/)?(.*)\.$/gm)),
  };
}

export function minitest(output: string): Reading | undefined {
  const summary = linesMatching(output, /^\d+ (runs|tests), \d+ assertions, \d+ failures, \d+ errors.*/gm);
  if (!summary) return undefined;
  const failed = sumOf(summary, /(\d+) (?:failures|errors)/g);
  return {
    tests: named("failed", unique(captures(output, /^ *(?:\d+\) )?(?:Failure|Error):\n(\S.*?)(?: \[.*\])?:$/gm))),
    tally: tallyOfTotal(sumOf(summary, /^(\d+) /gm), failed, sumOf(summary, /(\d+) skips/g)),
  };
}

export function phpunit(output: string): Reading | undefined {
  const summary = linesMatching(output, /^(OK \(\d+ tests?, \d+ assertions?\)|Tests: \d+, Assertions: \d+.*)$/gm);
  if (!summary) return undefined;
  const lists = output.split(/^(?=There (?:was|were) \d+ )/m).filter((text) =>
    /^There \w+ \d+ (failure|error)/.test(text)
  );
  return {
    tests: named("failed", unique(captures(lists.join(""), /^\d+\) (\S+::\w+(?: with data set (?:#\d+|".*?"))?)/gm))),
    tally: tallyOfTotal(
      sumOf(summary, /^(?:OK \(|Tests: )(\d+)/gm),
      sumOf(summary, /(?:Failures|Errors): (\d+)/g),
      sumOf(summary, /(?:Skipped|Incomplete): (\d+)/g),
    ),
  };
}

/** Gradle prints a summary only when a test fails. */
export function gradle(output: string): Reading | undefined {
  const summary = linesMatching(output, /^\d+ tests? completed, \d+ failed.*/gm);
  if (!summary) return undefined;
  const { failed, skipped } = wordedTally(summary);
  return {
    tests: named("failed", unique(captures(output, /^([^\s>].* > .*) FAILED$/gm))),
    tally: tallyOfTotal(sumOf(summary, /^(\d+) test/gm), failed, skipped),
  };
}

/** Maven, and JUnit 4's own runner. */
export function maven(output: string): Reading | undefined {
  const summary = linesMatching(
    output,
    /Tests run: \d+, +Failures: \d+(, Errors: \d+, Skipped: \d+)?$|^OK \(\d+ tests?\)$/gm,
  );
  if (!summary) return undefined;
  const [failed, skipped] = [sumOf(summary, /(?:Failures|Errors): (\d+)/g), sumOf(summary, /Skipped: (\d+)/g)];
  return { tests: [], tally: tallyOfTotal(sumOf(summary, /(?:run: |OK \()(\d+)/g), failed, skipped) };
}

export function junitConsole(output: string): Reading | undefined {
  const summary = linesMatching(output, /^\[ +\d+ tests (successful|failed|skipped|aborted) +\]$/gm);
  return summary ? { tests: [], tally: wordedTally(summary) } : undefined;
}
