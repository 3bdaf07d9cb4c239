import type { ListedTool } from "../tools/listing.ts";
import type { Toolset } from "../tools/toolset.ts";

export interface Prompt {
  name: string;
  description: string;
  arguments: { name: string; description: string; required: boolean }[];
  text(args: Record<string, string>): string;
}

export interface Resource {
  uri: string;
  name: string;
  description: string;
  mimeType: string;
  text: string;
}

/** A stdio MCP server. All but the handshake and the listing is loaded on first use. */
export interface ServerDefinition {
  name: string;
  /** Tells the model when to call what. It costs context in every conversation, so keep it short. */
  instructions?: string;
  listing: readonly ListedTool[];
  loadTools(): Promise<Toolset>;
  loadPrompts?(): Promise<readonly Prompt[]>;
  loadResources?(): Promise<readonly Resource[]>;
}
