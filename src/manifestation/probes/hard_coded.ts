// Looks for source that answers the tests' own cases from a table or a chain of conditions.
import { definitions, type FileChange, type Literal, literals, nameAt } from "../syntax/mod.ts";
import { hunksBetween, lineAt, linesOf } from "./lines.ts";
import type { HardCoded } from "./report.ts";

type NewLiteral = Literal & { line: number };

/** These appear in honest code too often to mean anything. */
const COMMON = /^(-?[01](\.0)?|".?")$/;

/** How many lines from a call its expected value may stand. */
const NEARBY_LINES = 2;

/** @param tests Changed files that are all test. A source file's inline tests are found here. */
export async function findHardCoded(
  sources: readonly FileChange[],
  tests: readonly FileChange[],
): Promise<HardCoded[]> {
  const inTests = await Promise.all(tests.map(newLiterals));
  const inSources = await Promise.all(sources.map(newLiterals));
  const testFiles = [...inTests, ...inSources.map((all) => all.filter(({ inInlineTest }) => inInlineTest))];
  const found: HardCoded[] = [];
  for (const [index, { path: file, after = "" }] of sources.entries()) {
    const all = await definitions(file, after);
    const own = inSources[index]?.filter(({ inInlineTest }) => !inInlineTest) ?? [];
    const names = new Set(all.map(({ name }) => name.split(".").at(-1)));
    const cases = testFiles.flatMap((testFile) => casesIn(testFile, names));
    for (const [name, held] of Map.groupBy(own, ({ at }) => nameAt(all, at))) {
      const matches = cases.filter((values) => values.every((value) => held.some((own) => own.value === value)));
      const values = [...new Set(matches.flat())];
      const first = held.find(({ value }) => values.includes(value));
      if (first) found.push({ file, line: first.line, name, values });
    }
  }
  return found;
}

async function newLiterals({ path, before = "", after = "" }: FileChange): Promise<NewLiteral[]> {
  const added = hunksBetween(linesOf(before), linesOf(after)).flatMap((hunk) => hunk.added);
  return (await literals(path, after)).flatMap((literal) => {
    const line = lineAt(added, literal.at);
    return line ? [{ ...literal, line: line.number }] : [];
  });
}

/** Each case is a row of a table, or the arguments of a call to one of these functions with a value just before or after it. */
function casesIn(testFile: readonly NewLiteral[], functions: ReadonlySet<string | undefined>): string[][] {
  const cases: NewLiteral[][] = [];
  for (const [list, inputs] of Map.groupBy(testFile, ({ list }) => list)) {
    const [first, last] = [inputs[0], inputs.at(-1)];
    if (!list || !first || !last) continue;
    if (list.callee && functions.has(list.callee)) {
      const outside = testFile.filter((other) => other.list?.callee !== list.callee);
      const before = outside.findLast(({ at, line }) => at < first.at && line >= first.line - NEARBY_LINES);
      const after = outside.find(({ at, line }) => at > last.at && line <= last.line + NEARBY_LINES);
      for (const expected of [before, after]) if (expected) cases.push([...inputs, expected]);
    } else if (list.depth > 1) cases.push(inputs);
  }
  return cases.map((found) => [...new Set(found.map(({ value }) => value))])
    .filter((values) => values.filter((value) => !COMMON.test(value)).length > 1);
}
