// Checks whose message is the finding.

export function expect(condition: unknown, problem: string): asserts condition {
  if (!condition) throw new Error(`${problem}.`);
}

export function expectSame(actual: unknown, expected: unknown, problem: string): void {
  const [left = "", right = ""] = [JSON.stringify(actual), JSON.stringify(expected)];
  if (left === right) return;
  const at = Math.max(0, left.split("").findIndex((character, at) => character !== right[at]) - 30);
  throw new Error(`${problem}: ${left.slice(at, at + 100)} and not ${right.slice(at, at + 100)}.`);
}
