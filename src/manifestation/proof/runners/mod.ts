// Reads a command's output and reports as per-test results, with one reader for each runner.
import type { TestResults } from "../results.ts";
import { cargo, nextest } from "./cargo.ts";
import { go, withoutGoJson } from "./go.ts";
import { ava, bun, deno, jasmine, mocha, playwright } from "./javascript.ts";
import { jest, vitest } from "./jest.ts";
import { junitXml } from "./junit.ts";
import { leftOutPackages } from "./monorepo.ts";
import { splitStreams } from "./prefixes.ts";
import { pytest, unittest } from "./python.ts";
import { joinName, type Outcome, type Reader, type Reading } from "./reader.ts";
import { gradle, junitConsole, maven, minitest, phpunit, rspec } from "./summaries.ts";
import { FILE_MARKER, nodeSpec, tap } from "./tap.ts";

const READERS: Record<string, Reader> = {
  tap,
  nodeSpec,
  jest,
  vitest,
  mocha,
  jasmine,
  ava,
  bun,
  deno,
  playwright,
  pytest,
  unittest,
  go,
  cargo,
  nextest,
  rspec,
  minitest,
  phpunit,
  gradle,
  maven,
  junitConsole,
};

/** What runners print only because they were asked for a report. */
const OWN_LINES = new RegExp(`^((. )?${FILE_MARKER}|Test results written to: |JSON report written to ).*\n`, "gm");

/** A report that a runner wrote to a file. It replaces what that runner has printed. */
export interface Report {
  /** Absent for JUnit's XML, which any runner may have written. */
  runner?: string;
  reading: Reading;
}

/**
 * Gives the results, summed over every runner that speaks, and the output as a runner alone would have printed it.
 *
 * @example
 * ```ts
 * readOutput("1..1\nok 1 - adds\n").results?.passed; // ["adds"]
 * ```
 */
export function readOutput(
  printed: string,
  reports: readonly Report[] = [],
): { output: string; results: TestResults | undefined } {
  const streams = splitStreams(withoutGoJson(printed), (text) => Object.values(READERS).some((read) => read(text)));
  const own = reports.filter(({ runner }) => runner);
  const reported = new Set(own.map(({ runner }) => runner));
  const readings = streams.flatMap(({ label, text }) =>
    Object.entries(READERS).flatMap(([runner, read]): Reading[] => {
      const reading = read(text);
      if (!reading) return [];
      return [reported.has(runner) ? { tests: [], stoppedEarly: reading.stoppedEarly } : labelled(reading, label)];
    })
  );
  readings.push(...own.map(({ reading }) => reading));
  const xml = [...reports.filter(({ runner }) => !runner).map(({ reading }) => reading), junitXml(printed) ?? []]
    .flat();
  const output = streams.map(({ text }) => text).join("\n").replace(OWN_LINES, "");
  if (readings.length + xml.length === 0) return { output, results: undefined };
  // XML repeats what was printed, so it is used only in place of output that may leave tests unnamed.
  const isXmlFuller = xml.length > 0 && !readings.some(({ tally }) => !tally);
  const results = combine(isXmlFuller ? xml : readings);
  results.stoppedEarly ||= readings.some(({ stoppedEarly }) => stoppedEarly);
  results.stoppedEarly ||= leftOutPackages(printed);
  return { output, results };
}

function labelled(reading: Reading, label: string): Reading {
  return {
    ...reading,
    tests: reading.tests.map(({ name, outcome }) => ({ name: joinName(label, name), outcome })),
    broken: reading.broken?.map((name) => joinName(label, name)),
  };
}

function combine(readings: readonly Reading[]): TestResults {
  const names: Record<Outcome, string[]> = { passed: [], failed: [], skipped: [] };
  const uses = new Map<string, number>();
  for (const { name, outcome } of readings.flatMap(({ tests }) => tests)) {
    // Tests of one name are told apart by their order.
    const use = (uses.get(name) ?? 0) + 1;
    uses.set(name, use);
    names[outcome].push(use === 1 ? name : `${name} #${use}`);
  }
  const count = (outcome: Outcome): number =>
    readings.reduce(
      (sum, { tests, tally }) =>
        sum + Math.max(tally?.[outcome] ?? 0, tests.filter((t) => t.outcome === outcome).length),
      0,
    );
  const [passed, failed, skipped] = [count("passed"), count("failed"), count("skipped")];
  return {
    counts: { total: passed + failed + skipped, passed, failed, skipped },
    ...names,
    broken: [...new Set(readings.flatMap(({ broken = [] }) => broken))],
    stoppedEarly: readings.some(({ stoppedEarly }) => stoppedEarly),
  };
}
