// The part of the library that is quick to load, for a caller that needs the rest only where there is a store.
import { statIfPresent } from "../shared/storage/files.ts";
import { eventLogPath, locateStore } from "./store/location.ts";

/** Absolute paths. */
export interface DecisionStorePaths {
  folder: string;
  eventLog: string;
  exists: boolean;
}

/**
 * Where a project's store is or would be, honouring `DECISION_STATE_DIR`.
 *
 * @example
 * ```ts
 * const { folder, exists } = locateDecisions("/path/to/project"); // "/path/to/project/.claude-state"
 * ```
 */
export function locateDecisions(project: string): DecisionStorePaths {
  const location = locateStore(project);
  const exists = statIfPresent(location.folder)?.isDirectory ?? false;
  return { folder: location.folder, eventLog: eventLogPath(location), exists };
}
