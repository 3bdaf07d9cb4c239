// Ten times what a busy project holds, with every call inside the limits.
import { listFolder } from "../../../src/shared/storage/files.ts";
import { isObject, objectsIn } from "../../../src/shared/values.ts";
import { COMPLETION } from "../../support/gsd/stand_ins.ts";
import { approveEverything } from "../../support/scripted_agent.ts";
import { expect, expectSame } from "../expect.ts";
import { gddState } from "../model/gdd_state.ts";
import { startRepository } from "../runs/killed_run.ts";
import { installAgent } from "../stand_in_agent.ts";
import { type Capped, type Case, slowCases } from "./capped.ts";
import { mountStandIns } from "./gsd_workflow.ts";
import { eventLines, prose, text, times } from "./inputs.ts";
import { expectExit, expectShort } from "./replies.ts";

export const LARGE_SIZES: readonly Case[] = slowCases({
  async "gdd-state with 50,000 decisions and a million events"(capped: Capped): Promise<void> {
    const lines = times(50_000, (number) => `D-${number}: ${prose(number, 12)} (locked)\n`).join("");
    capped.project.write(".design/STATE.md", `---\n---\n<position>\n</position>\n<decisions>\n${lines}</decisions>\n`);
    capped.project.write(".design/telemetry/events.jsonl", '{"type":"state.mutation"}\n'.repeat(1_000_000));
    const client = capped.serve("gdd-state");
    for (let added = 1; added <= 20; added++) {
      expectSame(
        (await client.data("add_decision", { text: `More ${added}` })).count,
        50_000 + added,
        "The count is wrong",
      );
    }
    const first = await client.data("get");
    expect(JSON.stringify(first).length <= 40_000, "A page is too long");
    const { state } = await client.data("get", { page: first.pages });
    expect(isObject(state) && objectsIn(state.decisions).at(-1)?.id === "D-50020", "Some decisions are not read");
  },

  async "gdd-state with 10,000 calls sent at once"(capped: Capped): Promise<void> {
    gddState.prepare(capped.project);
    const client = capped.serve("gdd-state");
    const replies = await Promise.all(
      times(
        10_000,
        (number) =>
          number % 100 === 0
            ? client.data("add_blocker", { text: `Late ${number}` })
            : client.data("get", { fields: ["position"] }),
      ),
    );
    expectSame(replies.flatMap(({ count }) => count ?? []), times(100, Number), "The writes are out of order");
  },

  async "decision-state with 20,000 decisions"(capped: Capped): Promise<void> {
    writeDecisions(capped, 20_000);
    const client = capped.serve("decision-state");
    await client.data("record_decision", { title: "Use queues", decision: prose(1, 60) });
    const found = await client.data("search_state", { query: "n12345x" });
    expect(objectsIn(found.results)[0]?.id === "d12345", "A decision is not found");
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

  async "gsd-workflow with 20,000 calls sent at once, and 100 of 5 MB"(capped: Capped): Promise<void> {
    mountStandIns(capped);
    const client = capped.serve("gsd-workflow");
    const call = (note: string) => client.request("tools/call", { name: "gsd_status", arguments: { note } });
    const replies = await Promise.all(times(20_000, () => call("Short")));
    for (let round = 0; round < 5; round++) replies.push(...await Promise.all(times(20, () => call(text(5_000_000)))));
    expect(replies.every(({ result }) => result && !result.isError), "A call failed");
    const logged = capped.project.readJsonLines("../events.jsonl").filter(({ ok }) => ok);
    expectSame(logged.length, 20_100, "Some results are not logged");
  },

  async "gsd-workflow with a turn of 5,000 calls and 10 MB of text"(capped: Capped): Promise<void> {
    const standIns = mountStandIns(capped);
    const work = times(5000, (number) => [{ say: prose(number, 400) }, { call: "gsd_status", arguments: {} }]).flat();
    for (const transport of ["acp", "chat"]) {
      const completion = { call: "gsd_task_complete", arguments: { ...COMPLETION, taskId: transport } };
      standIns.setKiro({ steps: [...work, completion] });
      const args = ["run", "Go", "--jsonl", "--transport", transport, "--expect", `M001/S01/${transport}`];
      expectExit(await capped.run("gsd-workflow", args), 0, /"verdict":"landed"/);
    }
  },

  async "throughline with 5,000 decisions and a million events"(capped: Capped): Promise<void> {
    writeDecisions(capped, 5000);
    capped.project.write(".design/telemetry/events.jsonl", eventLines(1_000_000));
    expectExit(await capped.run("throughline", ["brief"]), 0, /Rule n/);
    expectExit(await capped.run("throughline", ["events", "--type", "step.n7x"]), 0, /n7x/);
    expectExit(await capped.run("throughline", ["report", "../report.html"]), 0);
    expectSame(new Set(capped.project.read("../report.html").match(/Rule n\d+x/g)).size, 5000, "Decisions are missing");
  },
});

function writeDecisions({ project }: Capped, amount: number): void {
  for (const number of times(amount, Number)) {
    const record = { format: 1, title: `Rule n${number}x`, decision: prose(number, 60), status: "accepted" };
    project.write(`.claude-state/decisions/d${number}.json`, JSON.stringify(record));
  }
}
