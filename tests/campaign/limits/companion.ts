// The limits on what throughline shows.
import { expect, expectSame } from "../expect.ts";
import { type Capped, type Case, FLOOD_BYTES, slowCases } from "./capped.ts";
import { eventLines, nested, prose, times } from "./inputs.ts";
import { expectExit } from "./replies.ts";

const EVENTS = ".design/telemetry/events.jsonl";

export const COMPANION_LIMITS: readonly Case[] = slowCases({
  async "throughline brief"(capped: Capped): Promise<void> {
    const blockers = times(500, (number) => `[plan] [2026-01-14]: ${prose(number, 1000)}\n`).join("");
    capped.project.write(".design/STATE.md", `---\n---\n<position>\n</position>\n<blockers>\n${blockers}</blockers>\n`);
    const goals = times(100, (number) => prose(number, 1000));
    capped.project.write(".claude-state/state.json", JSON.stringify({ goals, constraints: goals }));
    for (const [most, flags] of [[4000, []], [12_000, ["--max-chars", "12000"]]] as const) {
      const { length } = (await capped.run("throughline", ["brief", ...flags])).stdout;
      expect(length > most / 2 && length <= most, `The brief has ${length} characters of ${most}`);
    }
  },

  async "throughline events"(capped: Capped): Promise<void> {
    const { project } = capped;
    const deep = `{"type":"deep","timestamp":"2025-01-01T00:00:00Z","payload":${nested(100_000)}}`;
    project.write(EVENTS, `${deep}\n${eventLines(2001)}`);
    Deno.truncateSync(project.path(EVENTS), FLOOD_BYTES);
    const ran = await capped.run("throughline", ["events"]);
    expectExit(ran, 0, /n2001x/);
    expectSame(ran.stdout.match(/step\.n/g)?.length, 50, "The default limit is not kept");
    expectExit(await capped.run("throughline", ["events", "--limit", "5000", "--json"]), 0, /n1x[^]*n2001x/);
    expectExit(await capped.run("throughline", ["report", "../report.html"]), 0);
    const kept = new Set(project.read("../report.html").match(/step\.n\d+x/g));
    expectSame([kept.size, kept.has("step.n1x")], [2000, false], "The report does not hold the newest 2,000 events");
  },
});
