// Input past each stated limit is refused by name, stores nothing, and leaves the server working.
import type { JsonObject } from "../../../src/shared/values.ts";
import type { McpClient } from "../../lib/mcp_client.ts";
import { expect, expectSame } from "../expect.ts";
import { storedIn } from "../faults/stored.ts";
import { readTree } from "../faults/tree.ts";
import { gddState } from "../model/gdd_state.ts";
import { startRepository } from "../runs/killed_run.ts";
import { type Capped, type Case, FLOOD } from "./capped.ts";

/** A limit, and the call that reaches a given size. */
type Limit = [limit: number, tool: string, args: (size: number) => JsonObject];

const text = (length: number): string => "x".repeat(length);
const list = (length: number, item: string): string[] => Array.from({ length }, () => item);
/** As JSON text, which the servers decode, since `JSON.stringify` itself gives up on deep values. */
const nested = (depth: number): string => `${'{"a":'.repeat(depth)}1${"}".repeat(depth)}`;
const spread = (bytes: number): JsonObject => Object.fromEntries(list(Math.ceil(bytes / 4000), text(4000)).entries());

const LIMITS: Record<string, Limit[]> = {
  "gdd-state": [
    [8192, "add_decision", (size) => ({ text: text(size) })],
    [32, "frontmatter_update", (size) => ({ patch: nested(size) })],
    [65_536, "frontmatter_update", (size) => ({ patch: spread(size) })],
    [256, "set_status", (size) => ({ status: `plan_${text(size - 5)}` })],
    [64, "add_blocker", (size) => ({ text: "Late", stage: text(size) })],
  ],
  "decision-state": [
    [200, "record_decision", (size) => ({ title: text(size), decision: "D" })],
    [1000, "record_evidence", (size) => ({ summary: "S", sources: [{ path: "a", excerpt: text(size) }] })],
    [8000, "record_evidence", (size) => ({ summary: text(size) })],
    [100, "record_evidence", (size) => ({ summary: "S", findings: list(size, "F") })],
    [16, "update_state", (size) => ({ patch: nested(size) })],
    [65_536, "update_state", (size) => ({ patch: spread(size) })],
  ],
  "manifestation": [
    [100_000, "start_project", (size) => ({ brief: text(size), repo_path: "." })],
    [8, "submit_answers", (size) => ({ project_id: "p", answers: JSON.parse(nested(Math.min(size, 1000))) })],
    [400_000, "submit_answers", (size) => ({ project_id: "p", answers: spread(size) })],
  ],
};

/** About the most that fits in one line of the protocol. */
const FAR_PAST = 1_000_000;
const PING = '{"jsonrpc":"2.0","id":7,"method":"ping"}';

async function expectRefusal(capped: Capped, client: McpClient, tool: string, args: JsonObject): Promise<string> {
  const before = storedIn(readTree(capped.project.root));
  const { kind, message } = await client.error(tool, args);
  expect(kind === "validation" && message.length < 1000, `${tool} gave ${kind}: ${message}`);
  expectSame(storedIn(readTree(capped.project.root)), before, "A refused call changed the files");
  return message;
}

function argumentLimits(server: string, limits: Limit[]): Case {
  return {
    name: `${server} arguments`,
    async check(capped: Capped): Promise<void> {
      gddState.prepare(capped.project);
      const client = capped.serve(server);
      for (const [limit, tool, args] of limits) {
        const message = await expectRefusal(capped, client, tool, args(limit + 1));
        expect(message.includes(String(limit)), `The limit of ${limit} is not named: ${message}`);
        await expectRefusal(capped, client, tool, args(FAR_PAST));
      }
    },
  };
}

