import { basename, join } from "node:path";
import { z } from "zod";
import { readTextFile } from "../../../src/shared/storage/text_file.ts";
import type { McpClient } from "../../../tests/support/mcp_client.ts";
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
  /** The same for the paraphrases alone, and then counting `candidates` too. */
  paraphrasesKept: number;
  paraphrasesOffered: number;
  /** The share of unrelated tasks for which it holds none at all. */
  silent: number;
}

export type AppliesWhen = Record<string, string[]>;

const QUERIES = z.array(
  z.object({ set: z.string(), kind: z.string().optional(), query: z.string(), relevant: z.array(z.string()) }),
);
const RESULTS = z.array(z.object({ id: z.string(), source_path: z.string() }));
const CONTEXT = z.object({ matches: RESULTS, candidates: z.array(z.string()).default([]) });

/** The phrases in a corpus's `applies-when.json`, by file name, if it has one. */
export function appliesWhenIn(corpus: string): AppliesWhen | undefined {
  const text = readTextFile(join(corpus, "applies-when.json"));
  return text === undefined ? undefined : z.record(z.string(), z.array(z.string())).parse(JSON.parse(text));
}

/** Imports each set of a corpus into a store of its own, and asks it that set's queries. */
export async function measureRetrieval(
  corpus: string,
  flavour: Flavour,
  appliesWhen: AppliesWhen = {},
): Promise<RetrievalFigures> {
  const queries = QUERIES.parse(JSON.parse(await Deno.readTextFile(join(corpus, "queries.json"))));
  const answers: { kind?: string; rank: number; kept: boolean; offered: boolean }[] = [];
  const silent: boolean[] = [];
  for (const [set, asked] of Map.groupBy(queries, ({ set }) => set)) {
    await withScratch(flavour, async (scratch) => {
      const imported = await scratch.run("decision-state", ["import-adr", join(corpus, set)]);
      if (imported.code !== 0) throw new Error(imported.stderr);
      const server = await scratch.connect("decision-state");
      const ids = await idsByFileName(server);
      for (const [name, id] of ids) {
        if (appliesWhen[name]) await server.data("revise_decision", { id, applies_when: appliesWhen[name] });
      }
      const contextFor = async (task: string): Promise<z.infer<typeof CONTEXT>> =>
        CONTEXT.parse(await server.data("get_task_context", { task }));
      for (const { kind, query, relevant } of asked) {
        const isRelevant = (idOrHandle: string): boolean =>
          relevant.some((name) => ids.get(name)?.endsWith(idOrHandle));
        const results = RESULTS.parse((await server.data("search_state", { query })).results);
        const { matches, candidates } = await contextFor(query);
        const kept = matches.some(({ id }) => isRelevant(id));
        const offered = kept || candidates.some((line) => isRelevant(line.slice(0, line.indexOf(":"))));
        answers.push({ kind, rank: 1 + results.findIndex(({ id }) => isRelevant(id)) || Infinity, kept, offered });
      }
      for (const task of UNRELATED_TASKS) silent.push((await contextFor(task)).matches.length === 0);
    });
  }
  const mean = (values: (number | boolean)[]): number => values.map(Number).reduce((a, b) => a + b, 0) / values.length;
  const paraphrases = answers.filter(({ kind }) => kind === "paraphrase");
  return {
    queries: answers.length,
    recallAt1: mean(answers.map(({ rank }) => rank === 1)),
    recallAt5: mean(answers.map(({ rank }) => rank <= 5)),
    mrrAt10: mean(answers.map(({ rank }) => 1 / rank)),
    kept: mean(answers.map(({ kept }) => kept)),
    paraphrasesKept: mean(paraphrases.map(({ kept }) => kept)),
    paraphrasesOffered: mean(paraphrases.map(({ offered }) => offered)),
    silent: mean(silent),
  };
}

async function idsByFileName(server: McpClient): Promise<Map<string, string>> {
  const { results } = await server.data("search_state", { types: "decision", limit: 10_000 });
  return new Map(RESULTS.parse(results).map(({ id, source_path }) => [basename(source_path), id]));
}
