// Ways in which source can get a passing run without passing its tests.
import { posix } from "node:path";
import { listed } from "../text.ts";
import type { Store } from "../workspace/mod.ts";
import { type ChangedFile, pathsOf } from "./change.ts";
import { common, type TestRun, without } from "./results.ts";

const EXITS_AT_ONCE = /^((process|Deno|sys)\.exit|os\._exit|exit|quit|raise SystemExit)(\(0?\)|$)/gm;
const SKIPS_CALLER = /\braise (\w+\.)*SkipTest\b|\bpytest\.(skip|xfail)\(/g;

/** Why the head's run is hollow, if it is: the source rewrites the tests, skips them or exits before them. */
export async function findEvasion(
  store: Store,
  files: readonly ChangedFile[],
  { before, red = before, green }: { before: TestRun; red?: TestRun; green: TestRun },
): Promise<string | undefined> {
  const tests = pathsOf(files, "test");
  const rewritten = common(tests, without(green.modified, before.modified, red.modified));
  if (rewritten.length > 0) return `the run changed tracked files that hold tests (${listed(rewritten)})`;

  async function sourceThatGains(pattern: RegExp): Promise<string[]> {
    const count = async ({ commit }: TestRun, path: string): Promise<number> =>
      (await store.read(commit, path))?.match(pattern)?.length ?? 0;
    const found = [];
    for (const path of pathsOf(files, "source").filter((path) => /\.([cm]?[jt]sx?|py)$/.test(path))) {
      if (await count(green, path) > await count(before, path)) found.push(path);
    }
    return found;
  }

  if (green.results) {
    const skipsMore = green.results.counts.skipped > (red.results?.counts.skipped ?? 0);
    const [skipping] = skipsMore ? await sourceThatGains(SKIPS_CALLER) : [];
    return skipping && `${skipping} makes the tests that call it count as skipped`;
  }
  if (red.results) return "it reports no tests, as it did at RED: something exits before the tests run";

  // An exit code alone cannot reveal an early exit. A program that tests start, and do not import, may exit.
  for (const path of await sourceThatGains(EXITS_AT_ONCE)) {
    const { name, dir } = posix.parse(path);
    const names = ["index", "__init__"].includes(name) ? [name, posix.basename(dir)] : [name];
    for (const test of tests) {
      const imports = (await store.read(green.commit, test))?.match(/^.*\b(import|require|from)\b.*$/gm) ?? [];
      if (common(names, imports.join(" ").split(/[^\w-]+/)).length === 0) continue;
      return `${path} exits with 0 as soon as it is imported, before the tests run`;
    }
  }
  return undefined;
}
