import * as z from "zod";
import { defineTool, DESTRUCTIVE } from "../../shared/tools/define_tool.ts";
import { jsonObject } from "../../shared/tools/fields.ts";
import { type JsonObject, ownValue, quote } from "../../shared/values.ts";
import { readFrontmatter, type Scalar, setValue } from "../document/key_values.ts";
import { cleanText, invalid, isName, NAME_RULE } from "../text_rules.ts";
import { type Context, mutateWith } from "./context.ts";

export const frontmatterUpdate = defineTool({
  name: "frontmatter_update",
  description: "Set frontmatter keys, all or none. Not stage or pipeline_state_version.",
  annotations: DESTRUCTIVE,
  input: z.object({ patch: jsonObject().describe("Keys with string, number or boolean values") }),
  output: z.object({ frontmatter: z.record(z.string(), z.unknown()), keys: z.array(z.string()) }),
  codes: { patch: "VALIDATION_MISSING_FIELD" },
  run: ({ patch }, context: Context) => {
    const values = checkedPatch(patch);
    return mutateWith(context, "frontmatter_update", (document) => {
      const before = readFrontmatter(document);
      for (const [key, value] of values) {
        const stored = key === "wave" ? Number(value) : value;
        document = setValue(document, "frontmatter", key, stored);
        // Skills set the wave here, and later read it from the position.
        if (key === "wave") document = setValue(document, "position", key, stored);
      }
      const changes = [...values].map(([key, after]) => [key, { before: ownValue(before, key), after }]);
      const data = { frontmatter: { ...before, ...Object.fromEntries(values) }, keys: [...values.keys()] };
      return { document, data, diff: { diff: Object.fromEntries(changes) } };
    });
  },
});

function checkedPatch(patch: JsonObject): Map<string, Scalar> {
  const entries = Object.entries(patch);
  if (entries.length === 0) throw invalid("EMPTY_PATCH", "The patch is empty. Give at least one key.");
  return new Map(entries.map(([key, value]) => [key.trim(), checkedValue(key.trim(), value)]));
}

function checkedValue(key: string, value: unknown): Scalar {
  function refuse(code: string, advice: string): never {
    throw invalid(code, `Cannot set ${quote(key)}: ${advice}.`, { key });
  }

  if (key === "stage") refuse("FORBIDDEN_KEY", "use transition_stage, which checks the gate");
  if (key === "pipeline_state_version") refuse("FORBIDDEN_KEY", "it names the file's format, so leave it out");
  if (!isName(key)) refuse("KEY_FORMAT", NAME_RULE);
  if (typeof value !== "string" && typeof value !== "number" && typeof value !== "boolean") {
    refuse("NON_SCALAR_VALUE", "give a string, a number or a boolean");
  }
  const scalar = typeof value === "string" ? cleanText(value) : value;
  if (key === "wave" && !/^\d{1,15}$/.test(String(scalar))) refuse("WAVE_FORMAT", "give a whole number, 0 or more");
  return scalar;
}
