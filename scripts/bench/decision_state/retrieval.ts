import { join } from "node:path";
import { z } from "zod";
import type { Flavour } from "../../lib/executables.ts";
import { withScratch } from "../../../tests/support/scratch.ts";
import { UNRELATED_TASKS } from "./unrelated_tasks.ts";

export interface RetrievalFigures {
  queries: number;
  recallAt1: number;
  recallAt5: number;
  mrrAt10: number;
  /** The share of queries for which `get_task_context` holds a relevant record. */
  kept: number;
  /** The share of unrelated tasks for which it holds none at all. */
  silent: number;
}

const QUERIES = z.array(z.object({ set: z.string(), query: z.string(), relevant: z.array(z.string()) }));
const RESULTS = z.array(z.object({ source_path: z.string() }));

/** Imports each set of a corpus into a store of its own, and asks it that set's queries. */
export async function measureRetrieval(corpus: string, flavour: Flavour): Promise<RetrievalFigures> {
  const queries = QUERIES.parse(JSON.parse(await Deno.readTextFile(join(corpus, "queries.json"))));
  const ranks: number[] = [];
  const kept: boolean[] = [];
  const silent: boolean[] = [];
  for (const [set, asked] of Map.groupBy(queries, ({ set }) => set)) {
    await withScratch(flavour, async (scratch) => {
      const imported = await scratch.run("decision-state", ["import-adr", join(corpus, set)]);
      if (imported.code !== 0) throw new Error(imported.stderr);
      const server = await scratch.connect("decision-state");
      const matchesFor = async (task: string): Promise<unknown> =>
        (await server.data("get_task_context", { task })).matches;
      for (const { query, relevant } of asked) {
        const rankIn = (results: unknown): number =>
          1 +
          RESULTS.parse(results).findIndex(({ source_path }) =>
            relevant.some((name) => source_path.endsWith(`/${name}`))
          );
        ranks.push(rankIn((await server.data("search_state", { query })).results) || Infinity);
        kept.push(rankIn(await matchesFor(query)) > 0);
      }
      for (const task of UNRELATED_TASKS) silent.push(RESULTS.parse(await matchesFor(task)).length === 0);
    });
  }
  const mean = (values: (number | boolean)[]): number => values.map(Number).reduce((a, b) => a + b, 0) / values.length;
  return {
    queries: ranks.length,
    recallAt1: mean(ranks.map((rank) => rank === 1)),
    recallAt5: mean(ranks.map((rank) => rank <= 5)),
    mrrAt10: mean(ranks.map((rank) => 1 / rank)),
    kept: mean(kept),
    silent: mean(silent),
  };
}
