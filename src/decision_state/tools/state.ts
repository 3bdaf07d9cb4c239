import * as z from "zod";
import { ToolError } from "../../shared/errors.ts";
import { defineTool, DESTRUCTIVE, READ_ONLY } from "../../shared/tools/define_tool.ts";
import { jsonObject } from "../../shared/tools/fields.ts";
import { clip, isObject, type JsonObject, quote } from "../../shared/values.ts";
import { countRecords, currentSession, recentDecisions } from "../reads/overview.ts";
import { shrink, shrinkEach, sizeOf } from "../rules/shrink.ts";
import { contentHash, pointerTo, stepsOf, valueAt } from "../model/json_values.ts";
import { readState, STATE_FILE } from "../store/state_file.ts";
import { updateState } from "../writes/update_state.ts";
import { RECORD_TYPES } from "../model/entry.ts";
import { shownPath } from "../store/record_files.ts";
import type { Store } from "../store/store.ts";
import { recordSummary, truncated } from "./fields.ts";
import { Reply } from "./reply.ts";

const RECENT_DECISIONS = 5;
const MAX_RECENT_LENGTH = 3_000;
const MAX_CHANGED_LENGTH = 2_000;

const count = z.int();

export const getStateTool = defineTool({
  name: "get_state",
  description: "Read the project's goals, constraints, facts, assumptions and risks, with the latest decisions.",
  annotations: READ_ONLY,
  input: z.object({ path: z.string().optional().describe("JSON Pointer, such as /risks") }),
  output: z.object({
    state: z.unknown(),
    revision: z.string(),
    counts: z.object({
      decisions: count,
      evidence: count,
      reflections: count,
      sessions: count,
      briefs: count,
      updates: count,
    }),
    recent: z.array(recordSummary),
    state_dir: z.string(),
    truncated,
  }),
  run: async ({ path = "" }, store: Store, call) => {
    const reply = new Reply(call);
    const view = await reply.read(store);
    const { state } = readState(store.location);
    const data = {
      state: partOf(state, path),
      revision: await contentHash(state),
      counts: countRecords(view),
      recent: shrinkEach(await recentDecisions(view, RECENT_DECISIONS), MAX_RECENT_LENGTH),
      state_dir: store.location.folder,
    };
    const file = shownPath(store.location, STATE_FILE);
    return reply.sendCut(data, "state", `Ask for one part with path, such as /risks or /risks/0, or read ${file}.`);
  },
});

function partOf(state: JsonObject, path: string): unknown {
  const steps = stepsOf(path);
  const value = valueAt(state, steps);
  if (value !== undefined) return value;
  if (path === "/") return state;
  const reached = steps.slice(0, steps.findIndex((_, at) => valueAt(state, steps.slice(0, at + 1)) === undefined));
  const parent = valueAt(state, reached);
  const holds = isObject(parent) ? `the keys ${clip(Object.keys(parent).join(", "), 500)}` : quote(parent);
  const message = `The state has nothing at ${quote(path)}. ${clip(pointerTo(reached), 200) || "It"} holds ${holds}.`;
  throw new ToolError("validation", "UNKNOWN_PATH", message, { path: clip(path, 200) });
}

export const updateStateTool = defineTool({
  name: "update_state",
  description: "Change the standing state. Edit lists with append and remove: patch replaces a list whole.",
  annotations: DESTRUCTIVE,
  input: z.object({
    patch: jsonObject().optional().describe("JSON Merge Patch; null deletes a key"),
    append: jsonObject().optional().describe('Items by list, such as {"risks":["…"]}'),
    remove: jsonObject().optional().describe("Like append"),
    reason: z.string().optional(),
    expected_revision: z.string().optional().describe("Refuse if the state has changed since"),
  }),
  output: z.object({
    revision: z.string(),
    update_id: z.string().nullable(),
    changed: z.array(z.string()),
    removed: z.array(z.object({ path: z.string(), item: z.unknown() })),
    truncated,
  }),
  run: async (request, store: Store, call) => {
    const reply = new Reply(call);
    const { patch, append, remove } = request;
    if (!patch && !append && !remove) reply.warn("Nothing changed: give patch, append or remove.");
    const updated = await reply.write(store, request, updateState);
    const rest = `The record ${updated.update_id} in the updates folder has every change.`;
    if (sizeOf(updated.changed) > MAX_CHANGED_LENGTH) reply.warn(`${updated.changed.length} paths changed. ${rest}`);
    return reply.sendCut({ ...updated, changed: shrink(updated.changed, MAX_CHANGED_LENGTH) }, "removed", rest);
  },
});

export const getSessionTool = defineTool({
  name: "get_session",
  description: "List what this checkout and branch recorded in the current session.",
  annotations: READ_ONLY,
  input: z.object({}),
  output: z.object({
    session: z.object({
      id: z.string(),
      branch: z.string().nullable(),
      started_at: z.string().nullable(),
      updated_at: z.string().nullable(),
      records: z.array(z.object({ id: z.string(), type: z.enum(RECORD_TYPES), title: z.string() })),
      omitted: count.optional(),
    }).nullable(),
  }),
  run: async (_, store: Store, call) => {
    const reply = new Reply(call);
    const session = currentSession(await reply.read(store));
    if (!session || sizeOf({ session }) <= reply.room()) return reply.send({ session });
    reply.warn("Only the session's latest records fit. Page through the earlier ones with search_state.");
    let room = reply.room() - sizeOf({ session: { ...session, records: [] } });
    const omitted = session.records.findLastIndex((record) => (room -= sizeOf(record) + 1) < 0) + 1;
    return reply.send({ session: { ...session, records: session.records.slice(omitted), omitted } });
  },
});
