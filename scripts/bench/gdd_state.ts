import { join } from "node:path";
import { listFolder } from "../../src/shared/storage/files.ts";
import { sleep } from "../../src/shared/time.ts";
import type { Flavour } from "../lib/executables.ts";
import { type Scratch, withScratch } from "../../tests/support/scratch.ts";
import { type BenchOptions, interleave, Report, timed } from "./measure.ts";
import { MEMORY_SERVER, memoryServer } from "./memory_server.ts";
import { callTool, compareStartUp } from "./start_up.ts";

const ROUNDS = 101;
const SETTLE_MS = 5;
const SIZES: ReadonlyArray<[entries: number, budget?: number]> = [[10, 2], [1000], [10_000, 0.5]];

export default async function benchGddState({ flavours }: BenchOptions): Promise<void> {
  await withScratch(flavours[0], async (scratch) => {
    await scratch.run("gdd-state", ["init"]);
    await compareStartUp("gdd-state", scratch, flavours);
  });
  const report = new Report(`gdd-state: one write, fsync included, beside ${MEMORY_SERVER} (which does not fsync)`);
  for (const flavour of flavours) {
    for (const [entries, budget] of SIZES) {
      const [ours = [], peer = []] = await timeWrites(flavour, entries);
      report.ratio(`${entries} entries, ${flavour}`, ours, peer, "ms", budget);
    }
  }
  report.print();
}

/** Each timed write adds one entry to both stores, which start with the same texts. */
function timeWrites(flavour: Flavour, entries: number): Promise<number[][]> {
  return withScratch(flavour, async (scratch) => {
    const texts = Array.from({ length: entries }, (_, n) => `Screen ${n} keeps its primary action within thumb reach`);
    const decisions = texts.map((text, n) => `D-${n + 1}: ${text} (locked)\n`).join("");
    scratch.write(".design/STATE.md", `---\n---\n<position>\n</position>\n<decisions>\n${decisions}</decisions>\n`);
    const ours = await scratch.connect("gdd-state");
    const peer = (await memoryServer(scratch, texts))();
    await peer.initialize();
    let added = 0;
    const samples = await interleave([
      () => timedOnSettledDisk(scratch, () => ours.data("add_decision", { text: `One more ${added++}` })),
      () =>
        timedOnSettledDisk(scratch, async () => {
          const entity = { name: `new${added++}`, entityType: "note", observations: ["One more"] };
          await callTool(peer, "create_entities", { entities: [entity] });
        }),
    ], ROUNDS);
    await peer.close();
    return samples;
  });
}

/** Each side leaves work behind after its reply, above all the peer's unsynced file. The other must not pay for it. */
async function timedOnSettledDisk(scratch: Scratch, write: () => Promise<unknown>): Promise<number> {
  await sleep(SETTLE_MS);
  for (const { name } of listFolder(scratch.outer).filter(({ isFile }) => isFile)) {
    const file = Deno.openSync(join(scratch.outer, name), { write: true });
    file.syncSync();
    file.close();
  }
  return await timed(write);
}
