// The library, for scripts. It takes the server's locks and keeps bytes as the server does, but logs no events.
import { resolve } from "node:path";
import { attempt, realPath } from "../shared/try_fs.ts";
import type { Environment } from "../shared/platform.ts";
import { quote } from "../shared/values.ts";
import { applyState } from "./document/apply_state.ts";
import { readState } from "./document/read_state.ts";
import { gateBlockers, stageAfter } from "./gates.ts";
import { eventsSetting, stateSetting } from "./settings.ts";
import type { State } from "./state.ts";
import { StateFile } from "./state_file.ts";
import { lockPathsFor } from "./state_lock.ts";
import { checkShape } from "./state_shape.ts";
import { invalid } from "./text_rules.ts";
import { type Transition, transitionStage } from "./transition.ts";
import { memberOf, type Stage, STAGES } from "./vocabulary.ts";

export { ToolError } from "../shared/errors.ts";
export { isFinished } from "./gates.ts";
export { isLockLeftOver } from "./lock_file.ts";
export type { Blocker, Decision, MustHave, State } from "./state.ts";
export { TransitionGateFailed } from "./transition.ts";
export { type Stage, STAGES, type Transition };

const files = new Map<string, StateFile>();

/** One for each path, so that calls made together take effect in order. */
function stateFileAt(path: string): StateFile {
  const absolute = resolve(path);
  const file = files.get(absolute) ?? new StateFile(absolute);
  files.set(absolute, file);
  return file;
}

/**
 * Reads the whole state, however long it is.
 *
 * @throws {ToolError} with the codes and kinds of the tools, as do `mutate` and `transition`.
 * @example
 * const { position, blockers } = await read(".design/STATE.md");
 * console.log(`${position.stage}: ${blockers.length} open`);
 */
export async function read(path: string): Promise<State> {
  return readState(await stateFileAt(path).read());
}

/**
 * Changes the state under the lock, rewriting only the lines that differ, and gives the state as it then reads.
 *
 * @param change May edit its argument and return it. It runs again if the file changes meanwhile.
 * @example
 * await mutate(".design/STATE.md", (state) => ({ ...state, blockers: [] }));
 */
export async function mutate(path: string, change: (state: State) => State): Promise<State> {
  let thrown: { error: unknown } | undefined;
  const state = await stateFileAt(path).update((document) => {
    let wanted: State;
    try {
      wanted = change(readState(document));
    } catch (error) {
      // The caller's own error goes back as it is, not as an I/O failure.
      thrown = { error };
      return { document, result: readState(document) };
    }
    checkShape(wanted);
    const edited = applyState(document, wanted);
    return { document: edited, result: readState(edited) };
  });
  if (thrown) throw thrown.error;
  return state;
}

/**
 * Moves one stage forward, if the gate allows it. `pass` and `blockers` are as get-design-done's own library gives them.
 *
 * @throws {TransitionGateFailed} on a veto.
 * @example
 * const { pass, state } = await transition(".design/STATE.md", "explore");
 */
export async function transition(path: string, to: Stage): Promise<Transition & { pass: true; blockers: [] }> {
  const stage = memberOf(STAGES, String(to));
  if (!stage) throw invalid("STAGE_INVALID", `${quote(to)} is not a stage. Use one of: ${STAGES.join(", ")}.`);
  return { ...await transitionStage(stateFileAt(path), stage), pass: true, blockers: [] };
}

/**
 * The next stage and what its gate still needs, or `undefined` where there is no next stage.
 *
 * @example
 * nextGate(await read(".design/STATE.md")); // { to: "plan", needs: ["No connection has been probed. …"] }
 */
export function nextGate(state: State): { to: Stage; needs: string[] } | undefined {
  const to = stageAfter(state.position.stage);
  return to && { to, needs: gateBlockers(state, to) };
}

/**
 * The files of a server launched in `root` with that environment, as absolute paths. None of them need exist.
 *
 * @example
 * const state = await read(locate(Deno.cwd(), Deno.env.toObject()).state);
 */
export function locate(root: string, env: Environment): { state: string; events: string; locks: string[] } {
  const state = stateSetting(resolve(root), env).absolute;
  const real = (attempt(() => Deno.lstatSync(state).isSymlink) && realPath(state)) || state;
  return { state, events: eventsSetting(root, env).absolute, locks: lockPathsFor({ configured: state, real }) };
}
