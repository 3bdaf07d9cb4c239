import * as z from "zod";
import { defineTool, READ_ONLY } from "../../shared/tools/define_tool.ts";
import { lineWarnings, readState } from "../document/read_state.ts";
import { stateSchema } from "../state.ts";
import type { Context } from "./context.ts";

const MAX_WARNINGS = 20;

function stringsOf(value: unknown): string[] {
  return Array.isArray(value) ? value.map((item) => typeof item === "string" ? item : "") : [];
}

export const get = defineTool({
  name: "get",
  description: "Read the pipeline's state. Give fields to keep the reply short.",
  annotations: READ_ONLY,
  input: z.object({
    fields: z.preprocess(stringsOf, z.array(z.string())).optional()
      .describe(`Parts to return (default all): ${Object.keys(stateSchema.shape).join(", ")}`),
  }),
  output: z.object({ state: stateSchema.partial(), path: z.string() }),
  run: async ({ fields = [] }, context: Context, call) => {
    const { file, shownPath } = context.open();
    const document = await file.read();
    const warnings = lineWarnings(document);
    for (const { message, line } of warnings.slice(0, MAX_WARNINGS)) call.warn(message, { line });
    if (warnings.length > MAX_WARNINGS) call.warn(`${warnings.length - MAX_WARNINGS} more lines are kept as notes`);
    const parts = Object.entries(readState(document)).filter(([part]) => fields.length === 0 || fields.includes(part));
    return { state: Object.fromEntries(parts), path: shownPath };
  },
});
