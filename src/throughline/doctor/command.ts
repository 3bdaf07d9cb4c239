import type { Command } from "../../shared/cli/program.ts";
import { JSON_OPTION } from "../../shared/cli/tool_command.ts";

export const doctor: Command = {
  name: "doctor",
  summary: "Check the servers, the agent and the project's state. It gives each problem its remedy, changes nothing, " +
    "and exits with 1 if there is a problem.",
  options: { json: JSON_OPTION },
  run: async (invocation) => await (await import("./doctor.ts")).doctorCommand(invocation),
};
