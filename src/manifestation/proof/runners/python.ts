// pytest and unittest.
import { common, without } from "../results.ts";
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

const RECAP = /^=+ short test summary info =+$/m;

export function pytest(output: string): Reading | undefined {
  const summary = linesMatching(
    output,
    /^(=+ )?(no tests ran|\d+ [a-z ]+(, \d+ [a-z ]+)*) in [\d.]+ ?s(econds)?\b.*/gm,
  );
  // -qq prints no counts.
  if (!summary && !RECAP.test(output)) return undefined;
  const verbose = [...output.matchAll(/^(\S+::.*?) (PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS)(?: .*)?$/gm)]
    .map(([, name = "", word = ""]) => ({ name, word }));
  const known = new Set(verbose.map(({ name }) => name));
  const recap = output.split(RECAP).slice(1).map((text) => text.split(/^[=!]{3,} /m)[0]).join("\n");
  const listed = [
    ...recap.matchAll(/^(PASSED|FAILED|ERROR|XFAIL|XPASS|SUBFAIL\w*(?: ?\[.*?\])?(?: ?\(.*?\))?) (\S.*)$/gm),
  ]
    .map(([, word = "", rest = ""]) => ({ name: word === "PASSED" ? rest : nodeId(rest, known), word }));
  const lines = [...verbose, ...listed];
  const all = oncePerName(lines.map(({ name, word }) => ({ name, outcome: OUTCOMES[word] ?? "failed" })));
  const failures = all.filter(({ outcome }) => outcome === "failed").map(({ name }) => name);
  const failed = failures.filter((name) => name.includes("::"));

  // The summary counts each failed subtest and fixture, and may count their test as passed too.
  const said = (word: string): string[] => lines.filter((line) => line.word.startsWith(word)).map(({ name }) => name);
  const countedTwice = common(failed, [...said("PASSED"), ...without(said("SUBFAIL"), said("FAILED"))]);
  const tally = wordedTally(summary ?? "");
  tally.passed -= countedTwice.length;
  tally.failed = failures.length > 0 ? failed.length : tally.failed + sumOf(summary ?? "", /(\d+) errors?/g);
  return {
    tests: all.filter(({ name }) => name.includes("::")),
    tally,
    broken: without(failures, failed),
    stoppedEarly: /^!+ (stopping after|Interrupted|xdist\.\S+Interrupted)/m.test(output),
  };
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
