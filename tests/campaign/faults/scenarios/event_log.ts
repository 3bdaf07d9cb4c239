import { MAX_LOG_BYTES } from "../../../../src/shared/storage/jsonl.ts";
import type { Arguments, Ground } from "../ground.ts";
import type { Commands, Scenario } from "../scenario.ts";

function record(title: string): Arguments {
  return ["decision-state", "record-decision", "--title", title, "--decision", title];
}

export const scenarios: readonly Scenario[] = [{
  name: "rotating a full event log",
  slow: true,
  async prepare(ground: Ground): Promise<Commands> {
    await ground.must(...record("Use metres"));
    const line = `${JSON.stringify({ type: "filler", text: "x".repeat(1024) })}\n`;
    ground.write(".claude-state/.local/events.jsonl", line.repeat(MAX_LOG_BYTES / 1024));
    return { write: record("Show the moon"), read: ["decision-state", "get-state"] };
  },
}];
