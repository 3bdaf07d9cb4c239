import type { Options, Program } from "../shared/cli/program.ts";
import { shutDown } from "../shared/process/shutdown.ts";
import { serve } from "./relay/serve.ts";

const PROJECT: Options = { project: { value: "DIR", description: "Where discovery starts (default: here)" } };
const TRUST: Options = {
  trust: { value: "MODE", description: "audit (default) runs a project's own command; strict needs approval first" },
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
  notes: `Register it for every project:
  claude mcp add gsd-workflow --scope user -- /path/to/gsd-workflow serve --trust strict

Variables:
  GSDW_MOUNT=off           Mount nothing
  GSDW_TRUST               audit or strict
  GSDW_TRANSPORT           acp or chat, for run
  GSDW_NODE                The Node that runs GSD's server
  GSDW_EVENTS              The event log, or off
  GSDW_STARTUP_TIMEOUT_MS  How long a mount may take (30000)
  GSDW_TURN_TIMEOUT_MS     How long a turn may take (2700000)`,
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
  ],
};
