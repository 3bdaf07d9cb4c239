import * as z from "zod";
import { cleanText, isName, NAME_RULE } from "../text_rules.ts";

/** Text as it will be stored: one line. */
export const anyText: z.ZodString = z.string().overwrite(cleanText);

export const requiredText: z.ZodString = anyText.refine(Boolean, "expected some text");

export const name: z.ZodString = z.string().trim().refine(isName, NAME_RULE);

/** Text that would be empty once cleaned counts as not given. */
export function isGiven(value: unknown): boolean {
  return typeof value === "string" ? cleanText(value) !== "" : value !== undefined;
}
