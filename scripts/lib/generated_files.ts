// Everything that derives from the tool declarations: listings, Draft-07 schemas and the reference pages.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import * as z from "zod";
import { ERROR_KINDS } from "../../src/shared/errors.ts";
import { formatJson } from "../../src/shared/storage/json_file.ts";
import type { Tool } from "../../src/shared/tools/define_tool.ts";
import { type JsonSchema, toJsonSchema } from "../../src/shared/tools/json_schema.ts";
import type { ListedTool } from "../../src/shared/tools/listing.ts";
import { sourceFolder } from "./executables.ts";
import { ROOT } from "./project.ts";
import { referencePage } from "./reference_page.ts";

const DRAFT_07 = "http://json-schema.org/draft-07/schema#";

export function schemaFolder(name: string): string {
  return join(ROOT, "schemas", name);
}

/** The content of each generated file of one executable, by path. */
export async function generatedFiles(name: string): Promise<Map<string, string>> {
  const module: { tools: readonly Tool<never>[] } = await import(
    pathToFileURL(join(sourceFolder(name), "tools", "mod.ts")).href
  );
  const { tools } = module;
  const schemas = tools.map((tool) => [tool.name, toolSchema(tool)] as const);
  const manifest = { title: `${name} tools`, type: "object", properties: Object.fromEntries(schemas) };
  return new Map([
    [join(sourceFolder(name), "listing.generated.json"), formatJson(tools.map(listed))],
    ...[...schemas, ["manifest", manifest] as const].map(([file, schema]): [string, string] => [
      join(schemaFolder(name), `${file}.schema.json`),
      formatJson({ $schema: DRAFT_07, ...schema }),
    ]),
    [join(ROOT, "docs", "reference", `${name}.md`), referencePage(name, tools)],
  ]);
}

function listed({ name, description, input, annotations }: Tool<never>): ListedTool {
  return { name, description, inputSchema: toJsonSchema(input, "input"), annotations };
}

function toolSchema({ name, description, input, output }: Tool<never>): JsonSchema {
  const warnings = z.array(z.looseObject({ message: z.string() })).optional();
  const error = z.object({
    code: z.string(),
    message: z.string(),
    kind: z.enum(ERROR_KINDS),
    context: z.record(z.string(), z.unknown()).optional(),
  });
  const envelope = z.union([
    z.object({ success: z.literal(true), data: output.extend({ warnings }) }),
    z.object({ success: z.literal(false), error }),
  ]);
  const properties = { input: toJsonSchema(input, "input"), output: toJsonSchema(envelope, "output") };
  return { title: name, description, type: "object", properties };
}
