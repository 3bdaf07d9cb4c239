import { checkArguments } from "../../shared/tools/check_arguments.ts";
import type { Tool } from "../../shared/tools/define_tool.ts";
import { toJsonSchema } from "../../shared/tools/json_schema.ts";
import { bindTools, type Toolset } from "../../shared/tools/toolset.ts";
import { MAX_DEPTH } from "../rules/state_changes.ts";
import type { Store } from "../store/store.ts";
import {
  forgetTool,
  recordDecisionTool,
  recordEvidenceTool,
  reflectOutcomeTool,
  reviseDecisionTool,
} from "./records.ts";
import { getTaskContextTool, searchStateTool } from "./search.ts";
import { getSessionTool, getStateTool, updateStateTool } from "./state.ts";

export const tools: readonly Tool<Store>[] = [
  getStateTool,
  updateStateTool,
  recordEvidenceTool,
  recordDecisionTool,
  getTaskContextTool,
  searchStateTool,
  getSessionTool,
  reflectOutcomeTool,
  reviseDecisionTool,
  forgetTool,
];

const limits = { maxStringLength: 8_000, maxListItems: 100, maxDepth: MAX_DEPTH, maxBytes: 64 * 1024 };

export function toolsFor(store: Store): Toolset {
  return bindTools(tools, store, { limits });
}

/** Holds a request that came as a function call to the rules of its tool. @throws {ToolError} */
export function checkRequest(name: string, request: unknown): void {
  for (const tool of tools.filter((tool) => tool.name === name)) {
    checkArguments(request, tool, toJsonSchema(tool.input, "input"), { limits }, { warn: () => {} });
  }
}
