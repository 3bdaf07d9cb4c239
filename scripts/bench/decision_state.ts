import type { Flavour } from "../lib/executables.ts";
import type { McpClient } from "../../tests/support/mcp_client.ts";
import { type Scratch, withScratch } from "../../tests/support/scratch.ts";
import { fillStore, MadeUpText } from "./decision_state/made_up_store.ts";
import { appliesWhenIn, measureRetrieval } from "./decision_state/retrieval.ts";
import { type BenchOptions, interleave, Report, residentMiB, type Sampler, timed } from "./measure.ts";
import { MEMORY_SERVER, memoryServer } from "./memory_server.ts";
import { callTool, compareStartUp, startUpSampler } from "./start_up.ts";
import { compareWrites } from "./synced_writes.ts";

const NAME = "decision-state";
const [SMALL, LARGE] = [100, 10_000];

export default async function benchDecisionState({ flavours, corpus }: BenchOptions): Promise<void> {
  if (corpus) await reportRetrieval(corpus, flavours[0]);
  else console.log(`\n${NAME}: for the retrieval figures, give --corpus FOLDER, with a queries.json in it.`);
  await withScratch(flavours[0], async (scratch) => {
    fillStore(scratch, SMALL);
    await compareStartUp(NAME, scratch, flavours, `with ${SMALL} records`);
  });
  await compareWrites({
    name: NAME,
    fill: fillStore,
    write: (server, title) => server.data("record_decision", { title, decision: title }),
  }, flavours);
  for (const flavour of flavours) await withScratch(flavour, reportScale);
}

async function reportRetrieval(corpus: string, flavour: Flavour): Promise<void> {
  const figures = await measureRetrieval(corpus, flavour);
  const report = new Report(`${NAME}: retrieval, ${figures.queries} queries`);
  // A corpus with applies_when phrases is one of symptoms, which words alone are not expected to find.
  const appliesWhen = appliesWhenIn(corpus);
  const target = (atLeast: number): { atLeast: number } | undefined => appliesWhen ? undefined : { atLeast };
  report.figure("search_state, MRR@10", figures.mrrAt10, "", target(0.87));
  report.figure("search_state, recall@5", figures.recallAt5, "", target(0.95));
  report.figure("search_state, recall@1", figures.recallAt1, "");
  report.figure("get_task_context keeps a relevant record", figures.kept, "", target(0.9));
  report.figure("the same, for paraphrases", figures.paraphrasesKept, "");
  report.figure("the same, counting candidates", figures.paraphrasesOffered, "", { atLeast: 0.95 });
  report.figure("get_task_context has no match for an unrelated task", figures.silent, "", { atLeast: 0.9 });
  if (appliesWhen) {
    const { paraphrasesKept, silent } = await measureRetrieval(corpus, flavour, appliesWhen);
    report.figure("with applies_when, a paraphrase keeps a relevant record", paraphrasesKept, "", { atLeast: 0.85 });
    report.figure("with applies_when, an unrelated task has no match", silent, "", { atLeast: 0.9 });
  }
  report.print();
}

async function reportScale(scratch: Scratch): Promise<void> {
  const text = new MadeUpText();
  const startPeer = await memoryServer(scratch, fillStore(scratch, LARGE, text));
  const report = new Report(`${NAME}: ${LARGE} records, ${scratch.flavour}, beside ${MEMORY_SERVER}`);
  // Whole sentences are our dearest queries and the peer's cheapest, since it finds no such substring and sends nothing.
  const search = (server: McpClient): Promise<number> =>
    timed(() => server.data("search_state", { query: text.words(8) }));
  const firstSearch = async (): Promise<[McpClient, number]> => {
    const start = performance.now();
    const server = await scratch.connect(NAME);
    await search(server);
    return [server, performance.now() - start];
  };

  const [ours, uncached] = await firstSearch();
  const peer = startPeer();
  await peer.initialize();
  const peerSearch: Sampler = () => timed(() => callTool(peer, "search_nodes", { query: text.words(8) }));
  const [warm = [], peerWarm = []] = await interleave([() => search(ours), peerSearch], 101);
  report.ratio("warm search, to search_nodes", warm, peerWarm, "ms", 0.15);
  await peer.close();

  const cachedStart: Sampler = async () => {
    const [server, ms] = await firstSearch();
    await server.close();
    return ms;
  };
  const [cached = [], peerStart = []] = await interleave([
    cachedStart,
    async () => (await startUpSampler(startPeer)()).ms,
  ], 7);
  report.ratio("spawn to first search with a cache, to the peer's start-up", cached, peerStart, "ms");
  report.figure("spawn to first search with no cache", uncached, "ms");

  report.figure("resident memory after indexing and searching", await residentMiB(ours.process.pid), "MiB");
  await ours.close();
  report.print();
}
