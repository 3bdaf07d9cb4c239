import type { Program } from "../shared/cli/program.ts";
import { doctor } from "./doctor/command.ts";
import { SERVERS } from "./servers.ts";
import { setup } from "./setup/command.ts";
import { VIEW_COMMANDS } from "./view_commands.ts";

export const program: Program = {
  name: "throughline",
  summary: "keeps a coding agent's project state outside the chat",
  options: {
    project: { value: "DIR", description: "The project (default: the enclosing repository, else this folder)" },
  },
  // Every server's start pays for this file, so each command imports its code inside `run`.
  commands: [setup, doctor, ...VIEW_COMMANDS],
  programs: SERVERS,
};
