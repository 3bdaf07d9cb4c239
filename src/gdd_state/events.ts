import { appendEvent, newEventSessionId, readLinesBackward } from "../shared/storage/jsonl.ts";
import { asObject, sameValue, tryParseJson } from "../shared/values.ts";
import { readFrontmatter, readPosition } from "./document/key_values.ts";
import { type PathSetting, refuseStrayFolder } from "./settings.ts";
import type { EventSink } from "./state_file.ts";
import { isStage } from "./vocabulary.ts";

/** Logs changes in the shape that the pipeline's own tools read. */
export function eventLog(setting: PathSetting): EventSink {
  const sessionId = newEventSessionId("gdd-mcp");
  const origin = { pid: Deno.pid, host: Deno.hostname(), source: "event-stream" };
  return ({ type, payload, stage }, document) => {
    const current = readPosition(document).stage;
    appendEvent(setting.absolute, {
      type,
      timestamp: new Date().toISOString(),
      sessionId,
      stage: stage ?? (isStage(current) ? current : undefined),
      cycle: readFrontmatter(document).cycle || undefined,
      payload,
      _meta: origin,
    }, { beforeCreate: () => refuseStrayFolder(setting) });
  };
}

/** When an entry was last added, in milliseconds since the epoch, if the log has it. */
export function timeAdded(setting: PathSetting, entry: { text: string }): number | undefined {
  for (const line of readLinesBackward(setting.absolute)) {
    if (!line.includes(JSON.stringify(entry.text))) continue;
    const { timestamp, payload } = asObject(tryParseJson(line));
    const { appended, must_have, action } = asObject(asObject(payload).diff);
    if (action !== "update" && sameValue(appended ?? must_have, entry)) return Date.parse(String(timestamp));
  }
  return undefined;
}
