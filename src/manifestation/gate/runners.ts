// Reads what test runners print: how many tests ran, and which by name.
import type { Counts } from "../model/state.ts";

export interface Results {
  counts: Counts;
  passed: string[];
  failed: string[];
}

type Runner = (output: string) => Results | undefined;

/** The sum over every runner that speaks in the output, or `undefined` if none does. */
export function readResults(output: string): Results | undefined {
  const found = RUNNERS.flatMap((runner) => runner(output) ?? []);
  // A report in XML repeats what the runner has printed.
  if (found.length === 0) return junitXml(output);
  const sum = (key: keyof Counts): number => found.reduce((total, { counts }) => total + counts[key], 0);
  return {
    counts: { total: sum("total"), passed: sum("passed"), failed: sum("failed"), skipped: sum("skipped") },
    passed: found.flatMap(({ passed }) => passed),
    failed: [...new Set(found.flatMap(({ failed }) => failed))],
  };
}

function captures(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].map((match) => (match.slice(1).find(Boolean) ?? "").trim());
}

/** A number too long to be a count would become Infinity, which JSON cannot store. */
function sumOf(text: string, pattern: RegExp): number {
  return captures(text, pattern).reduce((total, number) => total + Math.min(Number(number), 1e9), 0);
}

/** Some runners give only the total, so output that contradicts itself would leave fewer than no passes. */
function tally(claimedPasses: number, failed: number, skipped: number): Counts {
  const passed = Math.max(0, claimedPasses);
  return { total: passed + failed + skipped, passed, failed, skipped };
}

/** For runners whose summary reads "2 passed, 1 failed". */
function worded(summary: RegExp, names?: { passed: RegExp; failed: RegExp }): Runner {
  return (output) => {
    const lines = output.match(summary)?.join("\n");
    if (!lines) return undefined;
    const counts = tally(
      sumOf(lines, /(\d+) (?:passed|passing|xpassed|tests successful)/g),
      sumOf(lines, /(\d+) (?:failed|failing|errors?|tests failed)/g),
      sumOf(lines, /(\d+) (?:skipped|ignored|todo|pending|xfailed|tests skipped|tests aborted)/g),
    );
    return {
      counts,
      passed: names ? captures(output, names.passed) : [],
      failed: names ? captures(output, names.failed) : [],
    };
  };
}

