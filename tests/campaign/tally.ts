/** What one piece of work did and found. It is plain data, so the harness can print it for the campaign to read. */
export interface Tally {
  counts: Record<string, number>;
  findings: string[];
}

const FINDINGS_SHOWN = 12;

export function newTally(): Tally {
  return { counts: {}, findings: [] };
}

export function count(tally: Tally, what: string, amount: number = 1): void {
  tally.counts[what] = (tally.counts[what] ?? 0) + amount;
}

export function sumOf(tallies: readonly Tally[]): Tally {
  const sum = { ...newTally(), findings: tallies.flatMap(({ findings }) => findings) };
  for (const { counts } of tallies) for (const [what, amount] of Object.entries(counts)) count(sum, what, amount);
  return sum;
}

/** Runs the jobs, at most `width` at a time, and adds up what they report. Findings are shown as they come. */
export async function tallyJobs(jobs: readonly (() => Promise<Tally>)[], width: number): Promise<Tally> {
  const tallies: Tally[] = [];
  const waiting = jobs.entries();
  await Promise.all(Array.from({ length: width }, async () => {
    for (const [at, job] of waiting) {
      const tally = tallies[at] = await job();
      const { findings } = tally;
      for (const finding of findings.slice(0, FINDINGS_SHOWN)) console.log(`  ${finding}`);
      if (findings.length > FINDINGS_SHOWN) console.log(`  and ${findings.length - FINDINGS_SHOWN} more`);
    }
  }));
  return sumOf(tallies);
}
