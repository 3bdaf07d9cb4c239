// gsd-workflow's limits, with a server mounted and an agent at work.
import { shellLine } from "../../../src/shared/process/shell_words.ts";
import type { KiroScript } from "../../support/gsd/kiro_script.ts";
import type { ServerSettings } from "../../support/gsd/server.ts";
import { StandIns } from "../../support/gsd/stand_ins.ts";
import { expect, expectSame } from "../expect.ts";
import { JOB_HANG_MS } from "../part.ts";
import { type Capped, type Case, FLOOD, slowCases } from "./capped.ts";
import { nested, text } from "./inputs.ts";
import { expectExit } from "./replies.ts";

const NAME = "gsd-workflow";
const MAX_LINE_BYTES = 10 << 20;
const MAX_PEER_LINE_BYTES = 32 << 20;

/** On a busy machine a flood outlasts the usual time for a mount. */
const PATIENT = { GSDW_STARTUP_TIMEOUT_MS: String(JOB_HANG_MS) };

/** Makes it a GSD project. Its events go to `../events.jsonl`. */
export function mountStandIns(
  { project }: Capped,
  kiro: KiroScript = {},
  server: ServerSettings = {},
): StandIns {
  const standIns = new StandIns(project, { record: undefined, ...server });
  // They inherit the cap, and the room that Deno 2 reserves for machine code is enough to pass it.
  standIns.setNode("--v8-flags=--jitless");
  standIns.setKiro({ record: undefined, ...kiro });
  Object.assign(project.env, standIns.env, { GSDW_EVENTS: project.path("../events.jsonl"), TMPDIR: project.outer });
  return standIns;
}

function callOfSize(bytes: number): string {
  const call = (padding: string): string =>
    `{"jsonrpc":"2.0","id":${bytes},"method":"tools/call","params":{"name":"gsd_status","arguments":{"a":"${padding}"}}}`;
  return call(text(bytes - call("").length));
}

/** Runs `shell` and then the program. */
function after(shell: string, program: string[]): string[] {
  return ["/bin/sh", "-c", `${shell}; exec ${shellLine(program)} "$@"`, "sh"];
}

export const GSD_WORKFLOW_LIMITS: readonly Case[] = slowCases({
  async "gsd-workflow line to a mounted server"(capped: Capped): Promise<void> {
    mountStandIns(capped);
    const deep = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"gsd_status","_meta":${nested(1e6)}}}`;
    capped.project.write("../lines", [callOfSize(MAX_LINE_BYTES + 1), deep, callOfSize(MAX_LINE_BYTES), ""].join("\n"));
    const ran = await capped.run(NAME, ["serve"], { feed: `${FLOOD}; echo; cat ../lines` });
    expectExit(ran, 0, /10 MiB|10485760/);
    const replies = ran.stdout.trim().split("\n").map((line) => JSON.parse(line));
    expectSame(
      replies.map(({ id, result }) => [id, result !== undefined]),
      [[null, false], [MAX_LINE_BYTES + 1, false], [1, true], [MAX_LINE_BYTES, true]],
      "The replies are wrong",
    );
  },

  async "gsd-workflow server output"(capped: Capped): Promise<void> {
    const { node, serverFile } = mountStandIns(capped);
    const [GSD_WORKFLOW_MCP_COMMAND = "", ...args] = after(`${FLOOD}; echo`, [node, serverFile]);
    const env = { ...PATIENT, GSD_WORKFLOW_MCP_COMMAND, GSD_WORKFLOW_MCP_ARGS: JSON.stringify(args) };
    const { result } = await capped.serve(NAME, env).request("tools/call", { name: "gsd_status" });
    expect(result && !result.isError, `It gave ${JSON.stringify(result)}`);
  },

  async "gsd-workflow agent output"(capped: Capped): Promise<void> {
    mountStandIns(capped, { steps: [{ say: "Finished" }] });
    for (const [transport, agent] of [["acp", ["kiro-cli", "acp"]], ["chat", ["kiro-cli"]]] as const) {
      const flooding = after(`[ "$1" = --version ] || { ${FLOOD}; echo; ${FLOOD} >&2; }`, [...agent]);
      const args = ["run", "Go", "--transport", transport, "--", ...flooding];
      expectExit(await capped.run(NAME, args, { env: PATIENT }), 0, /Finished/);
    }
  },

  async "gsd-workflow editor's line"(capped: Capped): Promise<void> {
    const ran = await capped.run(NAME, ["acp", "--", "cat"], { feed: `${FLOOD}; echo; echo '{"method":"next"}'` });
    expectExit(ran, 0, /^\{"method":"next"\}\n.*MiB/);
  },

  async "gsd-workflow longest line"(capped: Capped): Promise<void> {
    // One letter outside Latin-1 doubles what the whole line takes in memory.
    const frame = (padding: string): string => `{"method":"🌊${padding}"}`;
    const line = `${frame(text(MAX_PEER_LINE_BYTES - new TextEncoder().encode(frame("")).length))}\n`;
    capped.project.write("../line", line);
    const ran = await capped.run(NAME, ["acp", "--", "cat"], { feed: "cat ../line" });
    expect(ran.code === 0 && ran.stdout === line, `It gave ${ran.stdout.length} bytes and said: ${ran.stderr}`);
  },

  async "gsd-workflow prompt"(capped: Capped): Promise<void> {
    mountStandIns(capped, { steps: [{ say: "Finished" }] });
    const run = (transport: string, feed: string) => capped.run(NAME, ["run", "-", "--transport", transport], { feed });
    const letters = (bytes: number): string => `head -c ${bytes} /dev/zero | tr '\\0' x`;
    expectExit(await run("chat", letters(100_000)), 0, /Finished/);
    expectExit(await run("chat", letters(100_001)), 2, /100 KB/);
    expectExit(await run("acp", letters(32 << 20)), 0, /Finished/);
    for (const feed of [letters((32 << 20) + 1), FLOOD]) expectExit(await run("acp", feed), 2, /32 MiB/);
  },

  async "gsd-workflow logged error"(capped: Capped): Promise<void> {
    mountStandIns(capped);
    const client = capped.serve(NAME);
    for (const length of [300, 5_000_000]) await client.request("tools/call", { name: text(length) });
    const events = capped.project.readJsonLines("../events.jsonl");
    expectSame(events.flatMap(({ error }) => error ? String(error).length : []), [300, 300], "An error is cut wrongly");
    expect(JSON.stringify(events).length < 5000, "The events are too long");
  },

  async "gsd-workflow start-up time"(capped: Capped): Promise<void> {
    mountStandIns(capped, {}, { fault: "hang" });
    const env = { GSDW_STARTUP_TIMEOUT_MS: "2000" };
    const tools = JSON.stringify(await capped.serve(NAME, env).request("tools/list"));
    expect(tools.includes("workflow_mount_status"), `It listed ${tools}`);
    expectExit(await capped.run(NAME, ["run", "Go", "--expect", "M1/S1/T1"], { env }), 3);
  },

  async "gsd-workflow turn time"(capped: Capped): Promise<void> {
    mountStandIns(capped, { steps: [{ hang: true }], stubborn: true });
    const env = { GSDW_TURN_TIMEOUT_MS: "3000" };
    for (const transport of ["acp", "chat"]) {
      expectExit(await capped.run(NAME, ["run", "Go", "--transport", transport], { env }), 124);
    }
  },
});
