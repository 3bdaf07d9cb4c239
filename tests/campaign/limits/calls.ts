// An argument or a line past its limit is refused by name, stores nothing, and leaves the server working.
import type { JsonObject } from "../../../src/shared/values.ts";
import { expect } from "../expect.ts";
import { gddState } from "../model/gdd_state.ts";
import { type Capped, type Case, FLOOD } from "./capped.ts";
import { nested, spread, text, times } from "./inputs.ts";
import { expectExit, expectRefusal } from "./replies.ts";

/** A limit, and the call that reaches a given size. */
type Limit = [limit: number, tool: string, args: (size: number) => JsonObject];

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
    [100, "record_evidence", (size) => ({ summary: "S", findings: times(size, () => "F") })],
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

export const CALL_LIMITS: readonly Case[] = [
  ...Object.entries(LIMITS).map(([server, limits]) => argumentLimits(server, limits)),
  ...[...Object.keys(LIMITS), "gsd-workflow"].flatMap(lineLimit),
  {
    name: "gdd-state endless arguments on stdin",
    async check(capped: Capped): Promise<void> {
      expectExit(await capped.run("gdd-state", ["get", "--args", "-"], { feed: FLOOD }), 2, /32 MiB/);
    },
  },
];
