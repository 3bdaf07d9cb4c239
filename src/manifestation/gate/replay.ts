// The replay in a throwaway worktree: RED at one commit and, as the control, a pass at the other.
import type { Worktrees } from "../checkout/worktree.ts";
import type { RedKind } from "../model/state.ts";
import { failedTests, failure, judgeGreen } from "./green.ts";
import { judgeRed } from "./red.ts";
import { type Ran, readSource } from "./shell.ts";

export interface Replay {
  /** Without it, only the control runs. */
  red?: string;
  green: string;
  command: string;
  setup?: string | null;
  testPaths: readonly string[];
  sourcePaths: readonly string[];
}

export type Replayed =
  & { red?: Ran; green?: Ran; kind?: RedKind }
  & ({ problem: string; evidence: Ran } | { problem?: undefined });

export type RunIn = (command: string, cwd: string, purpose: string) => Promise<Ran>;

export function replayInWorktree(worktrees: Worktrees, replay: Replay, run: RunIn): Promise<Replayed> {
  const { command, setup, testPaths, sourcePaths } = replay;
  return worktrees.use(replay.red ?? replay.green, async (worktree): Promise<Replayed> => {
    async function failedSetup(side: string): Promise<Replayed | undefined> {
      const ran = setup ? await run(setup, worktree.path, `setup-${side}`) : undefined;
      if (!ran || (ran.code === 0 && !ran.timedOut)) return undefined;
      return { problem: `the setup command did not succeed at the ${side} commit: ${failure(ran)}`, evidence: ran };
    }

    let red: Ran | undefined;
    let kind: RedKind | undefined;
    if (replay.red) {
      const unready = await failedSetup("red");
      if (unready) return unready;
      red = await run(command, worktree.path, "replay-red");
      const verdict = judgeRed(red, testPaths);
      if ("problem" in verdict) return { red, problem: `the red commit is not RED: ${verdict.problem}`, evidence: red };
      kind = verdict.kind;
      await worktree.moveTo(replay.green);
    }
    const unready = await failedSetup("green");
    if (unready) return { red, kind, ...unready };
    const green = await run(command, worktree.path, "replay-green");
    const earlier = red && { counts: red.results?.counts ?? null, kind, failed_names: failedTests(red) };
    const read = (path: string): string | undefined => readSource(worktree.path, path);
    const problem = judgeGreen(green, earlier, { read, tests: testPaths, changed: sourcePaths });
    if (!problem) return { red, kind, green };
    return { red, kind, green, problem: `the command does not pass at the green commit: ${problem}`, evidence: green };
  });
}
