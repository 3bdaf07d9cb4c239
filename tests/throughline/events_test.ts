import * as fc from "fast-check";
import { withScratch } from "../support/scratch.ts";
import { describe } from "../../src/throughline/events/describe.ts";
import { latestEvents } from "../../src/throughline/events/latest.ts";
import { parseSince } from "../../src/throughline/events/since.ts";
import { assert } from "../support/assert.ts";

Deno.test("the latest events are the end of all events sorted, although clocks jitter", () =>
  withScratch("bundle", async (project) => {
    const jitters = fc.array(fc.integer({ min: -20, max: 20 }), { maxLength: 400, size: "max" });
    const property = fc.asyncProperty(fc.array(jitters, { maxLength: 3 }), fc.nat(60), async (streams, limit) => {
      const times = streams.map((stream) => stream.map((jitter, at) => new Date(1e12 + at + jitter).toISOString()));
      const logs = times.map((stream, at) => {
        project.write(`${at}`, stream.map((timestamp) => `${JSON.stringify({ type: "x", timestamp })}\n`).join(""));
        return { source: "gdd-state" as const, path: project.path(`${at}`) };
      });
      const found = await latestEvents(logs, { limit }, []);
      assert.deepEqual(
        found.map(({ timestamp }) => timestamp),
        times.flat().sort().reverse().slice(0, limit).reverse(),
      );
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  }));

Deno.test("reading stops soon after the limit, even where every event has the same time", () =>
  withScratch("bundle", async (project) => {
    const line = (number: number) => JSON.stringify({ type: `e${number}`, timestamp: "2026-01-01T00:00:00Z" });
    project.write("log", Array.from({ length: 20_000 }, (_, number) => line(number)).join("\n"));
    let seen = 0;
    const log = { source: "gdd-state" as const, path: project.path("log"), isOwn: () => ++seen > 0 };
    const found = await latestEvents([log], { limit: 3 }, []);
    assert.deepEqual(found.map(({ type }) => type), ["e19997", "e19998", "e19999"]);
    assert.ok(seen < 200);
  }));

Deno.test("a time may be a span, a day or a moment, and nothing else", () => {
  const now = new Date(2027, 0, 5, 12);
  const cases: [string, Date | undefined][] = [
    ["30m", new Date(2027, 0, 5, 11, 30)],
    ["2 Hours ago", new Date(2027, 0, 5, 10)],
    ["yesterday", new Date(2027, 0, 4)],
    ["2027-01-02", new Date(2027, 0, 2)],
    ["2027-01-02 14:05:09", new Date(2027, 0, 2, 14, 5, 9)],
    ["2027-01-02T14:05:09.120+02:00", new Date("2027-01-02T12:05:09.120Z")],
    ...["", "5", "3 months", "01/02/2027", "2027-02-30", "2027-01-02T25:00"].map((text) => [text, undefined]),
  ];
  for (const [text, expected] of cases) assert.equal(parseSince(text, now), expected?.getTime(), text);
});

Deno.test("an event reads as one short line, whether or not its type is known", () => {
  const status = { before: "in_progress", after: "blocked" };
  const cases: [string, object, string][] = [
    ["state.mutation", { tool: "gdd_state__set_status", diff: { status } }, "set_status: status in_progress → blocked"],
    ["state.transition", { from: "plan", to: "design", pass: false, blockers: ["No."] }, "plan → design vetoed: No."],
    ["constructor", { exit_code: 1, notes: ["a\nb"] }, "exit code 1, notes a b"],
    ["command.run", { purpose: "red", command: "make", exit_code: 2, timed_out: false }, "red: make (exit 2)"],
    ["decision.recorded", { title: "x".repeat(500) }, `${"x".repeat(239)}…`],
  ];
  for (const [type, payload, expected] of cases) {
    assert.equal(describe({ timestamp: "", source: "gdd-state", type, payload }).summary, expected);
  }
});
