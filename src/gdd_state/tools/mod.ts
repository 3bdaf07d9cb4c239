import { redact } from "../../shared/storage/redact.ts";
import type { Tool } from "../../shared/tools/define_tool.ts";
import { bindTools, type Toolset } from "../../shared/tools/toolset.ts";
import { plainName } from "../tool_names.ts";
import { addBlocker, resolveBlocker } from "./blockers.ts";
import { probeConnections } from "./connections.ts";
import { type Context, createContext } from "./context.ts";
import { addDecision, addMustHave } from "./entries.ts";
import { frontmatterUpdate } from "./frontmatter.ts";
import { get } from "./get.ts";
import { checkpoint, setStatus, transition, updateProgress } from "./position.ts";

export const tools: readonly Tool<Context>[] = [
  get,
  addBlocker,
  addDecision,
  addMustHave,
  checkpoint,
  frontmatterUpdate,
  probeConnections,
  resolveBlocker,
  setStatus,
  transition,
  updateProgress,
];

/** Keeps secrets out of the state file, which is committed and shown to models. */
function redacting(tool: Tool<Context>): Tool<Context> {
  // These store none of their arguments.
  if (tool.name === get.name || tool.name === resolveBlocker.name) return tool;
  return {
    ...tool,
    run(args, context, call): ReturnType<Tool<Context>["run"]> {
      const found = new Set<string>();
      const redacted = redact(args, found);
      if (found.size > 0) call.warn(`What looked like a secret was stored as [REDACTED:…]: ${[...found].join(", ")}`);
      return tool.run(redacted, context, call);
    },
  };
}

export function toolsFor(folder: string, listedPrefix: string): Toolset {
  return bindTools(tools.map(redacting), createContext(folder, Deno.env.toObject()), {
    limits: { maxStringLength: 8192, maxDepth: 32, maxBytes: 65_536 },
    // The pipeline's skills send arguments that no tool has, and expect the call to work.
    unknownArguments: "warn",
    plainName: (name) => tools.some((tool) => tool.name === name) ? name : plainName(name, listedPrefix),
  });
}
