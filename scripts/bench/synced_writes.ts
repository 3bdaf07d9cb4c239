// A server's durable write beside the reference memory server's, in stores of several sizes.
import { join } from "node:path";
import { listFolder } from "../../src/shared/storage/files.ts";
import { sleep } from "../../src/shared/time.ts";
import type { McpClient } from "../../tests/support/mcp_client.ts";
import { type Scratch, withScratch } from "../../tests/support/scratch.ts";
import type { Flavour } from "../lib/executables.ts";
import { interleave, Report, timed } from "./measure.ts";
import { MEMORY_SERVER, memoryServer } from "./memory_server.ts";
import { callTool } from "./start_up.ts";

export interface Writer {
  name: string;
  /** Gives the project's store that many entries, and returns their texts for the reference's. */
  fill(scratch: Scratch, entries: number): string[];
  write(server: McpClient, text: string): Promise<unknown>;
}

const ROUNDS = 101;
const SETTLE_MS = 5;
const SIZES: ReadonlyArray<[entries: number, budget?: number]> = [[10, 2], [1000], [10_000, 0.5]];

export async function compareWrites(writer: Writer, flavours: readonly Flavour[]): Promise<void> {
  const report = new Report(
    `${writer.name}: one write, fsync included, beside ${MEMORY_SERVER} (which does not fsync)`,
  );
  for (const flavour of flavours) {
    for (const [entries, budget] of SIZES) {
      const [ours = [], peer = []] = await withScratch(flavour, (scratch) => timeWrites(writer, scratch, entries));
      report.ratio(`${entries} entries, ${flavour}`, ours, peer, "ms", budget);
    }
  }
  report.print();
}

/** Each timed write adds one entry to both stores, which start with the same texts. */
async function timeWrites({ name, fill, write }: Writer, scratch: Scratch, entries: number): Promise<number[][]> {
  const peer = (await memoryServer(scratch, fill(scratch, entries)))();
  const ours = await scratch.connect(name);
  await peer.initialize();
  let added = 0;
  const samples = await interleave([
    () => timedOnSettledDisk(scratch, () => write(ours, `One more ${added++}`)),
    () =>
      timedOnSettledDisk(scratch, async () => {
        const entity = { name: `new${added++}`, entityType: "note", observations: ["One more"] };
        await callTool(peer, "create_entities", { entities: [entity] });
      }),
  ], ROUNDS);
  await peer.close();
  return samples;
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
