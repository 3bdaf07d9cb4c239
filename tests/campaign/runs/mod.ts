import type { Part } from "../part.ts";
import { tallyJobs } from "../tally.ts";
import { killedRun } from "./killed_run.ts";

const FULL = { runs: 6, stepsBetweenKills: 16 };
const QUICK = { runs: 1, stepsBetweenKills: 24 };

export const runs: Part = {
  needs: ["manifestation"],
  run({ seed, quick, filter }): ReturnType<Part["run"]> {
    const { runs, stepsBetweenKills } = quick ? QUICK : FULL;
    const numbers = Array.from({ length: runs }, (_, at) => at + 1).filter((number) =>
      `run ${number}:`.includes(filter)
    );
    return tallyJobs(numbers.map((number) => () => killedRun(seed, number, stepsBetweenKills)), 3);
  },
};
