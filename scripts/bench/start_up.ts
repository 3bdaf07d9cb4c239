import type { JsonObject } from "../../src/shared/values.ts";
import { McpClient } from "../../tests/support/mcp_client.ts";
import type { Scratch } from "../../tests/support/scratch.ts";
import { commandLine, type Flavour } from "../lib/executables.ts";
import { interleave, Report, residentMiB, type Sampler } from "./measure.ts";
import { MEMORY_SERVER, memoryServer } from "./memory_server.ts";

export interface StartUp {
  /** From spawn to the answer to `tools/list`. */
  ms: number;
  /** From spawn to the first tool result. NaN if no tool was called. */
  firstResultMs: number;
  /** Resident memory after the last of those. */
  mib: number;
  listingBytes: number;
}

/** A tool that only reads and needs no argument, for each server. */
export const FIRST_TOOLS: Readonly<Record<string, string>> = {
  "gdd-state": "get",
  "decision-state": "get_state",
  "manifestation": "list_projects",
  "gsd-workflow": "workflow_mount_status",
  [MEMORY_SERVER]: "read_graph",
};

const ROUNDS = 21;
const BUDGETS = { ms: 0.5, firstResultMs: 0.75, mib: 1 };

/** @throws if the tool fails, since an error may come sooner than a result. */
export async function callTool(client: McpClient, name: string, args: JsonObject = {}): Promise<void> {
  const reply = await client.request("tools/call", { name, arguments: args });
  if (!reply.result || reply.result.isError) throw new Error(`${name} failed: ${JSON.stringify(reply)}`);
}

export function startUpSampler(spawn: () => McpClient, firstTool?: string): Sampler<StartUp> {
  return async () => {
    const start = performance.now();
    const client = spawn();
    await client.initialize();
    const { result } = await client.request("tools/list");
    const ms = performance.now() - start;
    if (firstTool) await callTool(client, firstTool);
    const firstResultMs = firstTool ? performance.now() - start : NaN;
    const mib = await residentMiB(client.process.pid);
    await client.kill();
    return { ms, firstResultMs, mib, listingBytes: new TextEncoder().encode(JSON.stringify(result)).length };
  };
}

/**
 * Prints the start-up and memory of one server, in the given project, beside the reference memory server's.
 * Idle memory is read in a run of its own, before any tool is called.
 */
export async function compareStartUp(
  name: string,
  scratch: Scratch,
  flavours: Flavour[],
  note: string = "",
  firstTool: string | undefined = FIRST_TOOLS[name],
): Promise<void> {
  const place = { cwd: scratch.root, env: scratch.env };
  const reference = await memoryServer(scratch);
  const ours = flavours.map((flavour) => () => new McpClient(commandLine(name, flavour), place));
  const idle = await interleave([reference, ...ours].map((spawn) => startUpSampler(spawn)), ROUNDS);
  const used = await interleave([
    startUpSampler(reference, FIRST_TOOLS[MEMORY_SERVER]),
    ...ours.map((spawn) => startUpSampler(spawn, firstTool)),
  ], ROUNDS);

  const report = new Report(`${name}: start-up${note && ` ${note}`}, beside ${MEMORY_SERVER}`);
  const pair = (runs: StartUp[][], at: number, key: keyof StartUp): [ours: number[], reference: number[]] => {
    const figures = (run: StartUp[] = []): number[] => run.map((sample) => sample[key]);
    return [figures(runs[at + 1]), figures(runs[0])];
  };
  flavours.forEach((flavour, at) => {
    report.ratio(`spawn to tools/list, ${flavour}`, ...pair(idle, at, "ms"), "ms", BUDGETS.ms);
    report.ratio(
      `spawn to the first result, ${flavour}`,
      ...pair(used, at, "firstResultMs"),
      "ms",
      BUDGETS.firstResultMs,
    );
    report.ratio(`idle memory, ${flavour}`, ...pair(idle, at, "mib"), "MiB", BUDGETS.mib);
    report.ratio(`memory after the first result, ${flavour}`, ...pair(used, at, "mib"), "MiB");
  });
  report.ratio("tools/list size", ...pair(idle, 0, "listingBytes"), "bytes");
  report.print();
}
