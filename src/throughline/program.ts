import type { Program } from "../shared/cli/program.ts";
import { commands } from "./commands.ts";
import { SERVERS } from "./servers.ts";

export const program: Program = {
  name: "throughline",
  summary: "keeps a coding agent's project state outside the chat",
  options: {
    project: { value: "DIR", description: "The project (default: the enclosing repository, else this folder)" },
  },
  commands,
  programs: SERVERS,
};
