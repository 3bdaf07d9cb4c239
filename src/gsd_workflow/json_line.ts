// Edits to one relayed message that leave every other character alone. Parsing and writing it again would round large
// numbers and reorder keys.
import type { Node } from "jsonc-parser";
import { type JsonPath, nodeAt } from "../shared/json_edits.ts";

/** Sets a member of the object at `path`. A new member goes first. */
export function withMember(line: string, path: JsonPath, key: string, value: unknown): string {
  const { offset, children = [] } = containerAt(line, path);
  const json = JSON.stringify(value);
  const existing = children.findLast((member) => member.children?.[0]?.value === key)?.children?.[1];
  if (existing) return line.slice(0, existing.offset) + json + line.slice(existing.offset + existing.length);
  const comma = children.length > 0 ? "," : "";
  return `${line.slice(0, offset + 1)}${JSON.stringify(key)}:${json}${comma}${line.slice(offset + 1)}`;
}

/** Appends to the array at `path`. */
export function withItem(line: string, path: JsonPath, item: unknown): string {
  const { offset, length, children = [] } = containerAt(line, path);
  const end = offset + length - 1;
  return `${line.slice(0, end)}${children.length > 0 ? "," : ""}${JSON.stringify(item)}${line.slice(end)}`;
}

function containerAt(line: string, path: JsonPath): Node {
  const node = nodeAt(line, path);
  if (!node) throw new Error(`The message has no ${path.join(".")}.`);
  return node;
}
