import { ToolError } from "../../shared/errors.ts";
import type { JsonObject } from "../../shared/values.ts";
import { FORMAT } from "../model/entry.ts";
import type { StoreLocation } from "./location.ts";
import { parseStored, type Problem, problemFrom, readStoredBytes, shownPath } from "./record_files.ts";

export const STATE_FILE = "state.json";

export interface StateFile {
  state: JsonObject;
  /** Absent if there is no file. */
  bytes?: Uint8Array;
}

export function initialState(): JsonObject {
  return { format: FORMAT, goals: [], constraints: [], facts: [], assumptions: [], risks: [] };
}

/** @throws {ToolError} if the file is broken, conflicted or of a newer format. */
export function readState(location: StoreLocation): StateFile {
  const bytes = readStoredBytes(location, STATE_FILE);
  if (!bytes) return { state: initialState() };
  try {
    return { state: { format: FORMAT, ...parseStored(location, STATE_FILE, bytes) }, bytes };
  } catch (error) {
    if (!(error instanceof ToolError) || error.code !== "FILE_CONFLICTED") throw error;
    const message = `${shownPath(location, STATE_FILE)} has a git conflict. ` +
      "Run `decision-state resolve-merge` to keep both sides' changes.";
    throw new ToolError(error.kind, error.code, message, error.context);
  }
}

/** For calls that can go on without the state. */
export function tryReadState(location: StoreLocation): { state: JsonObject; problem?: Problem } {
  try {
    return readState(location);
  } catch (error) {
    return { state: {}, problem: problemFrom(error, location, STATE_FILE) };
  }
}
