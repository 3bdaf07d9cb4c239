// Splits a long state into pages. Joining their lists and texts in order gives the whole state again.
import * as z from "zod";
import type { Call } from "../../shared/tools/define_tool.ts";
import { isObject, type JsonObject, ownValue } from "../../shared/values.ts";
import { stateSchema } from "../state.ts";
import { invalid } from "../text_rules.ts";

/** With its envelope, a reply stays within 40,000 characters. A page leaves room for warnings too. */
const MAX_WHOLE_CHARS = 39_500;
const MAX_PAGE_CHARS = 34_000;
const MAX_PIECE_CHARS = 2000;

export const pagedState = { state: stateSchema.partial(), next_page: z.int().optional(), pages: z.int().optional() };

export type Page = { state: JsonObject; next_page?: number; pages?: number };

/** One page of `state`, counted from 1. If more follow, a warning says how to get them. */
export function pageOf(state: JsonObject, page: number, call: Pick<Call, "warn">): Page {
  const pages = paginate(state);
  const pieces = pages[page - 1];
  if (!pieces) throw invalid("PAGE_INVALID", `There is no page ${page}: the last is ${pages.length}.`);
  if (pages.length === 1) return { state };
  const shown = { state: pieces.reduce(joinObjects, {}), pages: pages.length };
  if (page === pages.length) return shown;
  const rest = [...new Set(pages.slice(page).flat().flatMap(Object.keys))].join(", ");
  call.warn(
    `This is page ${page} of ${pages.length}. For the rest of ${rest}, call get with page ${
      page + 1
    } and the same fields`,
  );
  return { ...shown, next_page: page + 1 };
}

function sizeOf(value: unknown): number {
  return JSON.stringify(value).length;
}

/** Short parts come first, so that the first page has them whole. */
function paginate(state: JsonObject): JsonObject[][] {
  if (sizeOf(state) <= MAX_WHOLE_CHARS) return [[state]];
  const parts = Object.entries(state).sort(([, left], [, right]) => sizeOf(left) - sizeOf(right));
  const pages: JsonObject[][] = [];
  let room = 0;
  for (const piece of splitObject(Object.fromEntries(parts))) {
    if (sizeOf(piece) > room) {
      pages.push([]);
      room = MAX_PAGE_CHARS;
    }
    pages.at(-1)?.push(piece);
    room -= sizeOf(piece);
  }
  return pages;
}

function splitObject(object: JsonObject): JsonObject[] {
  return Object.entries(object).flatMap(([key, value]) => split(value).map((piece) => ({ [key]: piece })));
}

/** An entry of a list is never cut. */
function split(value: unknown): unknown[] {
  if (sizeOf(value) <= MAX_PIECE_CHARS) return [value];
  if (Array.isArray(value)) return value.map((item) => [item]);
  return isObject(value) ? splitObject(value) : String(value).match(new RegExp(`.{1,${MAX_PIECE_CHARS}}`, "gsu")) ?? [];
}

function joinObjects(left: JsonObject, right: JsonObject): JsonObject {
  const joined = Object.entries(right).map(([key, value]) => [key, join(ownValue(left, key), value)]);
  return { ...left, ...Object.fromEntries(joined) };
}

function join(left: unknown, right: unknown): unknown {
  if (Array.isArray(left)) return left.concat(right);
  if (isObject(left) && isObject(right)) return joinObjects(left, right);
  return typeof left === "string" ? left + right : right;
}
