// Adds a value to JSON text and takes it out again, leaving every other byte. A value added to an empty container is
// written against its bracket, which is how removal tells that container from those that were made to hold the value.
import { type Node, parseTree } from "jsonc-parser";

/** A number indexes an array. When adding, any number means its end. */
export type JsonPath = readonly (string | number)[];

/** `text` must be valid JSON, or `undefined` for a new file. Missing containers on the way are made. */
export function withValue(text: string | undefined, path: JsonPath, value: unknown): string {
  const root = text === undefined ? undefined : treeOf(text);
  if (text === undefined || !root) return `${JSON.stringify(nested(path, value), null, 2)}\n`;
  const chain = nodesAlong(root, path.slice(0, -1));
  const container = chain.at(-1) ?? root;
  const [key, ...below] = path.slice(chain.length - 1);
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const step = text.match(/^[ \t]+(?=")/m)?.[0] ?? "  ";
  const last = container.children?.at(-1);
  const indent = step.repeat(last ? chain.length : chain.length - 1);
  const item = (typeof key === "string" ? `${JSON.stringify(key)}: ` : "") +
    JSON.stringify(nested(below, value), null, step).replaceAll("\n", newline + indent);
  if (last) return splice(text, endOf(last), endOf(last), `,${newline}${indent}${item}`);
  return splice(text, container.offset + 1, container.offset + 1, item);
}

/** Also removes the containers that held nothing else. Gives `undefined` if that is the whole file. */
export function withoutValue(text: string, path: JsonPath): string | undefined {
  const found = nodeAt(text, path);
  if (!found) return text;
  for (let node: Node = found; node.parent; node = node.parent) {
    const { parent } = node;
    if (parent.type === "property") continue;
    const siblings = parent.children ?? [];
    const at = siblings.indexOf(node);
    const [before, after] = [siblings[at - 1], siblings[at + 1]];
    if (before) return splice(text, endOf(before), endOf(node));
    if (after) return splice(text, node.offset, after.offset);
    if (node.offset === parent.offset + 1) return splice(text, node.offset, endOf(node));
  }
  return undefined;
}

export function withTextReplaced(text: string, path: JsonPath, value: string): string {
  const node = nodeAt(text, path);
  return node ? splice(text, node.offset, endOf(node), JSON.stringify(value)) : text;
}

function treeOf(text: string): Node | undefined {
  return parseTree(text.replace(/^\ufeff/, " "));
}

function nodeAt(text: string, path: JsonPath): Node | undefined {
  const root = treeOf(text);
  return root && nodesAlong(root, path)[path.length];
}

/** The root, then the value at each key for as long as there is one. Of two equal keys the last counts. */
function nodesAlong(root: Node, [key, ...rest]: JsonPath): Node[] {
  const child = typeof key === "number"
    ? root.children?.[key]
    : root.children?.findLast(({ children }) => key !== undefined && children?.[0]?.value === key)?.children?.[1];
  return child ? [root, ...nodesAlong(child, rest)] : [root];
}

function nested(path: JsonPath, value: unknown): unknown {
  return path.reduceRight((inner, key) => typeof key === "number" ? [inner] : { [key]: inner }, value);
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}

function splice(text: string, start: number, end: number, replacement: string = ""): string {
  return text.slice(0, start) + replacement + text.slice(end);
}
