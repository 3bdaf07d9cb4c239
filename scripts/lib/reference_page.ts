import { dashed } from "../../src/shared/cli/tool_command.ts";
import type { Tool } from "../../src/shared/tools/define_tool.ts";
import { type JsonSchema, toJsonSchema } from "../../src/shared/tools/json_schema.ts";

export function referencePage(name: string, tools: readonly Tool<never>[]): string {
  const introduction = "Generated from the tool declarations by `scripts/run generate`. " +
    `The full input and output schemas are in [schemas/${name}](../../schemas/${name}).`;
  return `${[`# ${name}: tool reference`, introduction, ...tools.map((tool) => section(name, tool))].join("\n\n")}\n`;
}

function section(executable: string, tool: Tool<never>): string {
  const { properties = {}, required = [] } = toJsonSchema(tool.input, "input");
  const rows = Object.entries(properties).map(([name, field]) => {
    const fallback = field.default === undefined ? "" : `Default: \`${JSON.stringify(field.default)}\``;
    const meaning = [field.description, fallback].filter(Boolean).join(". ");
    const cells = [`\`${name}\``, typeOf(field), required.includes(name) ? "yes" : "", meaning];
    return `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  });
  const returned = Object.keys(tool.output.shape).map((key) => `\`${key}\``).join(", ");
  return [
    `## ${tool.name}`,
    tool.description + (tool.annotations.readOnlyHint ? " Read-only." : ""),
    rows.length > 0 && ["| Argument | Type | Required | Meaning |", "|---|---|---|---|", ...rows].join("\n"),
    `Returns ${returned}. Subcommand: \`${executable} ${dashed(tool.name)}\`.`,
  ].filter(Boolean).join("\n\n");
}

function typeOf(field: JsonSchema): string {
  if (field.enum) return field.enum.map((member) => `\`${member}\``).join(", ");
  if (field.anyOf) return field.anyOf.map(typeOf).join(" or ");
  if (field.items) return `list of ${typeOf(field.items)}`;
  if (field.properties) return `\`{${Object.keys(field.properties).join(", ")}}\``;
  return [field.type ?? "any"].flat().join(" or ");
}
