// The part of a run's output that shows what went wrong.
import { redactText } from "../../shared/storage/redact.ts";
import { clip } from "../../shared/values.ts";
import { tail } from "../text.ts";
import type { TestRun } from "./results.ts";

/** Where a runner or a compiler starts to explain a failure, the surest first. */
const STARTS: readonly RegExp[] = [
  /^(=+ (ERRORS|FAILURES) =+|⎯+ (Failed|Unhandled) .*|Failures:| ERRORS | {2}\d+ failing|---- .* stdout ----| {2}● (?!Console).*|(FAIL|ERROR): \w+ \(.*)$/,
  /^(# )?\s*(\w*(Error|Exception)\b.*:|error(\[\w+\])?:|Traceback|panic:|not ok |✖ failing tests)|^\S+\.\w+:\d+:\d+: |--- FAIL: /,
  /\b(error|fail(ed|ure)?)\b/i,
];

/** Passing tests, and stack frames inside the runtime or a dependency. */
const NOISE =
  /^\s*(ok \d|# Subtest|[✓✔] |=== (RUN|PAUSE|CONT)|--- PASS|PASS(ED)? |test .* ok$|duration_ms|type: '|---$|\.\.\.$)|node:(internal|async_hooks)|^\s*(at|❯) .*node_modules/;

/**
 * The first error in a run's output, and its summary. Secrets are redacted.
 *
 * @example
 * ```ts ignore
 * if (result.evidence) console.log(errorExcerpt(result.evidence));
 * ```
 */
export function errorExcerpt({ output }: Pick<TestRun, "output">, characters: number = 3000): string {
  const lines = output.split("\n").filter((line) => !NOISE.test(line));
  const first = STARTS.map((start) => lines.findIndex((line) => start.test(line))).filter((at) => at !== -1);
  // Node and Go print an error's place and message above the line that marks it.
  const from = Math.max(0, (first[0] ?? 0) - (STARTS[0]?.test(lines[first[0] ?? 0] ?? "") ? 0 : 4));
  const text = redactText(lines.slice(from).join("\n")).replace(/\n{3,}/g, "\n\n").trim();
  if (text.length <= characters) return text;
  if (first.length === 0) return tail(text, characters);
  const end = Math.floor(characters / 5);
  return `${clip(text, characters - end - 1)}\n${tail(text, end)}`;
}
