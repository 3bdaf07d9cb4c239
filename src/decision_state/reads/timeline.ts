import { readJsonLines } from "../../shared/storage/jsonl.ts";
import { asObject, type JsonObject } from "../../shared/values.ts";
import { newestFirst } from "../model/entry.ts";
import { eventFor } from "../rules/events.ts";
import { eventLogPath } from "../store/location.ts";
import type { View } from "../store/view.ts";

/** Events for the records that this checkout's log does not know, such as those that came through git. Newest first. */
export function* unloggedEvents({ catalog, location, contentOf }: View): Generator<JsonObject> {
  const log = readJsonLines(eventLogPath(location));
  const logged = new Set(log.map(({ payload }) => asObject(payload).id));
  // An import logs one event for all its records.
  const hasImported = log.some(({ type }) => type === "adr.imported");
  const entries = catalog.all().filter(({ id, date, sourcePath }) =>
    date && !logged.has(id) && !(sourcePath && hasImported)
  );
  for (const entry of entries.sort(newestFirst)) {
    const { id, type, title, date } = entry;
    yield { ...eventFor(type, { ...contentOf(entry), id, title }), timestamp: date };
  }
}