function lineLimit(server: string): Case[] {
  async function expectErrorThenPong(capped: Capped, line: string): Promise<void> {
    const { code, stdout, stderr } = await capped.run(server, [], { feed: `${line}; echo; echo '${PING}'` });
    const replies = stdout.trim().split("\n");
    expect(code === 0 && replies.length === 2, `It exited with ${code} after ${replies.length} replies: ${stderr}`);
    expect(/"error"|"isError"/.test(stdout) && stdout.includes('"id":7,"result"'), `It answered ${stdout}`);
  }
  const brackets = (bracket: string): string => `head -c ${FAR_PAST} /dev/zero | tr '\\0' '${bracket}'`;
  const call = '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":';
  const deep = `printf '${call}"a","arguments":{"a":'; ${brackets("[")}; ${brackets("]")}; printf '}}}'`;
  return [
    {
      name: `${server} endless line`,
      check: (capped) => expectErrorThenPong(capped, FLOOD),
      slow: server !== "gdd-state",
    },
    { name: `${server} deep line`, check: (capped) => expectErrorThenPong(capped, deep), slow: server !== "gdd-state" },
  ];
}

async function expectVerifyToFail(capped: Capped, command: string, reason: RegExp, seconds: string): Promise<void> {
  await startRepository(capped.project);
  await capped.project.git("commit", "--allow-empty", "-qm", "Next");
  const args = ["verify", "--test", command];
  const { code, stdout, stderr } = await capped.run("manifestation", args, {
    env: { MANIFESTATION_TEST_TIMEOUT_S: seconds },
  });
  expect(code === 1 && reason.test(stdout + stderr), `It exited with ${code}: ${stdout}${stderr}`);
}

async function expectAgentToFail(capped: Capped, command: string, reason: RegExp, seconds: string): Promise<void> {
  await startRepository(capped.project);
  const client = capped.serve("manifestation", {
    MANIFESTATION_AGENT_COMMAND: JSON.stringify(["sh", "-c", command]),
    MANIFESTATION_AGENT_TIMEOUT_S: seconds,
  });
  const { code, message } = await client.error("start_project", { brief: "Build", repo_path: "." });
  expect(reason.test(code) && message.length < 2000, `It gave ${code}: ${message}`);
  expectSame((await client.data("list_projects")).projects, [], "A failed call left a project");
}

export const PAST_LIMITS: readonly Case[] = [
  ...Object.entries(LIMITS).map(([server, limits]) => argumentLimits(server, limits)),
  ...[...Object.keys(LIMITS), "gsd-workflow"].flatMap(lineLimit),
  {
    name: "decision-state state.json",
    async check(capped: Capped): Promise<void> {
      const client = capped.serve("decision-state");
      for (const key of ["a", "b", "c", "d"]) await client.data("update_state", { patch: { [key]: spread(60_000) } });
      const message = await expectRefusal(capped, client, "update_state", { patch: { e: spread(60_000) } });
      expect(message.includes("256 KiB"), `The limit is not named: ${message}`);
      await client.data("update_state", { patch: { a: null } });
    },
    slow: true,
  },
  {
    name: "decision-state record to import",
    async check(capped: Capped): Promise<void> {
      capped.project.write("adr/0001-large.md", `# Large\n\n${text(4 << 20)}`);
      const { stdout, stderr } = await capped.run("decision-state", ["import-adr", "adr"]);
      expect((stdout + stderr).includes("4 MiB"), `The limit is not named: ${stdout}${stderr}`);
    },
    slow: true,
  },
  {
    name: "manifestation test output",
    check: (c) => expectVerifyToFail(c, `${FLOOD}; exit 127`, /127/, "100"),
    slow: true,
  },
  { name: "manifestation test time", check: (c) => expectVerifyToFail(c, "sleep 600", /timed out/, "0.2"), slow: true },
  { name: "manifestation agent output", check: (c) => expectAgentToFail(c, FLOOD, /^AGENT_/, "100"), slow: true },
  { name: "manifestation agent time", check: (c) => expectAgentToFail(c, "sleep 600", /TIME/, "0.2"), slow: true },
];
