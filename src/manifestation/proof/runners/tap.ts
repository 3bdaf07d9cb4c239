// TAP, and node:test in its TAP and spec formats.
import { isScriptName } from "../results.ts";
import { joinName, type Outcome, Outline, type Reading, type Test } from "./reader.ts";

/** node:test does not say which file a test is in, so each test process is made to print this and its path. */
export const FILE_MARKER = "manifestation-test-file: ";

const FILE_LINE = new RegExp(`^(?:[#ℹ] )?${FILE_MARKER}(.*)`);
const TAP_RESULT = /^( *)(not )?ok(?: \d+)?(?: -)?(?: (?! *\t)(.*))?$/;
const SPEC_RESULT = /^( *)([✔✖﹣⚠▶]) (.*) \([\d.]+ms\)( # .*)?$/;

/** Collects nested results. A group is not a test, but one that fails with no failing test in it is broken. */
class Tree {
  readonly tests: Test[] = [];
  readonly broken: string[] = [];
  readonly outline = new Outline();
  file: string | undefined;
  #lastIndent = 0;
  #failedInside = new Set<number>();

  add(indent: number, title: string, outcome: Outcome, isSuite: boolean = false): void {
    const isFile = indent === 0 && isScriptName(title) && (!this.file || title.endsWith(this.file.replace(/.*\//, "")));
    const name = isFile ? this.file ?? title : joinName(this.file, ...this.outline.above(indent), title);
    const isGroup = isSuite || this.#lastIndent > indent;
    const isExplained = [...this.#failedInside].some((depth) => depth > indent);
    this.#failedInside = new Set([...this.#failedInside].filter((depth) => depth <= indent));
    this.#lastIndent = indent;
    if (outcome === "failed") this.#failedInside.add(indent);
    if (outcome === "failed" && (isGroup || isFile)) {
      if (!isExplained) this.broken.push(name);
    } else if (!isGroup) this.tests.push({ name, outcome });
  }
}

export function tap(output: string): Reading | undefined {
  if (!/^(1\.\.\d+|# tests +\d+$)/m.test(output)) return undefined;
  const tree = new Tree();
  const lines = output.split("\n");
  const isTape = /^# pass {2}\d+$/m.test(output) && !output.includes("# Subtest");
  let detailsIndent: string | undefined;
  for (const [at, line] of lines.entries()) {
    // An error's text, in the YAML under a result, may itself look like TAP.
    if (detailsIndent !== undefined && (line.startsWith(detailsIndent) || line === "")) {
      if (line === `${detailsIndent}...`) detailsIndent = undefined;
      continue;
    }
    detailsIndent = line.match(/^( +)---$/)?.[1];
    tree.file = line.match(FILE_LINE)?.[1] ?? (/^TAP version/.test(line) ? undefined : tree.file);
    const subtest = line.match(/^( *)# Subtest: (.*)/);
    if (subtest) tree.outline.open(subtest[1]?.length ?? 0, tapTitle(subtest[2] ?? ""));
    // tape reports each assertion, under a comment that names its test.
    if (isTape && line.startsWith("# ")) tree.outline.open(-1, line.slice(2));
    const [, indent, not, text = ""] = line.match(TAP_RESULT) ?? [];
    if (indent === undefined) continue;
    if (/# time=\S+ \{$/.test(text)) {
      tree.outline.open(indent.length, tapTitle(text));
      continue;
    }
    const outcome = /(?<!\\)# *(skip|todo)/i.test(text) ? "skipped" : not ? "failed" : "passed";
    const isSuite = lines.slice(at + 1, at + 4).includes(`${indent}  type: 'suite'`);
    tree.add(indent.length, tapTitle(text), outcome, isSuite);
  }
  return { tests: tree.tests, broken: tree.broken, stoppedEarly: /^Bail out!/m.test(output) };
}

function tapTitle(text: string): string {
  return text.replace(/(?<!\\)# *(skip|todo|time=).*/i, "").replace(/\\([#\\])/g, "$1").trim();
}

export function nodeSpec(output: string): Reading | undefined {
  if (!/^ℹ tests \d+$/m.test(output)) return undefined;
  const tree = new Tree();
  let isRecap = false;
  for (const line of output.split("\n")) {
    const file = line.match(FILE_LINE)?.[1];
    if (file) [tree.file, isRecap] = [file, false];
    isRecap ||= line === "✖ failing tests:";
    if (isRecap) continue;
    const [, indent, mark, title = "", directive] = line.match(SPEC_RESULT) ?? [];
    const heading = line.match(/^( *)▶ (.*)/);
    if (indent !== undefined) {
      const outcome = directive || mark === "﹣" ? "skipped" : mark === "✖" ? "failed" : "passed";
      tree.add(indent.length, title, outcome, mark === "▶");
    } else if (heading) tree.outline.open(heading[1]?.length ?? 0, heading[2] ?? "");
  }
  return { tests: tree.tests, broken: tree.broken };
}
