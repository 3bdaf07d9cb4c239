import { logLine } from "../shared/stdio.ts";
import { appendEvent, newEventSessionId } from "../shared/storage/event_log.ts";
import { messageOf } from "../shared/values.ts";
import { readFrontmatter, readPosition } from "./document/key_values.ts";
import { type PathSetting, refuseStrayFolder } from "./settings.ts";
import type { EventSink } from "./state_file.ts";
import { isStage } from "./vocabulary.ts";

/** Logs changes in the shape that the pipeline's own tools read. */
export function eventLog(setting: PathSetting): EventSink {
  const sessionId = newEventSessionId("gdd-mcp");
  const origin = { pid: Deno.pid, host: Deno.hostname(), source: "event-stream" };
  return ({ type, payload, stage }, document) => {
    try {
      refuseStrayFolder(setting);
    } catch (error) {
      return logLine(`Could not log an event: ${messageOf(error)}`);
    }
    const current = readPosition(document).stage;
    appendEvent(setting.absolute, {
      type,
      timestamp: new Date().toISOString(),
      sessionId,
      stage: stage ?? (isStage(current) ? current : undefined),
      cycle: readFrontmatter(document).cycle || undefined,
      payload,
      _meta: origin,
    });
  };
}
