import { TurnError } from "../../src/gsd_workflow/turn/turn.ts";
import { judgeTurn } from "../../src/gsd_workflow/turn/verdict.ts";
import { assert } from "../support/assert.ts";

const TASK = "M001/S01/T01";
let calls = 0;

function call(result: object | undefined, fields: object = {}) {
  const about = { pid: 1, call: `c${++calls}`, tool: "gsd_task_complete", task: TASK, ...fields };
  return [{ type: "call", ...about }, ...result ? [{ type: "result", ...about, ...result }] : []];
}

const OK = { ok: true };
const REFUSED = { ok: false, error: "already complete" };
const REOPEN = { tool: "gsd_task_reopen" };
const reopens = (scope: string) => ({ tool: "gsd_slice_reopen", task: undefined, reopens: scope });
const OTHER = { task: "M002/S01/T01" };

const CASES: Record<string, [events: object[][], expected: string | undefined, verdict: string, exit: number]> = {
  "a success is landed": [[call(OK)], TASK, "landed", 0],
  "the alias counts": [[call(OK, { tool: "gsd_complete_task" })], TASK, "landed", 0],
  "another tool does not count": [[call(OK, { tool: "gsd_status" })], TASK, "missing", 4],
  "verify is staged": [[call({ ...OK, nextStage: "verify" })], TASK, "staged", 0],
  "route is blocked": [[call({ ...OK, nextStage: "route" })], TASK, "blocked", 5],
  "a stage that we do not know is no success": [[call({ ...OK, nextStage: "later" })], TASK, "unknown", 4],
  "only errors is rejected": [[call(REFUSED)], TASK, "rejected", 4],
  "a call with no result is unknown": [[call(undefined)], TASK, "unknown", 4],
  "an error does not settle an earlier call with no result": [[call(undefined), call(REFUSED)], TASK, "unknown", 4],
  "a result answers only its own process's call": [
    [call(undefined, { call: "c" }), call(REFUSED, { call: "c", pid: 2 })],
    TASK,
    "unknown",
    4,
  ],
  "a success outranks a later error": [[call(OK), call(REFUSED)], TASK, "landed", 0],
  "a reopen cancels a success": [[call(OK), call(REFUSED), call(OK, REOPEN)], TASK, "missing", 4],
  "a failed reopen cancels nothing": [[call(OK), call(REFUSED, REOPEN)], TASK, "landed", 0],
  "a completion after a reopen counts": [[call(OK), call(OK, REOPEN), call(OK)], TASK, "landed", 0],
  "reopening the slice cancels it": [[call(OK), call(OK, reopens("M001/S01"))], TASK, "missing", 4],
  "reopening another slice does not": [[call(OK), call(OK, reopens("M001/S0"))], TASK, "landed", 0],
  "nor does a refused reopening": [[call(OK), call(REFUSED, reopens("M001"))], TASK, "landed", 0],
  "a completion after a milestone's reopening counts": [
    [call(OK), call(OK, reopens("M001")), call(OK)],
    TASK,
    "landed",
    0,
  ],
  "a refused blocker is rejected": [[call(REFUSED, { blocker: true })], TASK, "rejected", 4],
  "all three ids must match": [[call(OK, OTHER)], TASK, "missing", 4],
  "only the expected task decides": [[call(OK), call(REFUSED, OTHER)], TASK, "landed", 0],
  "with nothing expected the worst attempt decides": [
    [call({ ...OK, nextStage: "route" }), call(REFUSED, OTHER)],
    undefined,
    "rejected",
    4,
  ],
  "a call without ids is judged": [[call(REFUSED, { task: undefined })], undefined, "rejected", 4],
  "a call without ids is forgiven once corrected": [
    [call(REFUSED, { task: undefined }), call(OK)],
    undefined,
    "landed",
    0,
  ],
  "with nothing expected or attempted there is nothing to judge": [[call(OK, REOPEN)], undefined, "none", 0],
};

for (const [name, [events, expected, verdict, exit]] of Object.entries(CASES)) {
  Deno.test(name, () => {
    const judged = judgeTurn({ mounted: true, events: events.flat(), expected });
    assert.deepEqual([judged.verdict, judged.exit], [verdict, exit]);
  });
}

Deno.test("a rejection quotes the last error", () => {
  const events = [call(REFUSED), call({ ok: false, error: "no attempt claimed" })].flat();
  assert.match(judgeTurn({ mounted: true, events }).completions[0].detail, /"no attempt claimed"/);
});

Deno.test("only an agent's failure after the expected completion is forgiven", () => {
  const exitOf = (fault, events, expected) =>
    judgeTurn({ mounted: true, events, expected, error: new TurnError(fault, "x") }).exit;
  assert.equal(exitOf("failure", call(OK), TASK), 0);
  assert.equal(exitOf("failure", call(OK), undefined), 1);
  assert.equal(exitOf("failure", call(REFUSED), TASK), 1);
  assert.equal(exitOf("timeLimit", call(OK), TASK), 124);
  assert.equal(exitOf("interrupted", call(OK), TASK), 130);
});
