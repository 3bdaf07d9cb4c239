// What the steps of a shell command do, by their words.

const RUNS_TESTS = new RegExp([
  "(^|[ /_])(jest|vitest|mocha|ava|tape?|jasmine|karma|uvu|pytest|unittest|tox|nox|rspec|phpunit|ctest|nextest)( |$)",
  "(^|[ /])(go|cargo|deno|bun|dotnet|mvnw?|gradlew?|playwright|npm|pnpm|yarn|make|turbo|nx|lerna|gulp|grunt)" +
  "( -\\S+( [^ -]\\S*)?)*( run)? test( |$)",
  "(^| )(node|tsx)( \\S+)* --test( |$)",
  "(^| )(node|tsx|python[\\d.]*)( -\\S+)* (\\S*[/._-])?tests?([/._-]\\S*)?( |$)",
].join("|"));

const CALL =
  /(?:^| )(?:(make)|npm(?= run| test)|bun(?= run)|pnpm|yarn|deno task|node --run)(?: run| run-script| -s| --silent)* (\w.*)/;
const CALL_OF_MANY = /(?:^| )(?:run-[sp]|npm-run-all) (.*)/;
/** With these, the script that is called belongs to another folder. */
const CALLS_ELSEWHERE = /(^|[\s(])(cd|-[Crw]|--(workspaces?|prefix|filter|dir|cwd|directory))\b/;

/** Splits a line after each `&&` outside quotes. A condition or a loop stays whole, since its parts need not run. */
export function stepsOf(line: string): string[] {
  if (/(^|[\s(;])(if|for|while|case)\s|\|\|/.test(line)) return [line];
  return line.match(/(?:'[^']*'|"(?:\\.|[^"\\])*"|(?!&&)[^])+(?:&&)?|&&/g) ?? [];
}

/** A step without the `&&` that ends it. */
export function commandOf(step: string): string {
  return step.replace(/&&$/, "").trim();
}

export function runsTests(step: string): boolean {
  const words = wordsOf(step).toLowerCase();
  return !/^(echo|printf) /.test(words) && RUNS_TESTS.test(words);
}

/** The names, or globs, of the scripts in its own folder that a step of `line` calls. */
export function scriptsCalled(step: string, line: string): string[] {
  if (CALLS_ELSEWHERE.test(line)) return [];
  const words = wordsOf(step).replace(/\bMAKE\b/, "make");
  const many = words.match(CALL_OF_MANY)?.[1];
  if (many) return many.split(" ").map((name) => `run ${name}`);
  const [, make, names] = words.match(CALL) ?? [];
  if (!names) return [];
  return make ? names.split(" ").map((name) => `make ${name}`) : [`run ${names.split(" ")[0]}`];
}

/** The shell script that a step runs, as it is written there. */
export function shellScriptCalled(step: string): string | undefined {
  return wordsOf(step).match(/^(?:\w+=\S* )*(?:(?:ba)?sh (?:-\w+ )*(\S+)|(\S*\/\S+))/)?.slice(1).find(Boolean);
}

/** Without quotes, brackets and the signs of variables, so that `$(GO) test` reads as `GO test`. */
function wordsOf(step: string): string {
  return commandOf(step).replace(/[\s\\"'$(){};]+/g, " ").trim();
}
