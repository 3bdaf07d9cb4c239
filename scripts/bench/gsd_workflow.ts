import { commandLine, type Flavour } from "../lib/executables.ts";
import { COMPLETION, StandIns } from "../lib/gsd/stand_ins.ts";
import { McpClient } from "../lib/mcp_client.ts";
import { type Scratch, withScratch } from "../lib/scratch.ts";
import { type BenchPart, interleave, median, Report, residentMiB, type Sampler, timed } from "./measure.ts";
import { compareStartUp } from "./start_up.ts";

const NAME = "gsd-workflow";
const ROUNDS = 31;
const CALLS_A_ROUND = 200;
const SOAK_CALLS = 100_000;
const SOAK_SAMPLES = 10;
const IN_FLIGHT = 50;

/** The stand-in answers this at once, while the relay adds its key and logs two events as for any call. */
const CALL = { name: "gsd_status", arguments: COMPLETION };

async function connect(command: readonly [string, ...string[]], project: Scratch, gsd: StandIns): Promise<McpClient> {
  const client = new McpClient(command, { cwd: project.root, env: { ...project.env, ...gsd.env } });
  const { result } = await client.initialize();
  if (result?.instructions) throw new Error(`The stand-in was not mounted: ${result.instructions}`);
  return client;
}

/** The median of one round's calls, each sent after the last was answered, in microseconds. */
function callSampler(client: McpClient): Sampler {
  return async () => {
    const times: number[] = [];
    for (let call = 0; call < CALLS_A_ROUND; call++) times.push(await timed(() => client.request("tools/call", CALL)));
    return median(times) * 1000;
  };
}

async function memoryOverSoak(client: McpClient): Promise<number[]> {
  const samples: number[] = [];
  for (let sent = IN_FLIGHT; sent <= SOAK_CALLS; sent += IN_FLIGHT) {
    await Promise.all(Array.from({ length: IN_FLIGHT }, () => client.request("tools/call", CALL)));
    if (sent % (SOAK_CALLS / SOAK_SAMPLES) === 0) samples.push(await residentMiB(client.process.pid));
  }
  return samples;
}

async function measureRelay(project: Scratch, flavours: Flavour[]): Promise<void> {
  const gsd = new StandIns(project, { record: undefined });
  const direct = await connect([gsd.node, gsd.serverFile], project, gsd);
  const relays = await Promise.all(flavours.map((flavour) => connect(commandLine(NAME, flavour), project, gsd)));
  const [baseline = [], ...runs] = await interleave([direct, ...relays].map(callSampler), ROUNDS);
  await Promise.all([direct, ...relays].map((client) => client.close()));

  const report = new Report(`${NAME}: the relay, with events on, beside a direct call to a stand-in server`);
  flavours.forEach((flavour, at) => report.ratio(`one call, ${flavour}`, runs[at] ?? [], baseline, "µs", 2.5));
  for (const flavour of flavours) {
    const relay = await connect(commandLine(NAME, flavour), project, gsd);
    const samples = await memoryOverSoak(relay);
    await relay.close();
    const label = `resident memory at ${SOAK_CALLS} calls against ${SOAK_CALLS / SOAK_SAMPLES}, ${flavour}`;
    report.ratio(label, samples.slice(-1), samples.slice(0, 1), "MiB", 1.1);
  }
  report.print();
}

const bench: BenchPart = ({ flavours }) =>
  withScratch(flavours[0], async (project) => {
    await compareStartUp(NAME, project, flavours, "outside a GSD project");
    await measureRelay(project, flavours);
  });

export default bench;
