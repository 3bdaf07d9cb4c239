import { whileRunning } from "../../support/running.ts";
import { assert } from "../../support/assert.ts";
import { appendGsdEvents } from "../../support/full_project.ts";
import { EVENTS } from "../../support/gdd_state.ts";
import { projectTest } from "../../support/project.ts";

const DECISION_EVENTS = ".claude-state/.local/events.jsonl";

function line(type: string, day: number) {
  return `${JSON.stringify({ type, timestamp: new Date(Date.UTC(2026, 0, day)), sessionId: "s", payload: { day } })}\n`;
}

projectTest("events are filtered by time, source, type and number, and other projects' stay out", async (project) => {
  project.write(EVENTS, `\ufeff${line("a.one", 1)}{"torn\n\n${line("b.three", 3).replace("\n", "\r\n")}[]\n`);
  project.write(DECISION_EVENTS, line("a.two", 2) + line("a.five", 5).trimEnd());
  appendGsdEvents(project, [{ type: "mount", ts: "2026-01-04T00:00:00Z" }, { type: "foreign", root: "/elsewhere" }]);
  const cases: [string[], string[]][] = [
    [[], ["a.one", "a.two", "b.three", "mount", "a.five"]],
    [["--limit", "2"], ["mount", "a.five"]],
    [["--since", "2026-01-03T00:00Z"], ["b.three", "mount", "a.five"]],
    [["--source", "GDD_STATE"], ["a.one", "b.three"]],
    [["--type", "a.", "--limit", "2"], ["a.two", "a.five"]],
  ];
  await Promise.all(cases.map(async ([args, expected]) => {
    const { stdout } = await project.run("throughline", ["events", "--json", ...args]);
    assert.deepEqual(stdout.trim().split("\n").map((text) => JSON.parse(text).type), expected, args.join(" "));
  }));
});

projectTest("an event that is nested too deep to print is passed over", async (project) => {
  const deep = `${"[".repeat(100_000)}${"]".repeat(100_000)}`;
  const lines = [line("deep", 1).replace('"day":1', `"day":${deep}`), line("deep", 2).replace('"deep"', deep)];
  project.write(EVENTS, lines.join("") + line("kept", 3));
  const { stdout, stderr } = await project.run("throughline", ["events", "--json"]);
  assert.deepEqual([JSON.parse(stdout).type, stderr], ["kept", ""]);
});

projectTest("a mistaken filter is a usage error that shows the right form", async (project) => {
  const cases = [["--since", "soon", "30m"], ["--source", "git", "decision-state"]];
  await Promise.all(cases.map(async ([option, value, hint]) => {
    const { code, stderr } = await project.run("throughline", ["events", option, value]);
    assert.ok(code === 2 && stderr.includes(hint), stderr);
  }));
});

projectTest("a log that cannot be read is named, and the others still show", async (project) => {
  project.write(`${EVENTS}/inside`, "");
  project.write(DECISION_EVENTS, line("kept", 1));
  project.write("gsd.log", "Some\nother file\n");
  const { code, stdout, stderr } = await project.run("throughline", ["events"], { env: { GSDW_EVENTS: "gsd.log" } });
  assert.equal(code, 0);
  assert.match(stdout, /decision-state +kept +day 1\n$/);
  assert.match(stderr, /^warning: gdd-state: .*events\.jsonl is not a plain file/);
  assert.match(stderr, /^warning: gsd-workflow: .*gsd\.log holds no JSON lines/m);
});

projectTest("--follow survives a log being created, truncated, deleted and written in halves", async (project) => {
  project.write(DECISION_EVENTS, line("before", 1));
  await whileRunning(project, ["events", "--follow", "--json"], async (run) => {
    const expect = async (type: string) => assert.equal(JSON.parse(await run.nextLine()).type, type);
    const append = (path: string, text: string) => Deno.writeTextFileSync(project.path(path), text, { append: true });
    await expect("before");
    project.write(EVENTS, line("created", 2));
    await expect("created");
    project.write(EVENTS, line("truncated.and.longer", 3));
    await expect("truncated.and.longer");
    Deno.removeSync(project.path(".design"), { recursive: true });
    append(DECISION_EVENTS, line("meanwhile", 4) + line("halves", 5).slice(0, 20));
    await expect("meanwhile");
    append(DECISION_EVENTS, line("halves", 5).slice(20));
    await expect("halves");
    project.write(EVENTS, line("again", 6));
    await expect("again");
    project.write(".manifestation/new/state.json", "{}");
    project.write(".manifestation/new/events.jsonl", line("new.project", 7));
    await expect("new.project");
    assert.equal(await run.stop(), 0);
  });
});
