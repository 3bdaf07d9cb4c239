// What gdd-state's tools do, written from its manual and sharing no code with it.
import { isObject, type JsonObject } from "../../../src/shared/values.ts";
import type { Call } from "./history.ts";

type Entry = { id: string; text: string; status: string };

export type Model = {
  stage: string;
  status: string;
  task_progress: string;
  cycle: string;
  decisions: Entry[];
  must_haves: Entry[];
  blockers: { stage: string; date: string; text: string }[];
  connections: JsonObject;
  /** The keys alone, sorted, since the times are the server's. */
  timestamps: string[];
};

/** The next state, with what the reply must hold or else the error that it must be. */
export type Outcome = { model: Model; data: JsonObject } | { error: string };

export const STAGES = ["brief", "explore", "plan", "design", "verify"];

export const EMPTY: Model = {
  stage: "brief",
  status: "initialized",
  task_progress: "0/0",
  cycle: "",
  decisions: [],
  must_haves: [],
  blockers: [],
  connections: {},
  timestamps: [],
};

export function outcomeOf(model: Model, { tool, args }: Call): Outcome {
  const arg = (name: string): string => String(args[name]);
  const becomes = (change: Partial<Model>, data: JsonObject): Outcome => ({ model: { ...model, ...change }, data });
  const stamped = (key: string): string[] => [...new Set([...model.timestamps, key])].sort();
  const { stage, status, decisions, must_haves, blockers } = model;

  switch (tool) {
    case "add_decision": {
      const decision = { id: `D-${decisions.length + 1}`, text: arg("text"), status: arg("status") };
      return becomes({ decisions: [...decisions, decision] }, { decision, count: decisions.length + 1 });
    }
    case "add_must_have": {
      if (args.id === undefined) {
        const must_have = { id: `M-${must_haves.length + 1}`, text: arg("text"), status: "pending" };
        return becomes({ must_haves: [...must_haves, must_have] }, { must_have, count: must_haves.length + 1 });
      }
      const old = must_haves.find(({ id }) => id === args.id);
      if (!old) return { error: "VALIDATION_MISSING_FIELD" };
      const must_have = { ...old, status: arg("status") };
      return becomes({ must_haves: must_haves.with(must_haves.indexOf(old), must_have) }, { must_have });
    }
    case "add_blocker": {
      const blocker = { stage, date: arg("date"), text: arg("text") };
      return becomes({ blockers: [...blockers, blocker] }, { blocker, count: blockers.length + 1 });
    }
    case "resolve_blocker": {
      const removed = blockers[Number(args.index)];
      if (!removed) return { error: "OPERATION_BLOCKER_NOT_FOUND" };
      return becomes({ blockers: blockers.toSpliced(Number(args.index), 1) }, { removed, count: blockers.length - 1 });
    }
    case "set_status":
      return becomes({ status: arg("status") }, { status: args.status });
    case "update_progress": {
      const task_progress = arg("task_progress");
      return becomes({ task_progress }, { position: { stage, status, task_progress } });
    }
    case "frontmatter_update": {
      const cycle = String(isObject(args.patch) && args.patch.cycle);
      return becomes({ cycle }, { frontmatter: { stage, cycle } });
    }
    case "probe_connections": {
      const probes = [args.probe_results].flat().filter(isObject).map(({ name, status }) => [name, status]);
      const connections = { ...model.connections, ...Object.fromEntries(probes) };
      return becomes({ connections }, { connections });
    }
    case "checkpoint":
      return becomes({ timestamps: stamped(`${args.label}_at`) }, { timestamp_key: `${args.label}_at` });
    case "transition_stage":
      if (args.to === stage) return becomes({}, { noop: true });
      if (!gateIsOpen(model, arg("to"))) return { error: "TRANSITION_GATE_FAILED" };
      return becomes({ stage: arg("to"), timestamps: stamped(`${args.to}_started_at`) }, { from: stage });
    default:
      throw new Error(`The model has no tool ${tool}.`);
  }
}

/** No call fails a must-have or words one as design work, so those conditions always hold. */
function gateIsOpen({ stage, connections, decisions, must_haves }: Model, to: string): boolean {
  if (STAGES.indexOf(to) !== STAGES.indexOf(stage) + 1) return false;
  if (to === "plan") return Object.keys(connections).length > 0;
  return to !== "design" || (must_haves.length > 0 && decisions.some(({ status }) => status === "locked"));
}

/** The parts of `get`'s state that a model has, as far as `state` holds them. */
export function modelIn(state: JsonObject): JsonObject {
  const { position, frontmatter, timestamps, decisions, must_haves, blockers, connections } = state;
  const parts = {
    ...isObject(position) && { stage: position.stage, status: position.status, task_progress: position.task_progress },
    ...isObject(frontmatter) && { cycle: frontmatter.cycle },
    ...isObject(timestamps) && { timestamps: Object.keys(timestamps).sort() },
  };
  const lists = Object.entries({ decisions, must_haves, blockers, connections }).filter(([, value]) => value);
  return { ...parts, ...Object.fromEntries(lists) };
}

/** Objects match as subsets, and lists item by item. */
export function holds(actual: unknown, expected: unknown): boolean {
  if (Array.isArray(expected)) {
    return Array.isArray(actual) && actual.length === expected.length &&
      expected.every((item, at) => holds(actual[at], item));
  }
  if (!isObject(expected)) return actual === expected;
  return isObject(actual) && Object.keys(expected).every((key) => holds(actual[key], expected[key]));
}
