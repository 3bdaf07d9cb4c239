// Ten times what a busy project holds, with every call inside the limits.
import { listFolder } from "../../../src/shared/storage/files.ts";
import { isObject } from "../../../src/shared/values.ts";
import { approveEverything } from "../../lib/scripted_agent.ts";
import { expect, expectSame } from "../expect.ts";
import { gddState } from "../model/gdd_state.ts";
import { Random } from "../random.ts";
import { startRepository } from "../runs/killed_run.ts";
import { installAgent } from "../stand_in_agent.ts";
import type { Capped, Case } from "./capped.ts";

const MAX_REPLY_CHARACTERS = 10_000;

function times<T>(amount: number, make: (number: number) => T): T[] {
  return Array.from({ length: amount }, (_, at) => make(at + 1));
}

function prose(number: number, words: number): string {
  const random = new Random("prose", number);
  return times(words, () => `w${random.below(1 + random.below(20_000)).toString(36)}`).join(" ");
}

function expectShort(reply: unknown): void {
  const { length } = JSON.stringify(reply);
  expect(length <= MAX_REPLY_CHARACTERS, `A reply has ${length} characters`);
}

const CASES: Record<string, Case["check"]> = {
  async "gdd-state with 50,000 decisions and a million events"(capped: Capped): Promise<void> {
    const lines = times(50_000, (number) => `D-${number}: ${prose(number, 12)} (locked)\n`).join("");
    capped.project.write(".design/STATE.md", `---\n---\n<position>\n</position>\n<decisions>\n${lines}</decisions>\n`);
    capped.project.write(".design/telemetry/events.jsonl", '{"type":"state.mutation"}\n'.repeat(1_000_000));
    const client = capped.serve("gdd-state");
    for (let added = 1; added <= 20; added++) {
      expectSame((await client.data("add_decision", { text: "More" })).count, 50_000 + added, "The count is wrong");
    }
    const { state } = await client.data("get");
    expect(isObject(state) && [state.decisions].flat().length === 50_020, "Some decisions are not read");
  },

  async "gdd-state with 10,000 calls sent at once"(capped: Capped): Promise<void> {
    gddState.prepare(capped.project);
    const client = capped.serve("gdd-state");
    const replies = await Promise.all(
      times(
        10_000,
        (number) =>
          number % 100 === 0
            ? client.data("add_blocker", { text: "Late" })
            : client.data("get", { fields: ["position"] }),
      ),
    );
    expectSame(replies.flatMap(({ count }) => count ?? []), times(100, Number), "The writes are out of order");
  },

  async "decision-state with 20,000 decisions"(capped: Capped): Promise<void> {
    for (const number of times(20_000, Number)) {
      const record = { format: 1, title: `Rule n${number}x`, decision: prose(number, 60), status: "accepted" };
      capped.project.write(`.claude-state/decisions/d${number}.json`, JSON.stringify(record));
    }
    const client = capped.serve("decision-state");
    await client.data("record_decision", { title: "Use queues", decision: prose(1, 60) });
    const found = await client.data("search_state", { query: "n12345x" });
    const [best] = [found.results].flat();
    expect(isObject(best) && best.id === "d12345", "A decision is not found");
    for (
      const reply of [
        found,
        await client.data("get_state"),
        await client.data("get_task_context", { task: prose(7, 40) }),
      ]
    ) {
      expectShort(reply);
    }
  },

  async "decision-state importing and exporting 1,000 records"(capped: Capped): Promise<void> {
    for (const number of times(1000, Number)) {
      capped.project.write(
        `adr/${number}-rule.md`,
        `# Rule ${number}\n\nStatus: accepted\n\n## Decision\n\n${prose(number, 300)}\n`,
      );
    }
    for (const args of [["import-adr", "adr"], ["export-adr", "out"], ["check"]]) {
      const { code, stderr } = await capped.run("decision-state", args);
      expect(code === 0, `${args[0]} exited with ${code}: ${stderr.slice(-300)}`);
    }
    expectSame(listFolder(capped.project.path("out")).length, 1000, "Some records are not exported");
  },

  async "manifestation with 50 tasks in a repository of 5,000 files"(capped: Capped): Promise<void> {
    const { project } = capped;
    for (const number of times(5000, Number)) project.write(`src/${number % 100}/${number}.txt`, "Text\n");
    await startRepository(project);
    const client = capped.serve("manifestation", installAgent(project.outer, 50));
    const project_id = await approveEverything(client, project.root, prose(1, 5000));
    const ending = await client.data("run", { project_id, until: "t2" });
    expect(ending.stopped === "until", `The run stopped with ${ending.stopped}: ${ending.reason}`);
    for (const reply of [ending, await client.data("status", { project_id })]) expectShort(reply);
  },
};

export const LARGE_SIZES: readonly Case[] = Object.entries(CASES).map(([name, check]) => ({ name, check, slow: true }));
