// The subcommands that are not tools. Their work is in run_commands.ts, which is loaded only when one is run.
import type { Command, Invocation } from "../shared/cli/program.ts";
import { JSON_OPTION } from "../shared/cli/tool_command.ts";

type Runners = typeof import("./run_commands.ts");

function lazily(name: keyof Runners): (invocation: Invocation) => Promise<number> {
  return async (invocation) => await (await import("./run_commands.ts"))[name](invocation);
}

export const commands: readonly Command[] = [
  {
    name: "import-adr",
    summary:
      "Turn Markdown, AsciiDoc and reST decision records into decisions. Importing again changes only what changed.",
    operands: "DIR…",
    options: { "dry-run": { description: "Report what would change, and write nothing" }, json: JSON_OPTION },
    run: lazily("importCommand"),
  },
  {
    name: "export-adr",
    summary: "Write one MADR 4 file for each decision. import-adr reads them back.",
    operands: "DIR",
    options: { json: JSON_OPTION },
    run: lazily("exportCommand"),
  },
  {
    name: "undo",
    summary: "Restore what an update replaced, as a new update. Refuses if those values have changed since.",
    operands: "UPDATE_ID",
    options: { json: JSON_OPTION },
    run: lazily("undoCommand"),
  },
  {
    name: "resolve-merge",
    summary: "Settle a git conflict in state.json, keeping both sides' changes.",
    options: { json: JSON_OPTION },
    run: lazily("resolveMergeCommand"),
  },
  {
    name: "check",
    summary: "Exit with 1 for a broken file or a dangling link, and list what is stale or in doubt.",
    options: { strict: { description: "Fail for what is stale or in doubt too" }, json: JSON_OPTION },
    run: lazily("checkCommand"),
  },
];
