// The library's check of a caller's state. It does without zod, so that a script can import it with no configuration.
// Only kinds of value are judged here: whether they are good ones shows when the edit is read back.
import { isObject } from "../shared/values.ts";
import type { State } from "./state.ts";
import { invalid } from "./text_rules.ts";

type Test = (value: unknown) => boolean;

const isText: Test = (value) => typeof value === "string";
const isScalar: Test = (value) => ["string", "number", "boolean", "undefined"].includes(typeof value);

function orNull(test: Test): Test {
  return (value) => value === null || test(value);
}

function listOf(test: Test): Test {
  return (value) => Array.isArray(value) && value.every(test);
}

/** An object of scalars, in which the named keys hold text. */
function flat(...textKeys: string[]): Test {
  return (value) =>
    isObject(value) && Object.values(value).every(isScalar) && textKeys.every((key) => isText(value[key]));
}

function withWave(test: Test): Test {
  return (value) => test(value) && isObject(value) && Number.isFinite(value.wave);
}

const PARTS: Record<keyof State, Test> = {
  frontmatter: withWave(flat("pipeline_state_version", "stage", "cycle", "started_at", "last_checkpoint")),
  position: withWave(flat("stage", "task_progress", "status", "handoff_source", "handoff_path", "skipped_stages")),
  decisions: listOf(flat("id", "text", "status")),
  must_haves: listOf(flat("id", "text", "status")),
  prototyping: orNull((tags) => isObject(tags) && [tags.sketches, tags.spikes, tags.skipped].every(listOf(isObject))),
  quality_gate: orNull((gate) => isObject(gate) && orNull(isObject)(gate.run)),
  connections: flat(),
  blockers: listOf(flat("stage", "date", "text")),
  parallelism_decision: orNull(isText),
  todos: orNull(isText),
  timestamps: flat(),
  body_preamble: isText,
  body_trailer: isText,
};

/** @throws {ToolError} `VALIDATION_STATE_INVALID` */
export function checkShape(state: unknown): void {
  const [part] = Object.entries(PARTS).find(([name, test]) => !isObject(state) || !test(state[name])) ?? [];
  if (part === undefined) return;
  const problem = `state.${part} is missing, or is not shaped as read gives it`;
  throw invalid("STATE_INVALID", `The function given to mutate must return the state, but ${problem}.`, { part });
}
