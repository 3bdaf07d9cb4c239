import { clip, type JsonObject, objectsIn } from "../../shared/values.ts";
import { MAX_TITLE_LENGTH, type RecordType } from "../model/entry.ts";
import { textOf } from "../model/stored_values.ts";

export type RecordEvent = { type: string; payload: JsonObject };

/** The event that stands for a record in the timeline. */
export function eventFor(type: RecordType, record: JsonObject): RecordEvent {
  const { id, title, status, supersedes, outcome, decision_id, branch, reason, revision, changes } = record;
  const summary = clip(textOf(record.summary) ?? "", MAX_TITLE_LENGTH);
  switch (type) {
    case "decision":
      return { type: "decision.recorded", payload: { id, title, status, supersedes } };
    case "revision": {
      const changed = [...Object.keys(changes ?? {}), ...record.confirmed_evidence ? ["evidence"] : []];
      return { type: "decision.revised", payload: { id, decision_id, changed, reason } };
    }
    case "evidence":
      return { type: "evidence.recorded", payload: { id, summary } };
    case "reflection":
      return { type: "reflection.recorded", payload: { id, summary, outcome, decision_id } };
    case "session":
      return { type: "session.started", payload: { id, branch } };
    case "update":
      return {
        type: "state.updated",
        payload: { id, changed: objectsIn(changes).map(({ path }) => path), reason, revision },
      };
  }
}
