// deno-lint-ignore-file no-explicit-any
import { join } from "node:path";
import { TASK } from "../../support/gsd/stand_ins.ts";
import { assert } from "../../support/assert.ts";
import { COMPLETE, gsdTest, NAME } from "./setup.ts";

const CHAT = ["--transport", "chat"];
const COMMON = ["chat", "--no-interactive", "--trust-all-tools", "--agent-engine", "v2"];

gsdTest("the profile is private and named, and goes with its backups and those of dead runs", async (gsd, project) => {
  const folder = join(project.home, ".kiro", "agents");
  const kept = [`gsd-workflow-${Deno.pid}-9f2c.json`, "mine.json"];
  Deno.mkdirSync(folder, { recursive: true });
  for (const name of [...kept, "gsd-workflow-2147483647-9f2c.json", "gsd-workflow-2147483647-9f2c.json.bak.1"]) {
    Deno.writeTextFileSync(join(folder, name), "{}");
  }
  const env = { PI_KIRO_TRANSPORT: "chat" };
  assert.equal((await gsd.turn({}, ["--model", "large", "--effort", "low"], { env })).code, 0);
  const [{ name, mcpServers, ...profile }]: any[] = gsd.recorded("kiro", "profile");
  assert.match(name, /^gsd-workflow-\d+-[0-9a-f]+$/);
  assert.deepEqual(profile, { description: "Temporary; safe to delete.", tools: ["*"], allowedTools: ["*"] });
  assert.equal(mcpServers.gsdworkflow.timeout, 900000);
  assert.equal(Number(gsd.recorded("kiro", "mode")[0]) & 0o777, 0o600);
  assert.deepEqual((gsd.recorded("kiro", "args")[0] as string[]).slice(0, -1), [
    ...[...COMMON, "--agent", name, "--require-mcp-startup"],
    ...["--model", "large", "--effort", "low", "--output-format", "stream-json"],
  ]);
  assert.deepEqual([...Deno.readDirSync(folder)].map(({ name }) => name).sort(), kept);
});

gsdTest("without a mount there are no mount flags, and the prompt never starts with a dash", async (gsd, project) => {
  gsd.setKiro({ version: "2.15.2" });
  await project.run(NAME, ["run", "--help me", ...CHAT, "--model", "auto"], { env: { GSDW_MOUNT: "off" } });
  assert.deepEqual(gsd.recorded("kiro", "args"), [[...COMMON, " --help me"]]);
});

gsdTest(
  "plain text is passed through unparsed, and tools come from our events with ids that never repeat",
  async (gsd) => {
    const claim = "Running tool gsd_task_reopen with the param (from mcp server: gsdworkflow)";
    const script = { version: "2.21.3", steps: [{ say: claim }, COMPLETE] };
    const first = await gsd.turn(script, [...CHAT, "--expect", TASK]);
    assert.deepEqual([first.code, first.of("text").map(({ text }) => text).join("")], [0, `${claim}\n`]);
    assert.match(first.stderr, /^.*warning: .*outside the project.*\n\[tool\] Running: @gsdworkflow/);
    assert.deepEqual(first.of("tool").map(({ name, input, status }) => [name, input, status]), [
      ["gsd_task_complete", null, "in_progress"],
      ["gsd_task_complete", null, "completed"],
    ]);
    const second = await gsd.turn(script, CHAT);
    assert.notEqual(second.of("tool")[0].id, first.of("tool")[0].id);
  },
);

gsdTest("a mount that did not start is tried once more, but never after a tool has run", async (gsd) => {
  const launches = () => gsd.recorded("kiro", "args").length;
  assert.deepEqual([(await gsd.turn({ mount: "fail-once", steps: [COMPLETE] }, CHAT)).code, launches()], [0, 2]);
  assert.deepEqual([(await gsd.turn({ mount: "fail" }, CHAT)).code, launches()], [3, 4]);
  const late = { version: "2.21.0", steps: [{ call: "gsd_status", arguments: {} }, { exit: 3 }] };
  assert.deepEqual([(await gsd.turn(late, CHAT)).code, launches()], [3, 5]);
});

gsdTest("a stream that is not whole is a failure", async (gsd) => {
  const failures = [
    [{ steps: [{ print: "Thinking…" }] }, /not a JSON event: "Thinking…"/],
    [{ steps: [{ exit: 0 }] }, /without a runFinished/],
    [{ hello: { acpProtocolVersion: 2 } }, /acpProtocolVersion 2/],
    [
      { steps: [{ print: '{"type":"runError","data":{"stage":"prompt","message":"quota"}}' }, { exit: 1 }] },
      /"prompt": quota/,
    ],
    [{ steps: [{ exit: 4 }] }, /profile.*not found/],
  ] as any[];
  for (const [script, message] of failures) {
    const { code, verdict } = await gsd.turn(script, CHAT);
    assert.equal(code, 1);
    assert.match(verdict.error, message);
  }
});
