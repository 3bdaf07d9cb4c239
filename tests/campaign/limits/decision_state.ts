// decision-state's limits on files and on replies.
import { objectsIn } from "../../../src/shared/values.ts";
import { expect, expectSame } from "../expect.ts";
import { type Capped, type Case, FLOOD_BYTES, slowCases } from "./capped.ts";
import { nested, prose, spread, text, times } from "./inputs.ts";
import { expectExit, expectRefusal, expectShort } from "./replies.ts";

/** A file that takes no room on the disk. */
function writeHole({ project }: Capped, path: string, bytes: number): void {
  project.write(path, "# Large\n");
  Deno.truncateSync(project.path(path), bytes);
}

export const DECISION_STATE_LIMITS: readonly Case[] = slowCases({
  async "decision-state state.json"(capped: Capped): Promise<void> {
    const client = capped.serve("decision-state");
    const warned = JSON.stringify(await client.call("update_state", { patch: { a: spread(16_385) } }));
    expect(/"warnings".*KiB/.test(warned), `There is no warning from 16 KiB: ${warned.slice(-300)}`);
    for (const key of ["a", "b", "c", "d"]) await client.data("update_state", { patch: { [key]: spread(60_000) } });
    const message = await expectRefusal(capped, client, "update_state", { patch: { e: spread(60_000) } });
    expect(message.includes("256 KiB"), `The limit is not named: ${message}`);
    expectShort(await client.data("get_state"));
    await client.data("update_state", { patch: { a: null } });
  },

  async "decision-state record to import"(capped: Capped): Promise<void> {
    for (const bytes of [(4 << 20) + 1, FLOOD_BYTES]) {
      writeHole(capped, "adr/0001-large.md", bytes);
      const { stdout, stderr } = await capped.run("decision-state", ["import-adr", "adr"]);
      expect((stdout + stderr).includes("4 MiB"), `The limit is not named: ${stdout}${stderr}`);
    }
  },

  async "decision-state source file"(capped: Capped): Promise<void> {
    const client = capped.serve("decision-state");
    for (const bytes of [64 << 20, (64 << 20) + 1, FLOOD_BYTES]) {
      const path = `${bytes}.txt`;
      writeHole(capped, path, bytes);
      const reply = await client.call("record_evidence", { summary: "S", sources: [{ path, excerpt: "Large" }] });
      const isUnread = JSON.stringify(reply).includes("could not be read");
      expect(reply.success && isUnread === bytes > 64 << 20, `For ${bytes} bytes it gave ${JSON.stringify(reply)}`);
    }
    capped.project.write("prose.txt", `${"a café\r\n".repeat(((64 << 20) - 5) / 9)}Large`);
    const sources = [{ path: "prose.txt", excerpt: "café Large" }];
    const { warnings } = await client.data("record_evidence", { summary: "S", sources });
    expectSame(warnings, undefined, "An excerpt at the end of a large file is not found");
    writeHole(capped, `${64 << 20}.txt`, FLOOD_BYTES);
    expectExit(await capped.run("decision-state", ["check"]), 0);
  },

  async "decision-state nested file"(capped: Capped): Promise<void> {
    const client = capped.serve("decision-state");
    for (const depth of [201, 1_000_000]) {
      for (const file of ["decisions/deep.json", "state.json"]) {
        capped.project.write(`.claude-state/${file}`, nested(depth));
      }
      for (const [tool, args] of [["search_state", { id: "deep" }], ["get_state", {}]] as const) {
        const { message } = await client.error(tool, args);
        expect(message.includes("200 deep"), `The limit is not named: ${message}`);
      }
      await client.data("record_decision", { title: `Go ${depth} deep`, decision: "D" });
    }
  },

  async "decision-state replies"(capped: Capped): Promise<void> {
    const client = capped.serve("decision-state");
    const long = (number: number): string => `Tide tables ${prose(number, 2000)}`.slice(0, 8000);
    await client.data("update_state", { append: { constraints: times(3, long), goals: times(3, long) } });
    for (const number of times(30, Number)) {
      const recorded = await client.data("record_decision", {
        title: `Tide tables ${number} ${text(180)}`,
        decision: long(number),
        rationale: long(0),
        consequences: times(100, (item) => `${item} ${text(400)}`),
      });
      expect(objectsIn(recorded.related).length <= 3, "More than three decisions are related");
      expectShort(recorded);
      expectShort(await client.data("search_state", { id: recorded.id }));
    }
    expectShort(await client.data("get_state"));
    expectShort(await client.data("get_task_context", { task: "Tide tables" }));
    const found = await client.data("search_state", { query: "Tide tables" });
    expectShort(found);
    expectSame(objectsIn(found.results).length, 10, "The default limit is not kept");
  },
});
