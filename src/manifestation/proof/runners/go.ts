// go test, with or without -v and -json.
import { asObject, tryParseJson } from "../../../shared/values.ts";
import { joinName, type Outcome, type Reading, type Test } from "./reader.ts";

const OUTCOMES: Record<string, Outcome> = { PASS: "passed", FAIL: "failed", SKIP: "skipped" };

export function go(output: string): Reading | undefined {
  if (!/^(ok|FAIL|\?) *\t\S/m.test(output)) return undefined;
  const tests: Test[] = [];
  const broken: string[] = [];
  let inPackage = new Map<string, Outcome>();
  let unnamedPasses = 0;
  let hasPanicked = false;
  let stoppedEarly = false;
  for (const line of output.split("\n")) {
    // A test that starts and never reports has ended the process.
    const started = line.match(/^=== RUN +(\S+)$/)?.[1];
    if (started) inPackage.set(started, "failed");
    const [, word = "", name] = line.match(/--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$/) ?? [];
    if (name) inPackage.set(name, OUTCOMES[word] ?? "failed");
    hasPanicked ||= /^(panic|fatal error): /.test(line);
    const [, verdict, path = "", note = ""] = line.match(/^(ok|FAIL) *\t(\S+)(.*)/) ?? [];
    if (!verdict) continue;
    // Tests that the package's passing run left unreported were printed by one of its tests.
    for (const [name, outcome] of inPackage) {
      if (verdict === "FAIL" || outcome !== "failed") tests.push({ name: joinName(path, name), outcome });
    }
    if (verdict === "FAIL" && ![...inPackage.values()].includes("failed")) broken.push(path);
    // Without -v, a package that passes says nothing of its tests, so it stands for them.
    if (verdict === "ok" && inPackage.size === 0 && !note.includes("no tests to run")) unnamedPasses++;
    stoppedEarly ||= verdict === "FAIL" && hasPanicked;
    [inPackage, hasPanicked] = [new Map(), false];
  }
  return { tests, broken, stoppedEarly, tally: { passed: unnamedPasses, failed: 0, skipped: 0 } };
}

/** Turns the events of `go test -json` back into what `-v` prints, one package after another. */
export function withoutGoJson(output: string): string {
  if (!/^\{.*"Action":"/m.test(output)) return output;
  const packages = new Map<unknown, string[]>();
  for (const line of output.split("\n")) {
    const event = asObject(line.startsWith("{") ? tryParseJson(line) : undefined);
    const texts = packages.get(event.Package) ?? [];
    packages.set(event.Package, texts);
    if (!event.Action) texts.push(`${line}\n`);
    else if (typeof event.Output === "string") texts.push(event.Output);
  }
  return [...packages.values()].flat().join("");
}
