import { isObject } from "../../../src/shared/values.ts";
import type { Scratch } from "../../support/scratch.ts";
import type { Random } from "../random.ts";
import { EMPTY, holds, type Model, modelIn, outcomeOf, STAGES } from "./gdd_model.ts";
import { type Call, dataOf, describe, type Operation, orderFindings, unexplained } from "./history.ts";
import type { Subject } from "./subject.ts";

const STATE = ".design/STATE.md";
const PROSE = "\n# Typed by hand\n\nNo  call may touch this.\n\n";
const START = `---\nstage: brief\n---\n${PROSE}<position>\nstage: brief\n</position>\n`;

function nextCall(random: Random, tag: string): Call {
  const call = (tool: string, args: Call["args"]) => (): Call => ({ tool, args });
  const probe = { name: `tool${random.below(4)}`, status: random.pick(["available", "unavailable"]) };
  return random.weighted([
    [20, call("add_decision", { text: `Chose ${tag} é`, status: random.pick(["locked", "tentative"]) })],
    [10, call("add_must_have", { text: `Needs ${tag}` })],
    [6, call("add_must_have", { id: `M-${1 + random.below(12)}`, status: random.pick(["pass", "pending"]) })],
    [16, call("add_blocker", { text: `Waits for ${tag}`, date: "2026-03-02" })],
    [14, call("resolve_blocker", { index: random.below(2) })],
    [5, call("set_status", { status: `plan_${tag}` })],
    [8, call("update_progress", { task_progress: `${random.below(1000)}/1000` })],
    [4, call("frontmatter_update", { patch: { cycle: tag } })],
    [6, call("probe_connections", { probe_results: [probe] })],
    [3, call("checkpoint", { label: tag })],
    [2, call("transition_stage", { to: random.pick(STAGES) })],
    [5, call("get", { fields: ["position", "frontmatter", "blockers", "connections"] })],
    [1, call("get", {})],
  ]);
}

function step(model: Model, operation: Operation): Model[] {
  const { tool, reply } = operation;
  if (tool === "get") {
    const state = dataOf(operation)?.state;
    if (!isObject(state)) return reply ? [] : [model];
    const seen = modelIn(state);
    return holds(model, seen) && holds(seen.connections, model.connections) ? [model] : [];
  }
  const outcome = outcomeOf(model, operation);
  if ("error" in outcome) return !reply || (!reply.success && reply.error.code === outcome.error) ? [model] : [];
  if (!reply) return [model, outcome.model];
  return holds(dataOf(operation), outcome.data) ? [outcome.model] : [];
}

/** The plainest faults first, since they read better than a failed search for an order. */
function judge(project: Scratch, history: readonly Operation[]): string[] {
  const text = project.read(STATE);
  const lost = history.filter((operation) =>
    operation.tool === "add_decision" && dataOf(operation) && !text.includes(`: ${operation.args.text} (`)
  );
  if (lost[0]) return [`${lost.length} acknowledged writes are lost, the first being ${describe(lost[0])}`];
  if (!text.includes(PROSE)) return ["text that was typed by hand is lost"];
  return orderFindings(unexplained(history, EMPTY, step));
}

export const gddState: Subject = {
  name: "gdd-state",
  prepare: (project) => project.write(STATE, START),
  nextCall,
  mayRepeat: () => false,
  wrote: (operation) => operation.tool !== "get" && operation.reply?.success === true && !dataOf(operation)?.noop,
  lastCalls: [{ tool: "checkpoint", args: { label: "end" } }, { tool: "get", args: {} }],
  judge: (project, history) => Promise.try(judge, project, history),
};
