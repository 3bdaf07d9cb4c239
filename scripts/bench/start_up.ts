import { commandLine, type Flavour } from "../lib/executables.ts";
import { McpClient } from "../../tests/support/mcp_client.ts";
import type { Scratch } from "../../tests/support/scratch.ts";
import { interleave, Report, residentMiB, type Sampler } from "./measure.ts";
import { MEMORY_SERVER, memoryServer } from "./memory_server.ts";

export interface StartUp {
  ms: number;
  mib: number;
  listingBytes: number;
}

const ROUNDS = 21;
const TARGETS: Partial<Record<Flavour, number>> = { bundle: 0.35, binary: 0.5 };

/** Measures from spawn to the `tools/list` answer, and the resident memory at that point. */
export function startUpSampler(spawn: () => McpClient): Sampler<StartUp> {
  return async () => {
    const start = performance.now();
    const client = spawn();
    await client.initialize();
    const { result } = await client.request("tools/list");
    const ms = performance.now() - start;
    const mib = await residentMiB(client.process.pid);
    await client.kill();
    return { ms, mib, listingBytes: new TextEncoder().encode(JSON.stringify(result)).length };
  };
}

/** Prints the start-up and memory of one server, in the given project, beside the reference memory server's. */
export async function compareStartUp(name: string, scratch: Scratch, flavours: Flavour[], note = ""): Promise<void> {
  const place = { cwd: scratch.root, env: scratch.env };
  const ours = flavours.map((flavour) => () => new McpClient(commandLine(name, flavour), place));
  const [peer = [], ...runs] = await interleave([await memoryServer(scratch), ...ours].map(startUpSampler), ROUNDS);
  const report = new Report(`${name}: start-up${note && ` ${note}`}, beside ${MEMORY_SERVER}`);
  flavours.forEach((flavour, at) => {
    const run = runs[at] ?? [];
    report.ratio(
      `spawn to tools/list, ${flavour}`,
      run.map((s) => s.ms),
      peer.map((s) => s.ms),
      "ms",
      TARGETS[flavour],
    );
    report.ratio(`resident memory, ${flavour}`, run.map((s) => s.mib), peer.map((s) => s.mib), "MiB", 1);
  });
  report.ratio("tools/list size", (runs[0] ?? []).map((s) => s.listingBytes), peer.map((s) => s.listingBytes), "bytes");
  report.print();
}
