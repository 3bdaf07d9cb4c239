import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client";
// @ts-types="@modelcontextprotocol/sdk/client/stdio"
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { commandLine, type Flavour } from "../lib/executables.ts";
import { COMPLETION, StandIns } from "../../tests/support/gsd/stand_ins.ts";
import { McpClient } from "../../tests/support/mcp_client.ts";
import { node22, npmPackage } from "../../tests/support/outside_tools.ts";
import { type Scratch, withScratch } from "../../tests/support/scratch.ts";
import { type BenchPart, interleave, median, Report, residentMiB, type Sampler, timed } from "./measure.ts";
import { compareStartUp } from "./start_up.ts";

const NAME = "gsd-workflow";
const ROUNDS = 31;
const CALLS_A_ROUND = 200;
const SOAK_CALLS = 100_000;
const SOAK_BASELINE = 10_000;
/** Calls that take turns go through the relay's workers, and the others through its main thread. */
const IN_FLIGHT = [1, 50];

/** Both stand-ins answer this at once, while the relay adds its key and logs two events as for any call. */
const CALL = { name: "gsd_status", arguments: COMPLETION };

type Command = readonly [string, ...string[]];

interface Connection {
  call(): Promise<unknown>;
  close(): Promise<unknown>;
}

type Connect = (command: Command, place: { cwd: string; env: Record<string, string> }) => Promise<Connection>;

const connectBare: Connect = async (command, place) => {
  const client = new McpClient(command, place);
  await client.initialize();
  return { call: async () => (await client.request("tools/call", CALL)).result, close: () => client.close() };
};

const connectSdk: Connect = async ([command, ...args], place) => {
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(new StdioClientTransport({ command, args, ...place }));
  return { call: () => client.callTool(CALL), close: () => client.close() };
};

/** A server made as GSD's is, with the MCP SDK on Node. */
async function sdkServer(project: Scratch): Promise<Command> {
  const sdk = pathToFileURL(join(await npmPackage("@modelcontextprotocol/sdk", "1.32.3"), "dist", "esm", "server"));
  const file = join(project.outer, "sdk_server.mjs");
  await Deno.writeTextFile(
    file,
    `import { McpServer } from "${sdk}/mcp.js";
    import { StdioServerTransport } from "${sdk}/stdio.js";
    const server = new McpServer({ name: "gsd", version: "0" });
    server.registerTool("gsd_status", {}, () => ({ content: [{ type: "text", text: "ok" }] }));
    await server.connect(new StdioServerTransport());`,
  );
  return [await node22(), file];
}

/** The median of one round's calls, each sent after the last was answered, in microseconds. */
function callSampler({ call }: Connection): Sampler {
  return async () => {
    const answer = JSON.stringify(await call());
    if (!answer.includes('"ok"')) throw new Error(`The stand-in did not answer: ${answer}`);
    const times: number[] = [];
    for (let count = 0; count < CALLS_A_ROUND; count++) times.push(await timed(call));
    return median(times) * 1000;
  };
}

async function compareCalls(
  report: Report,
  project: Scratch,
  flavours: Flavour[],
  { label, connect, server }: { label: string; connect: Connect; server: Command },
): Promise<void> {
  const override = { GSD_WORKFLOW_MCP_COMMAND: server[0], GSD_WORKFLOW_MCP_ARGS: JSON.stringify(server.slice(1)) };
  const place = { cwd: project.root, env: { ...project.env, ...override } };
  const commands = [server, ...flavours.map((flavour) => commandLine(NAME, flavour))];
  const connections = await Promise.all(commands.map((command) => connect(command, place)));
  const [direct = [], ...relayed] = await interleave(connections.map(callSampler), ROUNDS);
  await Promise.all(connections.map(({ close }) => close()));
  flavours.forEach((flavour, at) =>
    report.ratio(`one call, ${label}, ${flavour}`, relayed[at] ?? [], direct, "µs", 2.5)
  );
}

async function compareMemory(
  report: Report,
  project: Scratch,
  gsd: StandIns,
  flavour: Flavour,
  inFlight: number,
): Promise<void> {
  const relay = new McpClient(commandLine(NAME, flavour), { cwd: project.root, env: { ...project.env, ...gsd.env } });
  await relay.initialize();
  const residentAfter = async (calls: number): Promise<number> => {
    for (let sent = 0; sent < calls; sent += inFlight) {
      const replies = await Promise.all(Array.from({ length: inFlight }, () => relay.request("tools/call", CALL)));
      if (replies.some(({ result }) => !result || result.isError)) throw new Error("The stand-in was not mounted.");
    }
    return await residentMiB(relay.process.pid);
  };
  const early = await residentAfter(SOAK_BASELINE);
  const late = await residentAfter(SOAK_CALLS - SOAK_BASELINE);
  await relay.close();
  const label = `memory at ${SOAK_CALLS} calls against ${SOAK_BASELINE}, ${inFlight} at a time, ${flavour}`;
  report.ratio(label, [late], [early], "MiB", 1.1);
}

const bench: BenchPart = ({ flavours }) =>
  withScratch(flavours[0], async (project) => {
    await compareStartUp(NAME, project, flavours, "outside a GSD project");
    const gsd = new StandIns(project, { record: undefined });
    const report = new Report(`${NAME}: the relay, with events on, beside a direct call to a stand-in server`);
    // The relay adds a fixed time, so its ratio depends on how quick the two ends are. These are the usual and the least.
    const pairs = [
      { label: "SDK client and server", connect: connectSdk, server: await sdkServer(project) },
      { label: "bare client and server", connect: connectBare, server: [gsd.node, gsd.serverFile] as const },
    ];
    for (const pair of pairs) await compareCalls(report, project, flavours, pair);
    report.print();

    const memory = new Report(`${NAME}: the relay's resident memory`);
    for (const inFlight of IN_FLIGHT) {
      for (const flavour of flavours) await compareMemory(memory, project, gsd, flavour, inFlight);
    }
    memory.print();
  });

export default bench;
