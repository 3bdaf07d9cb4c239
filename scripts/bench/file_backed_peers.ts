// Throughline beside two other MCP servers that keep state in files: start-up, context cost and contended writes.
import { join } from "node:path";
import { columns } from "../../src/shared/cli/output.ts";
import { executableName } from "../../src/shared/platform.ts";
import { listFolder } from "../../src/shared/storage/files.ts";
import type { JsonObject } from "../../src/shared/values.ts";
import type { Flavour } from "../lib/executables.ts";
import { McpClient } from "../../tests/support/mcp_client.ts";
import { npmPackage } from "../../tests/support/outside_tools.ts";
import { type Scratch, withScratch } from "../../tests/support/scratch.ts";
import { interleave, Report } from "./measure.ts";
import { MEMORY_SERVER, memoryServer } from "./memory_server.ts";
import { type StartUp, startUpSampler } from "./start_up.ts";

const BACKLOG = "backlog.md 1.52.0";
const START_UP_ROUNDS = 11;
const WRITERS = 8;
const WRITES_EACH = 25;

/** A server with an empty store. */
interface Store {
  spawn(): McpClient;
  write(text: string): { name: string; arguments: JsonObject };
  /** Everything that is stored, as text. */
  contents(): Promise<string>;
}

function folderText(scratch: Scratch, folder: string): string {
  return listFolder(scratch.path(folder)).map(({ name }) => scratch.read(join(folder, name))).join("\n");
}

const STORES: Record<string, (scratch: Scratch) => Promise<Store>> = {
  async "gdd-state"(scratch: Scratch): Promise<Store> {
    await scratch.run("gdd-state", ["init"]);
    return {
      spawn: () => scratch.spawn("gdd-state"),
      write: (text) => ({ name: "add_decision", arguments: { text } }),
      contents: () => Promise.resolve(scratch.read(".design/STATE.md")),
    };
  },
  "decision-state": (scratch) =>
    Promise.resolve({
      spawn: () => scratch.spawn("decision-state"),
      write: (text) => ({ name: "record_decision", arguments: { title: text, decision: text } }),
      contents: () => Promise.resolve(folderText(scratch, ".claude-state/decisions")),
    }),
  async [BACKLOG](scratch: Scratch): Promise<Store> {
    const platform = `${Deno.build.os}-${Deno.build.arch === "x86_64" ? "x64" : "arm64"}`;
    const backlog = join(await npmPackage(`backlog.md-${platform}`, "1.52.0"), executableName("backlog"));
    // Without branch checks, which is its fastest setting.
    const settings = ["--integration-mode", "none", "--check-branches", "false", "--include-remote", "false"];
    const { code, stderr } = await scratch.exec([backlog, "init", "bench", "--defaults", ...settings]);
    if (code !== 0) throw new Error(`backlog init failed: ${stderr}`);
    return {
      spawn: () => new McpClient([backlog, "mcp", "start"], { cwd: scratch.root, env: scratch.env }),
      write: (title) => ({ name: "task_create", arguments: { title } }),
      contents: () => Promise.resolve(folderText(scratch, "backlog/tasks")),
    };
  },
  async [MEMORY_SERVER](scratch: Scratch): Promise<Store> {
    const spawn = await memoryServer(scratch);
    return {
      spawn,
      write: (name) => ({
        name: "create_entities",
        arguments: { entities: [{ name, entityType: "note", observations: [] }] },
      }),
      async contents(): Promise<string> {
        const reader = spawn();
        await reader.initialize();
        const graph = await reader.request("tools/call", { name: "read_graph", arguments: {} });
        await reader.kill();
        return JSON.stringify(graph);
      },
    };
  },
};

export async function compareWithFileBackedPeers(flavour: Flavour): Promise<void> {
  await withScratch(flavour, async (scratch) => {
    await scratch.git("init", "--quiet");
    const stores = new Map<string, Store>();
    for (const [name, open] of Object.entries(STORES)) stores.set(name, await open(scratch));
    await compareStartUps(stores);

    const rows = [["", "acknowledged", "of those, lost", "time"]];
    for (const [name, store] of stores) rows.push([name, ...await contend(store)]);
    console.log(`\n${WRITERS} processes each send ${WRITES_EACH} writes without waiting (one run)\n${columns(rows)}`);
  });
}

async function compareStartUps(stores: Map<string, Store>): Promise<void> {
  const names = ["gdd-state", "decision-state", BACKLOG];
  const samplers = names.flatMap((name) => stores.get(name) ?? []).map(({ spawn }) => startUpSampler(spawn));
  const runs = await interleave(samplers, START_UP_ROUNDS);
  const figures = (at: number, key: keyof StartUp): number[] => (runs[at] ?? []).map((sample) => sample[key]);
  const report = new Report(`Start-up beside ${BACKLOG}`);
  names.slice(0, -1).forEach((name, at) => {
    report.ratio(`${name}, spawn to tools/list`, figures(at, "ms"), figures(2, "ms"), "ms");
    report.ratio(`${name}, resident memory`, figures(at, "mib"), figures(2, "mib"), "MiB");
    report.ratio(`${name}, tools/list size`, figures(at, "listingBytes"), figures(2, "listingBytes"), "bytes");
  });
  report.print();
}

async function contend(store: Store): Promise<string[]> {
  const writers = Array.from({ length: WRITERS }, () => store.spawn());
  await Promise.all(writers.map((writer) => writer.initialize()));
  const start = performance.now();
  const replies = await Promise.all(writers.flatMap((writer, w) =>
    Array.from({ length: WRITES_EACH }, async (_, n) => {
      const text = `writer${w}write${n}end`;
      const { result } = await writer.request("tools/call", store.write(text));
      return result && !result.isError ? [text] : [];
    })
  ));
  const seconds = (performance.now() - start) / 1000;
  await Promise.all(writers.map((writer) => writer.kill()));
  const acknowledged = replies.flat();
  const stored = await store.contents();
  const lost = acknowledged.filter((text) => !stored.includes(text));
  return [`${acknowledged.length} of ${replies.length}`, String(lost.length), `${seconds.toFixed(2)} s`];
}
