import type { JsonObject } from "../values.ts";
import { VERSION } from "../version.ts";
import type { ServerDefinition } from "./server_definition.ts";

/** The SDK's versions, newest first, without 2025-03-26: that one requires batches, which are refused. */
export const PROTOCOL_VERSIONS = ["2025-11-25", "2025-06-18", "2024-11-05", "2024-10-07"] as const;

type Identity = Pick<ServerDefinition, "name" | "instructions" | "loadPrompts" | "loadResources">;

export function capabilitiesOf(server: Identity): JsonObject {
  return { tools: {}, ...server.loadPrompts && { prompts: {} }, ...server.loadResources && { resources: {} } };
}

export function initializeResult(server: Identity, params: JsonObject): JsonObject {
  return {
    protocolVersion: agreedVersion(params.protocolVersion),
    capabilities: capabilitiesOf(server),
    serverInfo: { name: server.name, version: VERSION },
    instructions: server.instructions,
  };
}

/** The newest version that is no newer than the client's, since a client knows older versions but not newer ones. */
function agreedVersion(requested: unknown): string {
  return PROTOCOL_VERSIONS.find((version) => version <= String(requested)) ?? PROTOCOL_VERSIONS[0];
}
