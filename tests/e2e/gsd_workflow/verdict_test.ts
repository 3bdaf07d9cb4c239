import type { Step } from "../../support/gsd/kiro_script.ts";
import { COMPLETION, TASK } from "../../support/gsd/stand_ins.ts";
import { assert } from "../../support/assert.ts";
import { COMPLETE, gsdTest, NAME } from "./setup.ts";

const complete = (changes: object): Step => ({ ...COMPLETE, arguments: { ...COMPLETION, ...changes } });
const EXPECT = ["--expect", TASK];

const VERDICTS: [verdict: string, exit: number, mode: "2.79" | "current", steps: Step[]][] = [
  ["landed", 0, "2.79", [COMPLETE, COMPLETE]],
  ["staged", 0, "current", [COMPLETE]],
  ["blocked", 5, "current", [complete({ blockerDiscovered: true })]],
  ["rejected", 4, "2.79", [complete({ verification: "" })]],
  ["unknown", 4, "2.79", [complete({ unanswered: true })]],
  ["missing", 4, "2.79", [complete({ sliceId: "S02" })]],
];

for (const transport of ["acp", "chat"]) {
  const over = ["--transport", transport];
  for (const [verdict, exit, mode, steps] of VERDICTS) {
    gsdTest(`over ${transport}, ${verdict} exits with ${exit} and is logged`, async (gsd) => {
      const turn = await gsd.turn({ steps }, [...over, ...EXPECT]);
      assert.equal(turn.code, exit, turn.stderr);
      assert.partialDeepStrictEqual(turn.verdict, { type: "verdict", verdict, task: TASK, exit });
      assert.partialDeepStrictEqual(gsd.events("verdict"), [{ task: TASK, verdict, root: gsd.project.root }]);
      if (exit === 0) assert.deepEqual(gsd.tasks()[TASK].arguments, COMPLETION);
      assert.deepEqual(gsd.leftovers(), []);
    }, { mode });
  }

  gsdTest(`over ${transport}, editing files and saying done is missing`, async (gsd, project) => {
    const update = {
      sessionUpdate: "tool_call",
      toolCallId: "t",
      title: "Running: @gsdworkflow/gsd_task_complete",
      status: "completed",
    };
    const claim = transport === "acp"
      ? { jsonrpc: "2.0", method: "session/update", params: { sessionId: "s1", update } }
      : { type: "sessionUpdate", data: { update } };
    gsd.setKiro({
      steps: [{ edit: "hello.txt", content: "Hello" }, { print: JSON.stringify(claim) }, { say: "done" }],
    });
    const { code, stdout, stderr } = await project.run(NAME, ["run", "Finish T01", ...over, ...EXPECT]);
    assert.deepEqual([code, stdout, project.read("hello.txt")], [4, "done\n", "Hello"]);
    assert.match(stderr, /no GSD call[^]*missing: M001\/S01\/T01/);
  });

  gsdTest(
    `over ${transport}, an agent that fails after the expected completion has not failed the run`,
    async (gsd) => {
      const { code, stderr } = await gsd.turn({ steps: [COMPLETE, { exit: 1 }] }, [...over, ...EXPECT]);
      assert.equal(code, 0);
      assert.match(stderr, /warning: .*then failed/);
      assert.equal(gsd.recorded("kiro", "args").length, 1);
    },
  );

  gsdTest(
    `over ${transport}, a turn outside GSD runs without a mount, unless a task is expected`,
    async (gsd, project) => {
      Deno.removeSync(project.path(".gsd"));
      const refused = await gsd.turn({}, [...over, ...EXPECT]);
      assert.deepEqual([refused.code, refused.verdict.exit, gsd.recorded("kiro", "args")], [3, 3, []]);
      const turn = await gsd.turn({ steps: [{ say: "hi" }] }, over);
      assert.deepEqual([turn.code, turn.of("text")[0].text, turn.verdict.verdict], [0, "hi", "none"]);
      assert.doesNotMatch(
        JSON.stringify([gsd.recorded("kiro", "args"), gsd.recorded("kiro", "line")]),
        /gsd_|serve\b|"--agent"|require-mcp/,
      );
      assert.deepEqual(gsd.events(), []);
    },
  );

  gsdTest(`over ${transport}, an unknown stop reason is a failure`, async (gsd) => {
    const { code, verdict } = await gsd.turn({ stopReason: "out_of_cheese" }, over);
    assert.equal(code, 1);
    assert.match(verdict.error, /out_of_cheese/);
  });
}

const reopen = (level: string, args: object): Step => ({
  call: `gsd_${level}_reopen`,
  arguments: { milestoneId: "M001", ...args },
});

const AFTERMATHS: [name: string, verdict: string, mode: "2.79" | "current", steps: Step[]][] = [
  ["a blocker with no stage", "blocked", "2.79", [complete({ blockerDiscovered: true })]],
  ["reopening its slice", "missing", "2.79", [COMPLETE, reopen("slice", { sliceId: "S01" })]],
  ["reopening its milestone", "missing", "2.79", [COMPLETE, reopen("milestone", { keepCompleted: true })]],
  ["a reopening that keeps it", "staged", "current", [COMPLETE, reopen("milestone", { keepCompleted: true })]],
];

for (const [name, verdict, mode, steps] of AFTERMATHS) {
  gsdTest(`a completion with ${name} is ${verdict}`, async (gsd) => {
    assert.equal((await gsd.turn({ steps }, EXPECT)).verdict.verdict, verdict);
    assert.equal(gsd.tasks()[TASK].status === "pending", verdict === "missing");
  }, { mode });
}

gsdTest("a completion outside GSD's auto mode is rejected, with the remedy", async (gsd) => {
  const { code, verdict } = await gsd.turn({ steps: [COMPLETE] }, EXPECT);
  assert.equal(code, 4);
  assert.match(verdict.completions[0].detail, /replay-matched Attempt.*\/gsd auto/);
}, { mode: "current", autoMode: false });

gsdTest("mistakes in the command line exit with 2 before any agent starts", async (gsd, project) => {
  gsd.setKiro({});
  const mistakes = [
    [],
    ["--", "kiro-cli", "acp"],
    ["two", "words"],
    [" "],
    ["x", "--expect", "T01"],
    ["x", "--permissions", "some"],
    ["x", "--transport", "chat", "--permissions", "mount"],
    ["x", "--transport", "chat", "--permissions", "project"],
    ["é".repeat(50_001), "--transport", "chat"],
  ];
  for (const args of mistakes) {
    assert.equal((await project.run(NAME, ["run", ...args])).code, 2, args.join(" ").slice(0, 50));
  }
  assert.deepEqual(gsd.recorded("kiro", "args"), []);
});
