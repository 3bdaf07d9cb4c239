import { withHarness } from "../harness_process.ts";
import type { Part } from "../part.ts";
import { tallyJobs } from "../tally.ts";
import { SCENARIOS } from "./scenarios/mod.ts";

export const faults: Part = {
  needs: [],
  run: ({ seed, quick, filter }) =>
    withHarness((ask) => {
      const chosen = SCENARIOS.filter(({ name, slow }) => name.includes(filter) && !(quick && slow));
      // The longest are listed last, and should start first.
      const jobs = chosen.toReversed().map(({ name }) => () => ask(name, ["faults", name, String(seed)]));
      return tallyJobs(jobs, navigator.hardwareConcurrency);
    }),
};
