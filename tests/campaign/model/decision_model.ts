// What update_state and get_state do, written from the manual and sharing no code with decision-state.
import { isDeepStrictEqual } from "node:util";
import { isObject, type JsonObject } from "../../../src/shared/values.ts";
import { dataOf, type Operation, orderFindings, unexplained } from "./history.ts";

interface Model {
  state: JsonObject;
  /** The record of the latest change. */
  update?: JsonObject;
}

const INITIAL: Model = { state: { format: 1, goals: [], constraints: [], facts: [], assumptions: [], risks: [] } };

/** The calls set top-level keys, and append to and remove from `facts`. */
function edited(state: JsonObject, { patch, append, remove }: JsonObject): JsonObject {
  const factsIn = (holder: unknown): unknown[] => isObject(holder) ? [holder.facts].flat() : [];
  const facts = [...new Set([...factsIn(state), ...factsIn(append)])].filter((fact) => !factsIn(remove).includes(fact));
  return { ...state, ...isObject(patch) && patch, facts };
}

/** @param updates The records in `updates/`, each of which has its call's tag as its reason. */
export function judgeUpdates(history: readonly Operation[], updates: readonly JsonObject[]): string[] {
  const byReason = new Map(updates.map((update) => [update.reason, update]));
  const calls = history.filter(({ tool }) => tool === "update_state" || tool === "get_state");
  const undone = calls.filter(({ tool, reply, args }) =>
    tool === "update_state" && !reply && !byReason.has(args.reason)
  );

  /** A read takes no lock, so it may see a write that a kill then kept from being committed. */
  function couldRead({ state }: Model, read: Operation): boolean {
    const overlapping = undone.filter(({ sentAt, endedAt }) => sentAt < read.endedAt && endedAt > read.sentAt);
    return [state, ...overlapping.map(({ args }) => edited(state, args))]
      .some((candidate) => isDeepStrictEqual(candidate, dataOf(read)?.state));
  }

  function step(model: Model, operation: Operation): Model[] {
    const { tool, args, reply } = operation;
    if (tool === "get_state") return !reply || couldRead(model, operation) ? [model] : [];
    const update = byReason.get(args.reason);
    if (!reply && !update) return [model];
    if (args.expected_revision !== undefined && args.expected_revision !== model.update?.revision) {
      return !update && reply?.success === false && reply.error.code === "STALE_REVISION" ? [model] : [];
    }
    const state = edited(model.state, args);
    if (isDeepStrictEqual(state, model.state)) return !update && dataOf(operation)?.update_id === null ? [model] : [];
    const changes = Object.keys(state).filter((key) => !isDeepStrictEqual(state[key], model.state[key]))
      .map((key) => ({ path: `/${key}`, ...key in model.state && { before: model.state[key] }, after: state[key] }));
    const fits = update && (!reply || dataOf(operation)?.update_id === update.id) &&
      isDeepStrictEqual([update.parents, update.changes], [model.update ? [model.update.id] : [], changes]);
    return fits ? [{ state, update }] : [];
  }

  return orderFindings(unexplained(calls, INITIAL, step));
}
