// What the client talks to when there is no GSD server: one tool, which says why.
import type { Line } from "../../shared/lines.ts";
import { initializeResult } from "../../shared/mcp/handshake.ts";
import { errorReply, METHOD_NOT_FOUND, parseMessage, resultReply } from "../../shared/mcp/json_rpc.ts";
import { type JsonObject, quote } from "../../shared/values.ts";
import type { MountStatus } from "../mount.ts";

const STATUS_TOOL = {
  name: "workflow_mount_status",
  description: "Say why GSD's workflow tools are not mounted here, and what would mount them.",
  inputSchema: { type: "object", properties: {} },
  annotations: { readOnlyHint: true },
};

/** The reply that a line is owed, if any. */
export function statusReply(line: Line, status: MountStatus, explanation: string): JsonObject | undefined {
  const message = parseMessage(line);
  if (message.kind === "invalid") return message.reply;
  if (message.kind !== "request") return undefined;
  const { id, method, params } = message;
  switch (method) {
    case "initialize":
      return resultReply(id, initializeResult({ name: "gsd-workflow", instructions: explanation }, params));
    case "ping":
      return resultReply(id, {});
    case "tools/list":
      return resultReply(id, { tools: [STATUS_TOOL] });
    case "tools/call":
      return resultReply(
        id,
        params.name === STATUS_TOOL.name
          ? { content: [{ type: "text", text: JSON.stringify(status) }], structuredContent: status }
          : { content: [{ type: "text", text: `Cannot call ${quote(params.name)}. ${explanation}` }], isError: true },
      );
    default:
      return errorReply(id, METHOD_NOT_FOUND, `Method not found: ${quote(method)}. Call tools/list to see the tools.`);
  }
}
