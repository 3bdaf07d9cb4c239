import { withHarness } from "../harness_process.ts";
import { decisionState } from "../model/decision_state.ts";
import { gddState } from "../model/gdd_state.ts";
import type { Part } from "../part.ts";
import { tallyJobs } from "../tally.ts";
import { fuzzServer } from "./live_servers.ts";
import { TARGETS } from "./targets/mod.ts";

const SERVERS = [gddState, decisionState];
const EXCHANGES = 1000;
const QUICK_SHARE = 1 / 250;

export const fuzz: Part = {
  needs: SERVERS.map(({ name }) => name),
  run: ({ seed, quick, filter }) =>
    withHarness((ask) => {
      const share = (full: number): number => quick ? Math.ceil(full * QUICK_SHARE) : full;
      const parsers = TARGETS.filter(({ name }) => name.includes(filter))
        .map(({ name, inputs }) => () => ask(name, ["fuzz", name, String(seed), String(share(inputs))]));
      const servers = SERVERS.filter(({ name }) => name.includes(filter))
        .map((subject) => () => fuzzServer(subject, seed, share(EXCHANGES)));
      return tallyJobs([...parsers, ...servers], navigator.hardwareConcurrency);
    }),
};
