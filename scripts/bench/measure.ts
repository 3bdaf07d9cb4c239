import { columns } from "../../src/shared/cli/output.ts";
import type { Flavour } from "../lib/executables.ts";
import { runOrThrow } from "../lib/project.ts";

export interface BenchOptions {
  flavours: [Flavour, ...Flavour[]];
  /** A folder of decision records with a `queries.json`, for the retrieval figures. */
  corpus?: string;
}

/** One executable's benchmarks. */
export type BenchPart = (options: BenchOptions) => Promise<void>;

/** Gives one measurement each time it is called. */
export type Sampler<Sample = number> = () => Promise<Sample>;

const WARM_UPS = 2;

/** Samples each contender once a round, in rotating order, so that a busy moment weighs on all of them alike. */
export async function interleave<Sample>(samplers: Sampler<Sample>[], rounds: number): Promise<Sample[][]> {
  const contenders = samplers.map((sample) => ({ sample, taken: [] as Sample[] }));
  for (let round = 0; round < WARM_UPS + rounds; round++) {
    const first = round % contenders.length;
    for (const { sample, taken } of [...contenders.slice(first), ...contenders.slice(0, first)]) {
      taken.push(await sample());
    }
  }
  return contenders.map(({ taken }) => taken.slice(WARM_UPS));
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

function quantile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.round((values.length - 1) * share)] ?? NaN;
}

export function median(values: readonly number[]): number {
  return quantile(values, 0.5);
}

export async function residentMiB(pid: number): Promise<number> {
  return Number(await runOrThrow("ps", ["-o", "rss=", "-p", String(pid)])) / 1024;
}

/** A table of figures beside their budgets. */
export class Report {
  readonly #title: string;
  readonly #rows = [["", "ours", "baseline", "ratio (quartiles)", "budget", ""]];

  constructor(title: string) {
    this.#title = title;
  }

  /** The ratio of two medians, with the quartiles of the round-by-round ratios. */
  ratio(label: string, ours: readonly number[], baseline: readonly number[], unit: string, atMost?: number): void {
    const ratio = median(ours) / median(baseline);
    const ratios = ours.map((value, round) => value / (baseline[round] ?? median(baseline)));
    const spread = `${ratio.toFixed(2)} (${quantile(ratios, 0.25).toFixed(2)}-${quantile(ratios, 0.75).toFixed(2)})`;
    this.#rows.push([
      label,
      amount(median(ours), unit),
      amount(median(baseline), unit),
      spread,
      ...verdict(ratio, { atMost }),
    ]);
  }

  figure(label: string, value: number, unit: string, budget: Budget = {}): void {
    this.#rows.push([label, amount(value, unit), "", "", ...verdict(value, budget)]);
  }

  print(): void {
    console.log(`\n${this.#title}\n${columns(this.#rows)}`);
  }
}

interface Budget {
  atMost?: number;
  atLeast?: number;
}

function verdict(value: number, { atMost, atLeast }: Budget): [budget: string, outcome: string] {
  if (atMost !== undefined) return [`<= ${atMost}`, value <= atMost ? "met" : "MISSED"];
  if (atLeast !== undefined) return [`>= ${atLeast}`, value >= atLeast ? "met" : "MISSED"];
  return ["", ""];
}

function amount(value: number, unit: string): string {
  return `${value >= 100 || Number.isInteger(value) ? Math.round(value) : value.toPrecision(3)} ${unit}`.trim();
}
