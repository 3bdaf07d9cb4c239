import type { JsonObject } from "../values.ts";
import { VERSION } from "../version.ts";
import type { ServerDefinition } from "./server_definition.ts";

/** Newest first. A test holds this equal to the SDK's list, which cannot be read without loading the SDK. */
export const PROTOCOL_VERSIONS = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05", "2024-10-07"] as const;

type Identity = Pick<ServerDefinition, "name" | "instructions" | "loadPrompts" | "loadResources">;

export function capabilitiesOf(server: Identity): JsonObject {
  return { tools: {}, ...server.loadPrompts && { prompts: {} }, ...server.loadResources && { resources: {} } };
}

export function initializeResult(server: Identity, params: JsonObject): JsonObject {
  return {
    protocolVersion: PROTOCOL_VERSIONS.find((version) => version === params.protocolVersion) ?? PROTOCOL_VERSIONS[0],
    capabilities: capabilitiesOf(server),
    serverInfo: { name: server.name, version: VERSION },
    instructions: server.instructions,
  };
}
