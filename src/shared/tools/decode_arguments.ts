// Normalises what clients and models really send, guided by the tool's schema, before it is validated.
import { isObject, type JsonObject, ownValue, tryParseJson } from "../values.ts";
import type { JsonSchema } from "./json_schema.ts";

/** Decodes JSON sent as a string, drops `null` properties, and matches enumerations in any letter case. */
export function decodeArguments(args: JsonObject, schema: JsonSchema): JsonObject {
  const entries = Object.entries(args).flatMap(([name, value]): [string, unknown][] => {
    const field = ownValue(schema.properties ?? {}, name);
    if (!field) return [[name, value]];
    return value === null && !admits(field, "null") ? [] : [[name, decodeValue(value, field)]];
  });
  return Object.fromEntries(entries);
}

export function admits(schema: JsonSchema, type: string): boolean {
  return choiceFor(schema, type) !== undefined;
}

function choiceFor(schema: JsonSchema, type: string): JsonSchema | undefined {
  if (schema.anyOf) return schema.anyOf.map((choice) => choiceFor(choice, type)).find(Boolean);
  const types = [schema.type ?? type].flat();
  return types.includes(type) || (type === "number" && types.includes("integer")) ? schema : undefined;
}

function jsonType(value: unknown): string {
  return value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
}

function decodeValue(value: unknown, schema: JsonSchema): unknown {
  const choice = choiceFor(schema, jsonType(value));
  if (typeof value === "string") return choice ? matchEnumeration(value, choice) : decodeJsonString(value, schema);
  const items = choice?.items;
  if (Array.isArray(value) && items) return value.map((item) => decodeValue(item, items));
  if (isObject(value) && choice?.properties) return decodeArguments(value, choice);
  return value;
}

function decodeJsonString(text: string, schema: JsonSchema): unknown {
  const parsed = tryParseJson(text);
  if (parsed !== undefined && admits(schema, jsonType(parsed))) return decodeValue(parsed, schema);
  // The text may yet become a list of one.
  return schema.items ? decodeValue(text, schema.items) : text;
}

function matchEnumeration(text: string, schema: JsonSchema): unknown {
  const wanted = text.trim().toLowerCase();
  return schema.enum?.find((member) => String(member).toLowerCase() === wanted) ?? text;
}
