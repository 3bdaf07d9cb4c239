import { LogFollower } from "../../shared/storage/jsonl.ts";
import { sleep } from "../../shared/time.ts";
import { tryParseJson } from "../../shared/values.ts";
import { type Problem, readOrReport } from "./problems.ts";
import { oldestFirst, type Source, type TimelineEvent } from "./event.ts";
import { type EventFilter, latestEvents, wantedEvent } from "./latest.ts";
import { findLogs } from "./logs.ts";

/** Polling needs no folder to exist, and works on network drives, where a watch reports nothing. */
const POLL_MS = 200;

/** The latest events, then each new batch, for ever. Each round looks for logs anew, since projects come and go. */
export async function* followEvents(
  root: string,
  sources: readonly Source[],
  request: EventFilter & { limit: number },
): AsyncGenerator<{ events: TimelineEvent[]; problems: Problem[] }> {
  const followers = new Map<string, LogFollower>();
  function followerOf(path: string): LogFollower {
    const follower = followers.get(path) ?? new LogFollower(path);
    followers.set(path, follower);
    return follower;
  }

  const problems: Problem[] = [];
  const present = [];
  for (const log of await findLogs(root, sources, problems)) {
    present.push({
      ...log,
      end: await readOrReport(log.source, problems, () => followerOf(log.path).skipToEnd()) ?? 0,
    });
  }
  yield { events: await latestEvents(present, request, problems), problems };

  while (true) {
    const problems: Problem[] = [];
    const events: TimelineEvent[] = [];
    let isBehind = false;
    for (const log of await findLogs(root, sources, problems)) {
      for (const text of await readOrReport(log.source, problems, () => followerOf(log.path).take()) ?? []) {
        const event = wantedEvent(log, tryParseJson(text), request);
        if (event) events.push(event);
        isBehind = true;
      }
    }
    yield { events: events.sort(oldestFirst), problems };
    await sleep(isBehind ? 0 : POLL_MS);
  }
}
