import * as z from "zod";
import { isObject, type JsonObject } from "../values.ts";

/** A list for which one bare string counts as a list of one. */
export function oneOrMany<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return z.preprocess((value) => typeof value === "string" ? [value] : value, z.array(item));
}

/** Any JSON object, passed on untouched. `z.record` would drop a key named `__proto__`. */
export function jsonObject(): z.ZodType<JsonObject> {
  return z.custom<JsonObject>(isObject, "expected an object").meta({ type: "object" });
}
