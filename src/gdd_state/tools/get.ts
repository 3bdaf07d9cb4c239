import * as z from "zod";
import { defineTool, READ_ONLY } from "../../shared/tools/define_tool.ts";
import { readState } from "../document/read_state.ts";
import { lineWarnings } from "../document/warnings.ts";
import { stateSchema } from "../state.ts";
import type { Context } from "./context.ts";
import { pagedState, pageOf } from "./pages.ts";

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
    page: z.int().min(1).optional().describe("A long reply's next_page"),
  }),
  output: z.object({ ...pagedState, path: z.string() }),
  codes: { page: "VALIDATION_PAGE_INVALID" },
  run: async ({ fields = [], page = 1 }, context: Context, call) => {
    const { file, shownPath } = context.open();
    const document = await file.read();
    const warnings = page === 1 ? lineWarnings(document) : [];
    for (const { message, line } of warnings.slice(0, MAX_WARNINGS)) call.warn(message, { line });
    if (warnings.length > MAX_WARNINGS) call.warn(`${warnings.length - MAX_WARNINGS} more lines have warnings`);
    const parts = Object.entries(readState(document)).filter(([part]) => fields.length === 0 || fields.includes(part));
    return { ...pageOf(Object.fromEntries(parts), page, call), path: shownPath };
  },
});
