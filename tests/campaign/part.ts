import type { Tally } from "./tally.ts";

export interface Campaign {
  seed: number;
  /** Runs a slice of each part, small enough for CI. */
  quick: boolean;
  /** Picks the cases whose name holds this text. */
  filter: string;
}

export interface Part {
  /** The executables that it drives. */
  needs: readonly string[];
  run(campaign: Campaign): Promise<Tally>;
}

/** Far beyond what any call takes on a busy machine. It only turns a hang into a finding. */
export const HANG_MS = 120_000;

/** The same for a job of many calls. */
export const JOB_HANG_MS: number = 15 * HANG_MS;
