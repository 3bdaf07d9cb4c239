import { appendEvent, newEventSessionId } from "../shared/storage/jsonl.ts";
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
