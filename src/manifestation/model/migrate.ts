// Format 1 of state.json had one checkpoint for the whole project, and kept unproven commits on the branch.
import { asObject, isObject, type JsonObject, objectsIn } from "../../shared/values.ts";
import { FORMAT } from "./state.ts";

/** A parsed state.json in the current format. What is not valid is left for the schema to name. */
export function migrateState(stored: JsonObject): JsonObject {
  if (Number(stored.format) !== 1) return stored;
  const { work, leftovers: _leftovers, ...state } = stored;
  const { task_id, base, red, green } = asObject(work);
  const head = green ?? red;
  // A writer's uncommitted files lay in the user's checkout, so that writer is called again.
  const checkpoint = { base, red, green, step: green ? "green" : "red" };
  const isInHand = (progress: JsonObject): boolean => progress.task_id === task_id && progress.status === "IN_PROGRESS";
  // Format 1 counted a cost that the agent did not report as 0.
  const unknownCost = state.cost_usd === 0 && state.agent_calls !== 0 ? { cost_usd: null } : {};
  const migrateProgress = (progress: JsonObject): JsonObject => ({
    ...progress,
    ...objectsIn(progress.history).length > 0 && unknownCost,
    ...isInHand(progress) && head !== undefined && { work: checkpoint },
  });
  return {
    ...state,
    ...unknownCost,
    format: FORMAT,
    progress: Array.isArray(state.progress)
      ? state.progress.map((progress) => isObject(progress) ? migrateProgress(progress) : progress)
      : state.progress,
    ...head !== undefined && { unproven: { base, head } },
  };
}
