import { ToolError } from "../shared/errors.ts";
import type { StateDocument } from "./document/frame.ts";
import { setValue } from "./document/key_values.ts";
import { readState } from "./document/read_state.ts";
import { gateBlockers } from "./gates.ts";
import type { State } from "./state.ts";
import type { Change, StateFile } from "./state_file.ts";
import { isStage, type Stage } from "./vocabulary.ts";

export type Transition = {
  from: string;
  to: Stage;
  state: State;
  /** Set when the pipeline was already at that stage, which is how a stage resumes. */
  noop?: true;
};

const REASONS_IN_MESSAGE = 5;

/**
 * A veto. `blockers` and `toStage` are in `context` too.
 *
 * @example
 * await transition(path, "design").catch((error) => console.log(error.blockers));
 */
export class TransitionGateFailed extends ToolError {
  readonly toStage: Stage;
  readonly blockers: readonly string[];

  constructor(toStage: Stage, blockers: string[]) {
    const more = blockers.length > REASONS_IN_MESSAGE ? ` And ${blockers.length - REASONS_IN_MESSAGE} more.` : "";
    const message = `The gate to ${toStage} is closed. ${blockers.slice(0, REASONS_IN_MESSAGE).join(" ")}${more}`;
    super("state_conflict", "TRANSITION_GATE_FAILED", message, { toStage, blockers });
    this.toStage = toStage;
    this.blockers = blockers;
  }
}

/** @throws {TransitionGateFailed} */
export async function transitionStage(file: StateFile, to: Stage): Promise<Transition> {
  const outcome = await file.update((document) => applyTransition(document, to, new Date().toISOString()));
  if (Array.isArray(outcome)) throw new TransitionGateFailed(to, outcome);
  return outcome;
}

/** A veto is a result here, not an error, because it has an event to log. */
function applyTransition(document: StateDocument, to: Stage, now: string): Change<Transition | string[]> {
  const state = readState(document);
  const from = state.position.stage;
  const blockers = gateBlockers(state, to);
  const pass = blockers.length === 0;
  if (pass && from === to) return { document, result: { from, to, state, noop: true } };

  const known = isStage(from) ? from : to;
  const event = { type: "state.transition", stage: pass ? to : known, payload: { from: known, to, blockers, pass } };
  if (!pass) return { document, result: blockers, event };

  let moved = setValue(document, "frontmatter", "stage", to);
  moved = setValue(moved, "frontmatter", "last_checkpoint", now);
  moved = setValue(moved, "position", "stage", to);
  moved = setValue(moved, "timestamps", `${to}_started_at`, now);
  return { document: moved, result: { from, to, state: readState(moved) }, event };
}