/** TAP, and node:test in either of its formats. */
function tap(output: string): Results | undefined {
  // A line that follows an indented plan closes a group of tests.
  const lines = [...output.matchAll(/^( +1\.\.\d+\n)? *(not )?ok(?: \d+)?(?: -)?(?: (?! *\t)(.*))?$/gm)]
    .filter(([, group]) => !group)
    .map(([, , not, name = ""]) => ({ name: name.trim(), ok: !not, skipped: /(?<!\\)# *(skip|todo)/i.test(name) }));
  const groups = new Set(captures(output, /^ *▶ (.*)$/gm));
  const marked = (mark: string): string[] =>
    captures(output, new RegExp(String.raw`^ *${mark} (.*) \([\d.]+ms\)$`, "gm")).filter((name) => !groups.has(name));
  const named = (ok: boolean): string[] => lines.filter((l) => l.ok === ok && !l.skipped).map(({ name }) => name);
  const [passed, failed] = [[...named(true), ...marked("✔")], [...named(false), ...marked("✖")]];
  if (/^[#ℹ] tests +\d+$/m.test(output)) {
    const count = (words: string): number => sumOf(output, new RegExp(String.raw`^[#ℹ] (?:${words}) +(\d+)$`, "gm"));
    return { counts: tally(count("pass"), count("fail|cancelled"), count("skip|skipped|todo")), passed, failed };
  }
  if (!/^1\.\.\d+/m.test(output)) return undefined;
  return { counts: tally(passed.length, failed.length, lines.filter((l) => l.skipped).length), passed, failed };
}

function unittest(output: string): Results | undefined {
  const summaries = output.match(/^Ran \d+ tests? in .*\n+(OK|FAILED|NO TESTS RAN).*/gm)?.join("\n");
  if (!summaries) return undefined;
  const total = sumOf(summaries, /^Ran (\d+)/gm);
  const skipped = Math.min(total, sumOf(summaries, /(?:skipped|expected failures)=(\d+)/g));
  // Each failed subtest counts as a failure, though not as a test.
  const failed = Math.min(
    total - skipped,
    sumOf(summaries, /(?:\(|, )(?:failures|errors|unexpected successes)=(\d+)/g),
  );
  return {
    counts: tally(total - failed - skipped, failed, skipped),
    passed: captures(output, /^(\w+ \([\w.]+\))(?:\n(?!\w+ \([\w.]+\)).*)? \.\.\. ok$/gm),
    failed: captures(output, /^(?:FAIL|ERROR): ((?!setUp|tearDown)\w+ \((?!unittest\.)[\w.]+\))/gm),
  };
}

function go(output: string): Results | undefined {
  const packages = output.match(/^(ok|FAIL|\?) *\t\S+([ \t].*)?$/gm);
  if (!packages) return undefined;
  const named = (verdict: string): string[] => captures(output, new RegExp(String.raw`^ *--- ${verdict}: (\S+)`, "gm"));
  const [passed, failed] = [named("PASS"), named("FAIL")];
  if (/^=== RUN/m.test(output)) {
    return { counts: tally(passed.length, failed.length, named("SKIP").length), passed, failed };
  }
  // Without -v, only packages can be counted.
  const count = (pattern: RegExp): number => packages.filter((line) => pattern.test(line)).length;
  return { counts: tally(count(/^ok(?!.*no tests to run)/), count(/^FAIL/), 0), passed: [], failed };
}

function maven(output: string): Results | undefined {
  const lines = output.match(/Tests run: \d+, +Failures: \d+(, Errors: \d+, Skipped: \d+)?$/gm)?.join("\n");
  const plain = sumOf(output, /^OK \((\d+) tests?\)$/gm);
  if (!lines) return plain > 0 ? { counts: tally(plain, 0, 0), passed: [], failed: [] } : undefined;
  const [failed, skipped] = [sumOf(lines, /(?:Failures|Errors): (\d+)/g), sumOf(lines, /Skipped: (\d+)/g)];
  return { counts: tally(sumOf(lines, /run: (\d+)/g) - failed - skipped, failed, skipped), passed: [], failed: [] };
}

function junitXml(output: string): Results | undefined {
  if (!/<testsuites?[\s>/]/.test(output)) return undefined;
  const cases = output.split(/<testcase(?=\s)/).slice(1).map((text) => {
    const body = text.split("</testcase>")[0] ?? "";
    const verdict = /<skipped\b/.test(body) ? "skipped" : /<(failure|error)\b/.test(body) ? "failed" : "passed";
    // An error may stand for a whole file that did not load, under a name that will never pass.
    return { name: body.match(/\sname="([^"]*)"/)?.[1] ?? "", verdict, isTest: !/<error\b/.test(body) };
  });
  const [passed = [], failed = [], skipped = []] = ["passed", "failed", "skipped"]
    .map((wanted) => cases.filter(({ verdict }) => verdict === wanted));
  return {
    counts: tally(passed.length, failed.length, skipped.length),
    passed: passed.map(({ name }) => name),
    failed: failed.filter(({ isTest }) => isTest).map(({ name }) => name),
  };
}

const deno = worded(/^(ok|FAILED) \| \d+ passed.*/gm, {
  passed: /^(\S.*) \.\.\. ok \(.*\)$/gm,
  failed: /^(\S.*) \.\.\. FAILED \(.*\)$/gm,
});

const jest = worded(/^Tests: +(\d+ \w+, )*\d+ total$/gm, {
  passed: /^ +[✓√] (.*?)(?: \([\d.]+ m?s\))?$/gm,
  failed: /^ +[✕×] (.*?)(?: \([\d.]+ m?s\))?$/gm,
});

const vitest = worded(/^ +Tests {2}(no tests|\d+ \w+.*)$/gm, {
  passed: /^ +✓ (?!.*\(\d+ tests?\b)(.*?)(?: +\d+ms)?$/gm,
  failed: /^ +× (.*?)(?: +\d+ms)?$/gm,
});

const pytest = worded(/^(=+ )?(no tests ran|\d+ [a-z ]+(, \d+ [a-z ]+)*) in [\d.]+s\b.*/gm, {
  passed: /^(\S+::.*?) PASSED\b|^(?:\[gw\d+\] \[.*?\] )?PASSED (\S+::.*)$/gm,
  failed: /^FAILED (\S+::[^\s[]+(?:\[.*?\])?)(?: - .*)?$/gm,
});

const cargo = worded(/^test result: (ok|FAILED)\. \d+ passed.*/gm, {
  passed: /^test (.*?)(?: \(line \d+\))? \.\.\. ok$/gm,
  failed: /^test (.*?)(?: \(line \d+\))? \.\.\. FAILED$/gm,
});

const mocha = worded(/^ {2}\d+ (passing \(.*\)|failing|pending)$/gm);

const junitConsole = worded(/^\[ +\d+ tests (successful|failed|skipped|aborted) +\]$/gm);

const RUNNERS: readonly Runner[] = [tap, unittest, pytest, deno, jest, vitest, go, cargo, mocha, maven, junitConsole];
