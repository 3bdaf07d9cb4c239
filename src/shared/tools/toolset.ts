import { type JsonObject, quote } from "../values.ts";
import { type ArgumentRules, checkArguments } from "./check_arguments.ts";
import type { Call, Tool } from "./define_tool.ts";
import { type Envelope, failure, success, type Warning } from "./envelope.ts";
import { type JsonSchema, toJsonSchema } from "./json_schema.ts";

/** What the MCP server or the command line supplies for one call. */
export type Caller = Omit<Call, "warn">;

/** A server's tools, bound to their context. */
export interface Toolset {
  /** Never rejects: every outcome is an envelope. */
  call(name: string, args: unknown, caller: Caller): Promise<Envelope>;
  waits(name: string): boolean;
  /** The tool's own wording of its data, if it has one. */
  render(name: string, data: JsonObject): string | undefined;
  exitCode?(name: string, data: JsonObject): number | undefined;
}

export interface ToolsetOptions extends ArgumentRules {
  /** Maps any other name under which a tool may be called to its own. */
  plainName?(name: string): string;
}

export function bindTools<Context>(
  tools: readonly Tool<Context>[],
  context: Context,
  options: ToolsetOptions,
): Toolset {
  const schemas = new Map<string, JsonSchema>();

  function find(name: string): Tool<Context> | undefined {
    const plain = options.plainName?.(name) ?? name;
    return tools.find((tool) => tool.name === plain);
  }

  async function call(name: string, sent: unknown, caller: Caller): Promise<Envelope> {
    const warnings: Warning[] = [];
    const thisCall: Call = { ...caller, warn: (message, details) => warnings.push({ ...details, message }) };
    try {
      const tool = find(name);
      if (!tool) throw new Error(`Unknown tool ${quote(name)}. Use one of: ${tools.map((t) => t.name).join(", ")}.`);
      const schema = schemas.get(tool.name) ?? toJsonSchema(tool.input, "input");
      schemas.set(tool.name, schema);
      const args = checkArguments(sent, tool, schema, options, thisCall);
      return success(await tool.run(args, context, thisCall), warnings);
    } catch (error) {
      return failure(error);
    }
  }

  return {
    call,
    waits: (name) => find(name)?.waits === true,
    render: (name, data) => find(name)?.render?.(data),
    exitCode: (name, data) => find(name)?.exitCode?.(data),
  };
}
