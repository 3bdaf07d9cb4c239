import { join } from "node:path";
import { EventLog } from "../../src/gsd_workflow/events/event_log.ts";
import { assert } from "../support/assert.ts";

Deno.test("an event's time is the clock's, to the millisecond and across seconds", () => {
  const [folder, realNow] = [Deno.makeTempDirSync(), Date.now];
  const log = new EventLog(join(folder, "events.jsonl"), undefined);
  const times = [0, 7, 10, 99, 100, 999, 1000, 61_005, 3].map((ms) => Date.UTC(2030, 11, 31, 23, 59, 59) + ms);
  try {
    for (const time of times) {
      Date.now = () => time;
      log.append("ready", {});
    }
    const logged = Deno.readTextFileSync(log.path!).trim().split("\n").map((line) => JSON.parse(line).ts);
    assert.deepEqual(logged, times.map((time) => new Date(time).toISOString()));
  } finally {
    Date.now = realNow;
    log.close();
    Deno.removeSync(folder, { recursive: true });
  }
});
