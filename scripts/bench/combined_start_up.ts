import { SERVERS } from "../../src/throughline/servers.ts";
import { build } from "../lib/build.ts";
import { commandLine, selectExecutables } from "../lib/executables.ts";
import { McpClient } from "../../tests/support/mcp_client.ts";
import { withScratch } from "../../tests/support/scratch.ts";
import { type BenchOptions, interleave, Report } from "./measure.ts";
import { startUpSampler } from "./start_up.ts";

const ROUNDS = 41;
const TARGET = 1.15;

/** Prints the start-up of `throughline NAME` beside that of each server's own binary. */
export async function compareCombinedStartUp({ flavours }: BenchOptions): Promise<void> {
  if (!flavours.includes("binary")) return;
  // A run for throughline alone has built none of the baselines.
  await build(selectExecutables(SERVERS.map(({ name }) => name)));
  const report = new Report("throughline NAME: spawn to tools/list, beside the server's own binary");
  await withScratch("binary", async ({ root, env }) => {
    for (const { name } of SERVERS) {
      const samplers = (["combined", "binary"] as const)
        .map((flavour) => startUpSampler(() => new McpClient(commandLine(name, flavour), { cwd: root, env })));
      const [combined = [], single = []] = await interleave(samplers, ROUNDS);
      report.ratio(name, combined.map(({ ms }) => ms), single.map(({ ms }) => ms), "ms", TARGET);
    }
  });
  report.print();
}
