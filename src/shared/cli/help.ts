import { columns } from "./output.ts";
import type { Command, Options, Program } from "./program.ts";

export function programHelp(program: Program, commands: readonly Command[], options: Options): string {
  const { name, summary, serve, programs = [], notes } = program;
  const usage = [
    ...serve ? [[`${name} [options]`, "Serve MCP on stdio"]] : [],
    [`${name} COMMAND [options]`, "Run one command"],
    [`${name} COMMAND --help`, "Show that command's options"],
  ];
  const rows = [...commands, ...programs].map((command) => [command.name, firstSentence(command.summary)]);
  return [
    `${name}: ${summary}`,
    `Usage:\n${columns(usage)}`,
    `Commands:\n${columns(rows)}`,
    optionsHelp(options),
    notes,
  ]
    .filter(Boolean).join("\n\n");
}

export function commandHelp(program: Program, command: Command, options: Options): string {
  const usage = [program.name, command.name, "[options]", command.operands].filter(Boolean).join(" ");
  return [command.summary, `Usage: ${usage}`, optionsHelp(options)].join("\n\n");
}

function optionsHelp(options: Options): string {
  const rows = Object.entries(options).map(([name, { value, description, repeatable }]) => [
    value === undefined ? `--${name}` : `--${name} ${value}`,
    repeatable ? `${description} (repeatable)`.trim() : description,
  ]);
  return `Options:\n${columns(rows)}`;
}

function firstSentence(text: string): string {
  return text.replace(/\.(\s[^]*)?$/, "");
}
