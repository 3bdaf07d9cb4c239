// Narrows a test command to the test files that a change touched.
import { posix } from "node:path";
import { shellLine } from "../../shared/process/shell_words.ts";

const SCRIPT_TEST = /[._](test|spec)\.[cm]?[jt]sx?$/;

/** How a command that runs a whole suite ends, the test files that it accepts, and what goes before them. */
const RUNNERS: ReadonlyArray<[ending: RegExp, file: RegExp, separator?: string]> = [
  [/\bpytest( -\w+)*$/, /(^|\/)test_[^/]*\.py$|_test\.py$/],
  [/\bnpm( run)? test$/, SCRIPT_TEST, " --"],
  [/\b((pnpm|yarn|bun)( run)? test|node --test|deno( task)? test( -A)?|vitest( run)?|jest)$/, SCRIPT_TEST],
];

/**
 * Undefined where the command cannot be narrowed. A script may make anything of the added arguments, so the caller must
 * see the result pass before relying on it.
 *
 * @param tests The changed test files, from the folder in which the command runs.
 */
export function narrowCommand(command: string, tests: readonly string[]): string | undefined {
  const paths = tests.filter((path) => !path.startsWith("../")).map((path) => `./${path}`);
  const packages = new Set(paths.filter((path) => path.endsWith("_test.go")).map((path) => posix.dirname(path)));
  if (packages.size > 0 && /\bgo test\b.* \.\/\.\.\.$/.test(command)) {
    return command.slice(0, -"./...".length) + shellLine([...packages]);
  }
  const [, file, separator = ""] = RUNNERS.find(([ending]) => ending.test(command)) ?? [];
  const files = paths.filter((path) => file?.test(path));
  return files.length > 0 ? `${command}${separator} ${shellLine(files)}` : undefined;
}
