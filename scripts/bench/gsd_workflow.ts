import { commandLine, type Flavour } from "../lib/executables.ts";
import { COMPLETION, StandIns } from "../../tests/support/gsd/stand_ins.ts";
import { McpClient } from "../../tests/support/mcp_client.ts";
import { type Scratch, withScratch } from "../../tests/support/scratch.ts";
import { type BenchPart, interleave, median, Report, residentMiB, type Sampler, timed } from "./measure.ts";
import { MEMORY_SERVER, memoryServer } from "./memory_server.ts";
import { compareStartUp } from "./start_up.ts";

const NAME = "gsd-workflow";
const ROUNDS = 31;
const CALLS_A_ROUND = 50;
const LONG_RUN_CALLS = 20_000;
const ENTRIES = Array.from({ length: 10 }, (_, at) => `Note ${at}`);

/** The stand-in answers this at once, while the relay adds its key and logs two events as for any call. */
const CALL = { name: "gsd_status", arguments: COMPLETION };

async function call(client: McpClient, params: typeof CALL): Promise<void> {
  const { result } = await client.request("tools/call", params);
  if (!result || result.isError) throw new Error(`${params.name} failed: ${JSON.stringify(result)}`);
}

/** The median time of one round's calls, in microseconds. `undo` follows each, and is not timed. */
function sampler(client: McpClient, params: typeof CALL, undo?: typeof CALL): Sampler {
  return async () => {
    const times: number[] = [];
    for (let count = 0; count < CALLS_A_ROUND; count++) {
      times.push(await timed(() => call(client, params)));
      if (undo) await call(client, undo);
    }
    return median(times) * 1000;
  };
}

async function compareRelay(project: Scratch, flavour: Flavour, gsd: StandIns): Promise<void> {
  const options = { cwd: project.root, env: { ...project.env, ...gsd.env } };
  const reference = (await memoryServer(project, ENTRIES))();
  const direct = new McpClient([gsd.node, gsd.serverFile], options);
  const relay = new McpClient(commandLine(NAME, flavour), options);
  const clients = [reference, direct, relay];
  await Promise.all(clients.map((client) => client.initialize()));
  const memoryOf = async (client: McpClient): Promise<number[]> => [await residentMiB(client.process.pid)];
  const report = new Report(`${NAME}: the mounted relay (${flavour}), with events on, beside ${MEMORY_SERVER}`);
  report.ratio("idle memory", await memoryOf(relay), await memoryOf(reference), "MiB", 1);

  const entities = [{ name: "new", entityType: "note", observations: ["A small write"] }];
  const [writes = [], directCalls = [], relayedCalls = []] = await interleave([
    sampler(reference, { name: "create_entities", arguments: { entities } }, {
      name: "delete_entities",
      arguments: { entityNames: ["new"] },
    }),
    sampler(direct, CALL),
    sampler(relay, CALL),
  ], ROUNDS);
  const added = relayedCalls.map((time, round) => time - (directCalls[round] ?? NaN));
  report.ratio("time added to a call, against a small write", added, writes, "µs", 0.5);

  const memoryAfter = async (calls: number): Promise<number[]> => {
    for (let count = 0; count < calls; count++) await call(relay, CALL);
    return await memoryOf(relay);
  };
  const early = await memoryAfter(LONG_RUN_CALLS / 10);
  const late = await memoryAfter(LONG_RUN_CALLS * 9 / 10);
  report.ratio(`memory after ${LONG_RUN_CALLS} more calls, against a tenth of them`, late, early, "MiB");
  await Promise.all(clients.map((client) => client.close()));
  report.print();
}

const bench: BenchPart = ({ flavours }) =>
  withScratch(flavours[0], async (project) => {
    await compareStartUp(NAME, project, flavours, "outside a GSD project");
    const gsd = new StandIns(project, { record: undefined });
    for (const flavour of flavours) await compareRelay(project, flavour, gsd);
  });

export default bench;
