// What the client talks to when there is no GSD server: one tool, which says why.
import type { ServerDefinition } from "../../shared/mcp/server_definition.ts";
import { type Envelope, failure, success } from "../../shared/tools/envelope.ts";
import type { ListedTool } from "../../shared/tools/listing.ts";
import { type JsonObject, quote } from "../../shared/values.ts";
import type { MountStatus } from "../mount.ts";

/**
 * The relay's only tool of its own.
 *
 * @example
 * ```ts
 * console.log(STATUS_TOOL.name);
 * ```
 */
export const STATUS_TOOL: ListedTool = {
  name: "workflow_mount_status",
  description: "Say why GSD's workflow tools are not mounted here, and what would mount them.",
  inputSchema: { type: "object", properties: {} },
  annotations: { readOnlyHint: true, openWorldHint: false },
};

export function statusServer(status: MountStatus, explanation: string): ServerDefinition {
  const call = (name: string): Promise<Envelope> =>
    Promise.resolve(
      name === STATUS_TOOL.name ? success(status) : failure(`Cannot call ${quote(name)}. ${explanation}`),
    );
  return {
    name: "gsd-workflow",
    instructions: explanation,
    listing: [STATUS_TOOL],
    loadTools: () => Promise.resolve({ call, waits: () => false, render: () => undefined }),
    toResult,
  };
}

/** The reply is what `discover --json` prints, with no envelope around it. */
function toResult(envelope: Envelope): JsonObject {
  return envelope.success
    ? { content: [{ type: "text", text: JSON.stringify(envelope.data) }], structuredContent: envelope.data }
    : { content: [{ type: "text", text: envelope.error.message }], isError: true };
}
