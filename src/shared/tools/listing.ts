import type { ToolAnnotations } from "./define_tool.ts";
import type { JsonSchema } from "./json_schema.ts";

/** A tool as `tools/list` shows it. Listings are generated ahead of time, so that starting needs no zod. */
export interface ListedTool {
  name: string;
  description: string;
  inputSchema: JsonSchema;
  annotations: ToolAnnotations;
}

/** Types an imported `listing.generated.json`. `generate --check` verifies its shape. */
export function asListing(generated: readonly { name: string }[]): readonly ListedTool[] {
  return generated as readonly ListedTool[];
}
