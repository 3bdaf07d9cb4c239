import { clip, messageOf } from "../../../src/shared/values.ts";
import { Random } from "../random.ts";
import { count, newTally, type Tally } from "../tally.ts";
import { type Grammar, mutate, pump } from "./mutate.ts";

/** One parser, and what must hold of it for every input. */
export interface Target extends Grammar {
  name: string;
  /** How many a full campaign tries. */
  inputs: number;
  make?(random: Random, grammar: Grammar): string;
  /** Throws if something does not hold. Resolves to whether the parser accepted the input. */
  check(input: string, random: Random): boolean | Promise<boolean>;
}

const PUMP_ONE_IN = 1000;
/** A check has stalled if, twice running, it takes this long and also this many times as long as the yardstick. */
const STALL = { ms: 1500, yardsticks: 20 };
const MAX_FINDINGS = 3;

/** Each input follows from the seed and its number alone. */
export async function fuzzTarget(target: Target, seed: number, amount: number): Promise<Tally> {
  const tally = newTally();
  for (let number = 0; number < amount && tally.findings.length < MAX_FINDINGS; number++) {
    const random = new Random(seed, target.name, number);
    const made = (target.make ?? mutate)(random, target);
    const input = random.oneIn(PUMP_ONE_IN) ? pump(random, target, made) : made;
    count(tally, "fuzz inputs");
    count(tally, target.name);
    try {
      if (await checkInTime(() => target.check(input, new Random(seed, number)))) count(tally, "accepted");
    } catch (error) {
      tally.findings.push(`${target.name} input ${number}: ${clip(messageOf(error), 400)} For ${shown(input)}`);
    }
  }
  return tally;
}

async function checkInTime(check: () => boolean | Promise<boolean>): Promise<boolean> {
  for (let tries = 0; tries < 2; tries++) {
    const start = performance.now();
    const accepted = await check();
    const took = performance.now() - start;
    if (took < STALL.ms || took < STALL.yardsticks * yardstickMs()) return accepted;
  }
  throw new Error("The parser stalls.");
}

/** Times a fixed piece of work, about a tenth of a second's worth, so that a busy machine is not taken for a stall. */
function yardstickMs(): number {
  const start = performance.now();
  for (let round = 0; round < 10; round++) JSON.parse(JSON.stringify("a b\n".repeat(100_000).split("\n")));
  return performance.now() - start;
}

function shown(input: string): string {
  return clip(JSON.stringify(input.replace(/([^]{1,40}?)\1{200,}/, "«$1»…")), 2000);
}
