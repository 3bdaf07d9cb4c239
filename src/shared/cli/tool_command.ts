import { admits } from "../tools/decode_arguments.ts";
import type { JsonSchema } from "../tools/json_schema.ts";
import type { ListedTool } from "../tools/listing.ts";
import type { Toolset } from "../tools/toolset.ts";
import { isObject, type JsonObject, tryParseJson } from "../values.ts";
import { printEnvelope, printNotice } from "./output.ts";
import { type Command, type Invocation, type Option, UsageError } from "./program.ts";

export const JSON_OPTION: Option = { description: "Print JSON" };

export function dashed(name: string): string {
  return name.replaceAll("_", "-");
}

/** A tool as a subcommand, with one option for each of its arguments. */
export function toolCommand(tool: ListedTool, load: (invocation: Invocation) => Promise<Toolset>): Command {
  const { properties = {}, required = [] } = tool.inputSchema;
  const fields = Object.entries(properties);
  return {
    name: dashed(tool.name),
    summary: tool.description,
    options: {
      ...Object.fromEntries(fields.map(([name, field]) => [dashed(name), optionFor(field, required.includes(name))])),
      args: { value: "JSON|-", description: "All arguments as one JSON object; - reads it from stdin" },
      json: JSON_OPTION,
    },
    async run(invocation: Invocation): Promise<number> {
      const args = await argumentsObject(invocation.value("args"));
      for (const [name, field] of fields) {
        if (invocation.has(dashed(name))) args[name] = argumentFrom(invocation.values(dashed(name)), field);
      }
      const tools = await load(invocation);
      const { signal } = new AbortController();
      const envelope = await tools.call(tool.name, args, {
        via: "cli",
        signal,
        progress: printNotice,
        stepAside: () => {},
      });
      const json = invocation.has("json");
      const code = printEnvelope(envelope, { json, render: (data) => tools.render(tool.name, data) });
      return envelope.success ? tools.exitCode?.(tool.name, envelope.data) ?? code : code;
    },
  };
}

function optionFor(field: JsonSchema, required: boolean): Option {
  const description = [required ? "Required." : "", field.description].filter(Boolean).join(" ");
  return { description, value: placeholder(field.items ?? field), repeatable: field.type === "array" };
}

function placeholder(field: JsonSchema): string {
  if (field.enum) return field.enum.join("|");
  if (admits(field, "number")) return "N";
  if (admits(field, "string")) return "TEXT";
  return admits(field, "boolean") ? "true|false" : "JSON";
}

/** Values stay text, for the tool's own decoding to read. Only a list has to be put together here. */
function argumentFrom(values: readonly string[], field: JsonSchema): unknown {
  const { items } = field;
  if (!items) return values[0];
  return values.flatMap((text) => {
    const parsed = tryParseJson(text);
    return Array.isArray(parsed) || (isObject(parsed) && admits(items, "object")) ? parsed : text;
  });
}

async function argumentsObject(source: string | undefined): Promise<JsonObject> {
  if (source === undefined) return {};
  const piped = source === "-" && await (await import("./read_stdin.ts")).readStdin();
  const args = tryParseJson(piped ? new TextDecoder().decode(piped) : source);
  if (isObject(args)) return args;
  throw new UsageError(`--args needs one JSON object, such as '{"name": "value"}'.`);
}
