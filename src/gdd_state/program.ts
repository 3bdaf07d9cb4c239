import { printEnvelope } from "../shared/cli/output.ts";
import type { Command, Invocation, Program } from "../shared/cli/program.ts";
import { JSON_OPTION } from "../shared/cli/tool_command.ts";
import { serveMcp } from "../shared/mcp/serve.ts";
import { success } from "../shared/tools/envelope.ts";
import { asListing } from "../shared/tools/listing.ts";
import type { Toolset } from "../shared/tools/toolset.ts";
import generated from "./listing.generated.json" with { type: "json" };
import { DEFAULT_STATE_PATH } from "./settings.ts";
import { TOOL_PREFIX } from "./tool_names.ts";

const NAME = "gdd-state";

const INSTRUCTIONS = "Keeps .design/STATE.md for the design pipeline (brief, explore, plan, design, verify). " +
  "Use these tools, not file edits. Open a stage with transition_stage and get; record decisions, must-haves and " +
  "blockers as they arise; close it with set_status and checkpoint.";

const NOTES = `Register it with Claude Code, so that the model sees mcp__hone_state__get and so on:
  claude mcp add hone_state -e GDD_TOOL_PREFIX= -- /path/to/gdd-state
For the plugin under its earlier name, get-design-done, register it as gdd_state.

Variables:
  GDD_STATE_PATH   The state file (default: .design/STATE.md)
  GDD_EVENTS_PATH  The event log (default: .design/telemetry/events.jsonl)
  GDD_TOOL_PREFIX  The prefix of the listed tool names (default: ${TOOL_PREFIX}; may be empty)`;

const listing = asListing(generated);

function listedPrefix(): string {
  return Deno.env.get("GDD_TOOL_PREFIX") ?? TOOL_PREFIX;
}

async function loadTools(folder: string): Promise<Toolset> {
  return (await import("./tools/mod.ts")).toolsFor(folder, listedPrefix());
}

const init: Command = {
  name: "init",
  summary: "Create a state file at stage brief. An existing one is never overwritten.",
  options: { cycle: { value: "NAME", description: "A name for this design cycle" }, json: JSON_OPTION },
  async run(invocation: Invocation): Promise<number> {
    const path = await (await import("./init.ts")).initState(invocation.value("cycle") ?? "");
    return printEnvelope(success({ path }), { json: invocation.has("json"), render: () => `Created ${path}` });
  },
};

export const program: Program = {
  name: NAME,
  summary: "the writer of a design pipeline's state file",
  notes: NOTES,
  serve: () =>
    serveMcp({
      name: NAME,
      instructions: INSTRUCTIONS,
      listing: listing.map((tool) => ({ ...tool, name: listedPrefix() + tool.name })),
      statePath: Deno.env.get("GDD_STATE_PATH") || DEFAULT_STATE_PATH,
      loadTools,
    }),
  tools: { listing, load: () => loadTools(Deno.cwd()) },
  commands: [init],
};
