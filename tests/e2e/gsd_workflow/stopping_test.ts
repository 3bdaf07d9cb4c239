import { join } from "node:path";
import { assert } from "../../support/assert.ts";
import { eventually } from "../../support/project.ts";
import { allGone, type GsdProject, gsdTest, NAME } from "./setup.ts";

async function interrupt(gsd: GsdProject, args: string[]) {
  const run = gsd.project.spawn(NAME, { args: ["run", "Work", "--jsonl", ...args] });
  const pids = await eventually("a busy agent", () => gsd.recorded("kiro", "hanging")[0]) as number[];
  run.process.kill("SIGINT");
  assert.equal((await run.exited).code, 130);
  assert.partialDeepStrictEqual(run.unsolicited.at(-1), { type: "verdict", exit: 130 });
  await allGone(...pids, gsd.serverStarts()[0].pid);
  assert.deepEqual(gsd.leftovers(), []);
}

gsdTest(
  "an interrupt cancels by notification, then ends an agent that ignores it with all its children",
  async (gsd) => {
    gsd.setKiro({ steps: [{ hang: true }], stubborn: true });
    await interrupt(gsd, []);
    assert.deepEqual(gsd.sent("session/cancel"), [{
      jsonrpc: "2.0",
      method: "session/cancel",
      params: { sessionId: "s1" },
    }]);
    assert.deepEqual(gsd.recorded("kiro", "signal"), ["SIGTERM"]);
  },
  { fault: "stubborn" },
);

gsdTest("an interrupted chat leaves no process and no profile", async (gsd, project) => {
  gsd.setKiro({ steps: [{ hang: true }] });
  await interrupt(gsd, ["--transport", "chat"]);
  assert.deepEqual([...Deno.readDirSync(join(project.home, ".kiro", "agents"))], []);
});

for (const transport of ["acp", "chat"]) {
  gsdTest(`over ${transport}, a silent turn runs until its time limit, then exits with 124`, async (gsd) => {
    const env = { GSDW_TURN_TIMEOUT_MS: "700", GSDW_STARTUP_TIMEOUT_MS: "100", GSDW_MOUNT: "off" };
    const { code, verdict } = await gsd.turn({ steps: [{ hang: true }] }, ["--transport", transport], { env });
    assert.equal(code, 124);
    assert.match(verdict.error, /time limit of 700 ms/);
  });
}

gsdTest("an agent that crashes leaves no server behind", async (gsd) => {
  assert.equal((await gsd.turn({ steps: [{ exit: 1 }] })).code, 1);
  await allGone(gsd.serverStarts()[0].pid);
}, { fault: "stubborn" });
