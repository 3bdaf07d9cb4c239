import type { Part } from "../part.ts";
import { tallyJobs } from "../tally.ts";
import { decisionState } from "./decision_state.ts";
import { gddState } from "./gdd_state.ts";
import { runRound } from "./round.ts";

const FULL = { calls: 1400, kills: 12, pauses: 12 };
const QUICK = { calls: 300, kills: 3, pauses: 3 };
const ROUNDS = [{ subject: gddState, rounds: 64 }, { subject: decisionState, rounds: 22 }];
/** A round spends much of its time waiting for the disk or for a paused process. */
const ROUNDS_AT_ONCE = 6;

export const model: Part = {
  needs: ROUNDS.map(({ subject }) => subject.name),
  run({ seed, quick, filter }): ReturnType<Part["run"]> {
    const jobs = ROUNDS.flatMap(({ subject, rounds }) =>
      Array.from({ length: quick ? 1 : rounds }, (_, at) => ({ subject, number: at + 1 }))
    ).filter(({ subject, number }) => `${subject.name} round ${number}:`.includes(filter))
      .sort((left, right) => left.number - right.number)
      .map(({ subject, number }) => () => runRound(subject, quick ? QUICK : FULL, seed, number));
    return tallyJobs(jobs, ROUNDS_AT_ONCE);
  },
};
