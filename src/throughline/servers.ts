import type { Program } from "../shared/cli/program.ts";

/** The servers that this executable also is. Each is reached through its `program.ts`, which loads nothing heavy. */
export const SERVERS: NonNullable<Program["programs"]> = [
  {
    name: "gdd-state",
    summary: "The server for a design pipeline's state file",
    load: async () => (await import("../gdd_state/program.ts")).program,
  },
  {
    name: "decision-state",
    summary: "The server for decisions, their evidence and their outcomes",
    load: async () => (await import("../decision_state/program.ts")).program,
  },
  {
    name: "manifestation",
    summary: "The server that designs first, then builds test-first",
    load: async () => (await import("../manifestation/program.ts")).program,
  },
  {
    name: "gsd-workflow",
    summary: "The server that mounts GSD's workflow tools",
    load: async () => (await import("../gsd_workflow/program.ts")).program,
  },
];
