import { readJsonLines } from "../../shared/storage/jsonl.ts";
import { attempt } from "../../shared/try_fs.ts";
import { asObject, type JsonObject } from "../../shared/values.ts";
import { newestFirst } from "../model/entry.ts";
import { eventFor } from "../rules/events.ts";
import { eventLogPath } from "../store/location.ts";
import { readRecord } from "../store/record_files.ts";
import type { View } from "../store/view.ts";

/** Events for the records that this checkout's log does not know, such as those that came through git. Newest first. */
export function* unloggedEvents({ catalog, location }: View): Generator<JsonObject> {
  const log = readJsonLines(eventLogPath(location));
  const logged = new Set(log.map(({ payload }) => asObject(payload).id));
  // An import logs one event for all its records.
  const hasImported = log.some(({ type }) => type === "adr.imported");
  const entries = catalog.all().filter(({ id, date, sourcePath }) =>
    date && !logged.has(id) && !(sourcePath && hasImported)
  );
  for (const entry of entries.sort(newestFirst)) {
    const { id, type, title, date } = entry;
    // As it was recorded: its revisions are events of their own.
    const record = { title, ...attempt(() => readRecord(location, entry.file)), id };
    yield { ...eventFor(type, record), timestamp: date };
  }
}
