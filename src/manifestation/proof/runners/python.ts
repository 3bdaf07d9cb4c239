// pytest and unittest.
import {
  captures,
  linesMatching,
  named,
  oncePerName,
  type Outcome,
  type Reading,
  sumOf,
  tallyOfTotal,
  type Test,
  unique,
  wordedTally,
} from "./reader.ts";

const OUTCOMES: Record<string, Outcome> = { PASSED: "passed", XPASS: "passed", SKIPPED: "skipped", XFAIL: "skipped" };

export function pytest(output: string): Reading | undefined {
  const summary = linesMatching(
    output,
    /^(=+ )?(no tests ran|\d+ [a-z ]+(, \d+ [a-z ]+)*) in [\d.]+ ?s(econds)?\b.*/gm,
  );
  if (!summary || /^\d+ runs, /.test(summary)) return undefined;
  const verbose = [...output.matchAll(/^(\S+::.*?) (PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS)(?: .*)?$/gm)]
    .map(([, name = "", word = ""]): Test => ({ name, outcome: OUTCOMES[word] ?? "failed" }));
  const known = new Set(verbose.map(({ name }) => name));
  const recap = output.split(/^=+ short test summary info =+$/m).slice(1).map((text) => text.split(/^[=!]{3,} /m)[0]);
  const listed = [...recap.join("\n").matchAll(/^(PASSED|FAILED|ERROR|XFAIL|XPASS|SUBFAIL\S*?[([].*?[)\]]) (\S.*)$/gm)]
    .map(([, word = "", rest = ""]): Test => ({
      name: word === "PASSED" ? rest : nodeId(rest, known),
      outcome: OUTCOMES[word] ?? "failed",
    }));
  const all = oncePerName([...verbose, ...listed]);
  const tests = all.filter(({ name }) => name.includes("::"));
  const broken = all.filter(({ name, outcome }) => !name.includes("::") && outcome === "failed").map(({ name }) =>
    name
  );

  // The summary counts each failed subtest and fixture, and counts their test as passed too.
  const tally = wordedTally(summary);
  if (all.some(({ outcome }) => outcome === "failed")) {
    const saidFailed = new Set(captures(recap.join("\n"), /^FAILED (.*)$/gm).map((rest) => nodeId(rest, known)));
    const subtested = unique(
      captures(recap.join("\n"), /^SUBFAIL\S*?[([].*?[)\]] (.*)$/gm).map((r) => nodeId(r, known)),
    );
    const saidPassed = new Set([...verbose, ...listed].filter((test) => test.outcome === "passed").map((t) => t.name));
    const failed = tests.filter(({ outcome }) => outcome === "failed").map(({ name }) => name);
    const countedTwice = failed.filter((name) =>
      saidPassed.has(name) || subtested.includes(name) && !saidFailed.has(name)
    );
    [tally.passed, tally.failed] = [Math.max(0, tally.passed - countedTwice.length), failed.length];
  } else tally.failed += sumOf(summary, /(\d+) errors?/g);
  return { tests, tally, broken, stoppedEarly: /^!+ (stopping after|Interrupted|xdist\.\S+Interrupted)/m.test(output) };
}

/** Cuts the message from `file::test[id] - message`. An id may hold " - " and "]" too. */
function nodeId(text: string, known: ReadonlySet<string>): string {
  const ends = [...text.matchAll(/ - |$/g)].map(({ index }) => text.slice(0, index));
  const isWhole = (id: string): boolean => !/::.*\[/.test(id) || id.endsWith("]");
  return ends.findLast((id) => known.has(id)) ?? ends.find(isWhole) ?? text;
}

/** A test's line under -v. Its docstring and whatever it prints come between the name and the outcome. */
const UNITTEST_START = /^(?=\w+ \([\w.]+\)(?: \.\.\. |$))/m;

export function unittest(output: string): Reading | undefined {
  const summary = linesMatching(output, /^Ran \d+ tests? in .*\n+(OK|FAILED|NO TESTS RAN).*/gm);
  if (!summary) return undefined;
  const verbose = output.split(UNITTEST_START).flatMap((text): Test[] => {
    const name = text.match(/^\w+ \([\w.]+\)/)?.[0];
    const isSkipped = /(\.\.\. |^)(skipped ['"]|expected failure$)/m.test(text.split(/^(={70}|-{70})$/m)[0] ?? "");
    return name ? [{ name, outcome: isSkipped ? "skipped" : "passed" }] : [];
  });
  const failures = unique(captures(output, /^(?:FAIL|ERROR|UNEXPECTED SUCCESS): (\w+ \([\w.]+\))/gm));
  const isTest = (name: string): boolean => !/^(setUp|tearDown)(Class|Module) |\(unittest\.loader\./.test(name);
  const tests = oncePerName([...verbose, ...named("failed", failures)]).filter(({ name }) => isTest(name));
  const broken = failures.filter((name) => !isTest(name));
  const total = sumOf(summary, /^Ran (\d+)/gm) - broken.filter((name) => name.includes("unittest.loader")).length;
  const failed = failures.length - broken.length;
  const skipped = sumOf(summary, /(?:skipped|expected failures)=(\d+)/g);
  return { tests, broken, tally: verbose.length > 0 ? undefined : tallyOfTotal(total, failed, skipped) };
}
