import type { Envelope } from "../tools/envelope.ts";
import type { ListedTool } from "../tools/listing.ts";
import type { Toolset } from "../tools/toolset.ts";
import type { JsonObject } from "../values.ts";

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
  /**
   * Where the server keeps its state, as configured or by default, such as `.claude-state`. A server that gives this
   * looks for the project among the client's roots when it is started outside one.
   */
  statePath?: string;
  /** Works in another worktree of the repository for as long as that is the client's root. */
  followsWorktrees?: boolean;
  /** @param folder The folder to work in, which need not be the process's own. */
  loadTools(folder: string): Promise<Toolset>;
  /** Shapes a tool's result. The default sends the envelope itself. */
  toResult?(envelope: Envelope): JsonObject;
  loadPrompts?(): Promise<readonly Prompt[]>;
  loadResources?(): Promise<readonly Resource[]>;
}
