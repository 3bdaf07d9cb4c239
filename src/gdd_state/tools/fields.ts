import * as z from "zod";
import { redactText } from "../../shared/storage/redact.ts";
import { cleanText, isName, NAME_RULE } from "../text_rules.ts";

/** Text as it will be stored: one line. */
export const anyText: z.ZodString = z.string().overwrite(cleanText);

export const requiredText: z.ZodString = anyText.refine(Boolean, "expected some text");

export const NO_SECRET = "it looks like a secret, so use another name";

/** A name cannot be redacted, since the mark holds a colon and brackets. */
export function hasNoSecret(name: string): boolean {
  return redactText(name) === name;
}

export const name: z.ZodString = z.string().trim().refine(isName, NAME_RULE).refine(hasNoSecret, NO_SECRET);

/** Text that would be empty once cleaned counts as not given. */
export function isGiven(value: unknown): boolean {
  return typeof value === "string" ? cleanText(value) !== "" : value !== undefined;
}
