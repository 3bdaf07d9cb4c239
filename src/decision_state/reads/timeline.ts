import { posix } from "node:path";
import { readJsonLines } from "../../shared/storage/jsonl.ts";
import { attempt } from "../../shared/try_fs.ts";
import { asObject, compareText, type JsonObject } from "../../shared/values.ts";
import { type Entry, newestFirst } from "../model/entry.ts";
import { eventFor, type RecordEvent } from "../rules/events.ts";
import { eventLogPath, type StoreLocation } from "../store/location.ts";
import { readRecord, statInside } from "../store/record_files.ts";
import type { View } from "../store/view.ts";

/** An event's record is read only when the event is taken, since callers want the newest few. */
type PendingEvent = { timestamp: string; read(): RecordEvent };

/** Events for the records that this checkout's log does not know, such as those that came through git. Newest first. */
export function* unloggedEvents({ catalog, location }: View): Generator<JsonObject> {
  const log = readJsonLines(eventLogPath(location));
  const logged = new Set(log.map(({ payload }) => asObject(payload).id));
  // An import logs one event for all its records.
  const hasImported = log.some(({ type }) => type === "adr.imported");
  const entries = catalog.all().filter(({ id, sourcePath }) => !logged.has(id) && !(sourcePath && hasImported));
  const { undatedImports = [], others = [] } = Object.groupBy(
    entries.sort(newestFirst),
    ({ date, sourcePath }) => !date && sourcePath ? "undatedImports" : "others",
  );
  const events = others.map((entry): PendingEvent => {
    const { id, type, title, file } = entry;
    // As it was recorded: its revisions are events of their own.
    const read = (): RecordEvent => eventFor(type, { title, ...attempt(() => readRecord(location, file)), id });
    return { timestamp: timeOf(location, entry), read };
  });
  // Many teams date no record. With an event each, those would crowd out all recent work in a fresh clone.
  const [sample] = undatedImports;
  if (sample) {
    const folders = [...new Set(undatedImports.map(({ sourcePath = "" }) => posix.dirname(sourcePath)))];
    const payload = { count: undatedImports.length, folders };
    events.push({ timestamp: timeOf(location, sample), read: () => ({ type: "adr.imported", payload }) });
  }
  for (const { timestamp, read } of events.sort((left, right) => compareText(right.timestamp, left.timestamp))) {
    yield { ...read(), timestamp };
  }
}

/** A record's date or, if it has none, when its file was written in this checkout. */
function timeOf(location: StoreLocation, { date, file }: Entry): string {
  return date ?? attempt(() => statInside(location, file)?.mtime?.toISOString()) ?? "";
}
