// The time that `prove` spends outside test commands, in a large repository.
import type { Flavour } from "../lib/executables.ts";
import { type Scratch, withScratch } from "../../tests/support/scratch.ts";
import { interleave, Report, timed } from "./measure.ts";

const FILES = 5000;
const ROUNDS = 7;

/** It takes a few milliseconds, which are counted as ours. */
const TEST_COMMAND = "sh tests/check.sh";

export function benchProve(flavour: Flavour): Promise<void> {
  return withScratch(flavour, async (scratch) => {
    await makeChange(scratch);
    let round = 0;
    const [worktree = [], first = [], later = []] = await interleave([
      async () => {
        const time = await timed(() => scratch.git("worktree", "add", "--quiet", "--detach", "../baseline"));
        await scratch.git("worktree", "remove", "../baseline");
        return time;
      },
      async () => {
        const time = await timeProve(scratch, "../first", ++round);
        await Deno.remove(scratch.path("../first"), { recursive: true });
        return time;
      },
      () => timeProve(scratch, "../later", ++round),
    ], ROUNDS);
    const report = new Report(`prove: a fix and a new function among ${FILES} files, beside one git worktree add`);
    report.ratio(`the first call, ${flavour}`, first, worktree, "ms", 10);
    report.ratio(`a later call, ${flavour}`, later, worktree, "ms", 10);
    report.print();
  });
}

async function makeChange(scratch: Scratch): Promise<void> {
  for (let at = 0; at < FILES; at++) scratch.write(`src/part${at % 100}/file${at}.js`, `// Line ${at}\n`.repeat(200));
  scratch.write("src/limit.js", "export const LIMIT = 1;\n");
  scratch.write("tests/check.sh", "true\n");
  await scratch.git("init", "--quiet");
  await scratch.git("add", "--all");
  await scratch.git("commit", "--quiet", "--message", "Start");
  scratch.write("tests/check.sh", "grep -q 'LIMIT = 2' src/limit.js\n");
}

/** The source differs in each round, so that no call finds its tree already in the workspace. */
function timeProve(scratch: Scratch, home: string, round: number): Promise<number> {
  scratch.write("src/limit.js", `export const LIMIT = 2;\n\nexport const next = () => ${round};\n`);
  const env = { MANIFESTATION_HOME: scratch.path(home) };
  return timed(async () => {
    const { code, stdout, stderr } = await scratch.run("manifestation", ["prove", "--test", TEST_COMMAND], { env });
    if (code !== 0) throw new Error(`The change was not proven:\n${stderr}${stdout}`);
  });
}
