import { SERVERS } from "../../src/throughline/servers.ts";
import { messageOf } from "../../src/shared/values.ts";
import { findChromium, withBrowser } from "../../tests/support/browser.ts";
import type { Flavour } from "../lib/executables.ts";
import { withDashboard } from "../../tests/support/running.ts";
import { type Scratch, withScratch } from "../../tests/support/scratch.ts";
import { fillStore } from "./decision_state/made_up_store.ts";
import { benchHook } from "./hook.ts";
import { type BenchOptions, interleave, Report, residentMiB, type Sampler, timed } from "./measure.ts";
import { MEMORY_SERVER, memoryServer } from "./memory_server.ts";
import { callTool, FIRST_TOOLS, startUpSampler } from "./start_up.ts";

const ROUNDS = 21;
const EVENTS_PER_WRITE = 10_000;

export default async function benchThroughline({ flavours }: BenchOptions): Promise<void> {
  await benchRegistered(flavours);
  await benchEvents(flavours);
  await benchBrief(flavours);
  await benchHook(flavours, ROUNDS);
  await benchFirstView(flavours[0]);
}

/** The servers as `setup` registers them, all running at once. Pages that they share are counted for each. */
async function benchRegistered(flavours: Flavour[]): Promise<void> {
  if (!flavours.includes("binary")) return;
  const report = new Report(`throughline NAME: all that setup registers, beside one ${MEMORY_SERVER}`);
  await withScratch("combined", async (scratch) => {
    await scratch.git("init", "--quiet");
    await scratch.run("gdd-state", ["init"]);
    const reference = await memoryServer(scratch);
    const memoryOf = (names: string[]): Sampler<[idle: number, used: number]> => async () => {
      const total: [number, number] = [0, 0];
      const running = names.map((name) => ({
        name,
        client: name === MEMORY_SERVER ? reference() : scratch.spawn(name),
      }));
      for (const { name, client } of running) {
        await client.initialize();
        await client.request("tools/list");
        total[0] += await residentMiB(client.process.pid);
        await callTool(client, FIRST_TOOLS[name] ?? "");
        total[1] += await residentMiB(client.process.pid);
      }
      await Promise.all(running.map(({ client }) => client.kill()));
      return total;
    };
    const names = SERVERS.map(({ name }) => name);
    const [ours = [], peer = []] = await interleave([memoryOf(names), memoryOf([MEMORY_SERVER])], 5);
    for (const [at, label] of [[0, "idle"], [1, "after one call each"]] as const) {
      report.ratio(`${names.length} servers, ${label}`, ours.map((mib) => mib[at]), peer.map((mib) => mib[at]), "MiB");
    }
  });
  report.print();
}

function withTwo<T>(flavour: Flavour, work: (large: Scratch, small: Scratch) => Promise<T>): Promise<T> {
  return withScratch(flavour, (large) => withScratch(flavour, (small) => work(large, small)));
}

/** Times a command from spawn to exit, and refuses a run that did not print what it should. */
function commandSampler(project: Scratch, args: string[], expected: string): Sampler {
  return () =>
    timed(async () => {
      const { stdout, stderr } = await project.run("throughline", args);
      if (!stdout.includes(expected)) throw new Error(`throughline ${args[0]} did not print ${expected}: ${stderr}`);
    });
}

async function benchEvents(flavours: Flavour[]): Promise<void> {
  const report = new Report("throughline events --limit 50: a million events beside a hundred");
  for (const flavour of flavours) {
    const [ours = [], baseline = []] = await withTwo(flavour, (large, small) => {
      const sampler = (project: Scratch, count: number): Sampler => {
        fillLog(project, count);
        return commandSampler(project, ["events", "--limit", "50"], `Screen ${count - 1} `);
      };
      return interleave([sampler(large, 1_000_000), sampler(small, 100)], ROUNDS);
    });
    report.ratio(`spawn to exit, ${flavour}`, ours, baseline, "ms");
  }
  report.print();
}

function fillLog(project: Scratch, count: number): void {
  const path = ".design/telemetry/events.jsonl";
  const line = (number: number): string => {
    const timestamp = new Date(Date.UTC(2026, 0, 1, 0, 0, number)).toISOString();
    const payload = { tool: "gdd_state__add_blocker", diff: { appended: { text: `Screen ${number} has no copy` } } };
    return `${JSON.stringify({ type: "state.mutation", timestamp, sessionId: "bench", payload })}\n`;
  };
  project.write(path, "");
  for (let start = 0; start < count; start += EVENTS_PER_WRITE) {
    const lines = Array.from({ length: Math.min(EVENTS_PER_WRITE, count - start) }, (_, at) => line(start + at));
    Deno.writeTextFileSync(project.path(path), lines.join(""), { append: true });
  }
}

async function benchBrief(flavours: Flavour[]): Promise<void> {
  const report = new Report(
    `throughline brief on 1,000 decisions, spawn to exit, beside the start of ${MEMORY_SERVER}`,
  );
  for (const flavour of flavours) {
    await withTwo(flavour, async (used, cloned) => {
      for (const project of [used, cloned]) fillStore(project, 1000);
      // Any use of decision-state leaves its cache, which a fresh clone lacks.
      await used.run("throughline", ["decision-state", "get-state"]);
      const startPeer = startUpSampler(await memoryServer(used));
      const [peer = [], cached = [], uncached = []] = await interleave([
        async () => (await startPeer()).ms,
        ...[used, cloned].map((project) => commandSampler(project, ["brief"], "990 more decisions")),
      ], ROUNDS);
      report.ratio(`a store in use, ${flavour}`, cached, peer, "ms");
      report.ratio(`a fresh clone, ${flavour}`, uncached, peer, "ms");
    });
  }
  report.print();
}

async function benchFirstView(flavour: Flavour): Promise<void> {
  try {
    findChromium();
  } catch (error) {
    return console.log(`\nSkipping the dashboard's figures: ${messageOf(error)}`);
  }
  const report = new Report(`throughline dashboard: 10,000 decisions beside 100, ${flavour}`);
  await withTwo(flavour, async (large, small) => {
    for (const [project, count] of [[large, 10_000], [small, 100]] as const) {
      fillStore(project, count);
      await project.run("throughline", ["decision-state", "get-state"]);
    }
    const starts = await interleave([large, small].map((project) => () => timeToAddress(project)), 5);
    const [ours = [], baseline = []] = await withBrowser((browser) =>
      withDashboard(large, (largeUrl) =>
        withDashboard(small, (smallUrl) => {
          const firstView = (url: string, expected: string): Sampler => async () => {
            const page = await browser.newPage();
            const ms = await timed(async () => {
              await page.goto(url);
              await page.getByRole("link", { name: expected }).waitFor();
            });
            await page.close();
            return ms;
          };
          return interleave([firstView(largeUrl, "10,000 decisions"), firstView(smallUrl, "100 decisions")], ROUNDS);
        }))
    );
    report.ratio("opening the address to the first view", ours, baseline, "ms");
    report.ratio("spawn to printing the address", starts[0] ?? [], starts[1] ?? [], "ms");
  });
  report.print();
}

function timeToAddress(project: Scratch): Promise<number> {
  const start = performance.now();
  return withDashboard(project, () => Promise.resolve(performance.now() - start));
}
