import type { Options, Program } from "../shared/cli/program.ts";
import { shutDown } from "../shared/process/shutdown.ts";
import { serve } from "./relay/serve.ts";

const NOTES = `Register it for every project:
  claude mcp add gsd-workflow --scope user -- /path/to/gsd-workflow

Variables:
  GSDW_MOUNT=off           Mount nothing
  GSDW_TRUST               strict (default) or audit
  GSDW_TRANSPORT           acp or chat, for run
  GSDW_PERMISSIONS         project (default), all or mount, for run
  GSDW_NODE                The Node that runs GSD's server
  GSDW_EVENTS              The event log, or off
  GSDW_STARTUP_TIMEOUT_MS  How long a mount may take (default: 30000)
  GSDW_TURN_TIMEOUT_MS     How long a turn may take (default: 2700000)`;

const PROJECT: Options = { project: { value: "DIR", description: "Where discovery starts (default: here)" } };
const TRUST: Options = {
  trust: { value: "MODE", description: "strict (default) runs a project's own command once approved; audit at once" },
};
const SERVE: Options = {
  ...PROJECT,
  events: { value: "FILE", description: "The event log, or off" },
  require: { description: "Exit with 3 if GSD's server cannot be mounted" },
  ...TRUST,
};

export const program: Program = {
  name: "gsd-workflow",
  summary: "finds GSD's workflow server, mounts it in an agent, and proves that completions landed",
  notes: NOTES,
  serveOptions: SERVE,
  serve: async (invocation) => await shutDown(await serve(invocation)),
  commands: [
    {
      name: "serve",
      summary: "Relay MCP on stdio to GSD's server. This is the default.",
      options: SERVE,
      stopIsSuccess: true,
      run: serve,
    },
    {
      name: "discover",
      summary: "Explain which server would be mounted, or print the mount. Exits with 3 if there is none.",
      options: {
        ...PROJECT,
        json: { description: "Print the explanation as JSON" },
        format: { value: "FORMAT", description: "Print the mount for acp, kiro or mcp-json" },
        direct: { description: "Print GSD's own entry, without the relay" },
        probe: { description: "Start the server and report its version and tools" },
        ...TRUST,
      },
      run: async (invocation) => (await import("./commands/discover.ts")).discoverCommand(invocation),
    },
    {
      name: "init",
      summary: "Write the mount into the project's .mcp.json.",
      operands: "[DIR]",
      options: {
        direct: { description: "Pin and approve GSD's own entry, without the relay" },
        force: { description: "Replace a different gsd-workflow entry" },
      },
      run: async (invocation) => (await import("./commands/init.ts")).initCommand(invocation),
    },
    {
      name: "trust",
      summary: "Show the command that the project supplies, and approve it.",
      operands: "[DIR]",
      options: {
        list: { description: "List every approval" },
        revoke: { description: "Withdraw this project's approval" },
      },
      run: async (invocation) => (await import("./commands/trust.ts")).trustCommand(invocation),
    },
    {
      name: "run",
      summary: "Give an agent one turn with GSD's tools, and judge it by what reached GSD. " +
        "Exits with 0 if landed or staged, 4 if rejected, unknown or missing, 5 if blocked, " +
        "1 if the agent failed, 3 if the mount did, 124 at the time limit and 130 if interrupted.",
      operands: "PROMPT|- [-- AGENT…]",
      options: {
        expect: { value: "M/S/T", description: "The task that must be completed, as in M001/S01/T01" },
        transport: { value: "NAME", description: "acp (default), or chat for kiro's fallback" },
        model: { value: "ID", description: "The agent's model" },
        effort: { value: "LEVEL", description: "The agent's effort" },
        permissions: {
          value: "WHICH",
          description:
            "project (default) refuses files outside the project; all refuses nothing; mount allows only GSD's tools",
        },
        jsonl: { description: "Print one JSON object a line, ending with the verdict" },
        ...PROJECT,
        ...TRUST,
      },
      handlesSignals: true,
      run: async (invocation) => (await import("./turn/run.ts")).turnCommand(invocation),
    },
    {
      name: "acp",
      summary: "Stand between an editor and an ACP agent, adding the mount to each session.",
      operands: "-- AGENT…",
      options: TRUST,
      handlesSignals: true,
      run: async (invocation) => (await import("./editor/acp_relay.ts")).acpCommand(invocation),
    },
    {
      name: "pi-extension",
      summary:
        "Print a kiro provider for GSD or pi, or install it in ~/.gsd/agent/extensions and ~/.pi/agent/extensions.",
      options: {
        install: { description: "Save it as kiro.js for each host that is present" },
        force: { description: "Replace a kiro.js that is not ours, or was edited" },
      },
      run: async (invocation) => (await import("./pi/command.ts")).piExtensionCommand(invocation),
    },
  ],
};
