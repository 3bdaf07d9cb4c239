// Edits JSON text, with or without comments and trailing commas, and leaves every other byte as it was.
// A value added to an empty container is written against the opening bracket. That is how removal tells a container
// that the user had from one that was made to hold the value.
import { createScanner, type Node, parseTree, stripComments } from "jsonc-parser";

/** A number indexes an array. As the last key given to `withValue`, any number means the array's end. */
export type JsonPath = readonly (string | number)[];

/** Follows a root that was added to a blank file, or one of comments alone, so that removal leaves that file. */
const APPENDED = " \n";

/** Adds a value that is not there yet, with any missing containers. `text` is `undefined` for a new file. */
export function withValue(text: string | undefined, path: JsonPath, value: unknown): string {
  const root = text === undefined ? undefined : treeOf(text);
  if (text === undefined || !root) {
    const json = JSON.stringify(nested(path, value), null, 2);
    return text === undefined ? `${json}\n` : `${text}${endsInLineComment(text) ? "\n" : ""}${json}${APPENDED}`;
  }
  const chain = nodesAlong(root, path.slice(0, -1));
  const container = chain.at(-1) ?? root;
  const [key, ...below] = path.slice(chain.length - 1);
  const last = container.children?.at(-1);
  const depth = last ? chain.length : chain.length - 1;
  const item = (typeof key === "string" ? `${JSON.stringify(key)}: ` : "") + format(text, nested(below, value), depth);
  if (!last) return splice(text, container.offset + 1, container.offset + 1, item);

  // After any comments, so that each stays beside the value that it describes.
  const end = endOfContent(text, endOf(container) - 1);
  const line = lineBreak(text, depth) + item;
  if (commaAfter(text, last) !== undefined) return splice(text, end, end, `${line},`);
  return splice(splice(text, end, end, line), endOf(last), endOf(last), ",");
}

/** Replaces the value at `path`, if there is one. */
export function withValueReplaced(text: string, path: JsonPath, value: unknown): string {
  const node = nodeAt(text, path);
  return node ? splice(text, node.offset, endOf(node), format(text, value, path.length)) : text;
}

/** Also removes the containers that held nothing else, not even a comment. Gives `undefined` if that is the file. */
export function withoutValue(text: string, path: JsonPath): string | undefined {
  const found = nodeAt(text, path);
  if (!found) return text;
  for (let node: Node = found; node.parent; node = node.parent) {
    const { parent } = node;
    if (parent.type === "property") continue;
    // What would go with the container: its key and brackets, or at the root a file that was made for it.
    const holder = parent.parent?.type === "property" ? parent.parent : parent;
    const wasAppended = !parent.parent && text.slice(endOf(parent)) === APPENDED;
    const [start, end] = parent.parent || wasAppended ? [holder.offset, endOf(holder)] : [0, text.length];
    const around = text.slice(start, node.offset) + text.slice(endOf(node), end);
    const isKept = parent.children?.length !== 1 || node.offset === parent.offset + 1 || hasComment(around);
    if (isKept) return withoutChild(text, node, parent.children ?? []);
    if (wasAppended) return text.slice(0, start);
  }
  return undefined;
}

/** Where the value at `path` is. Of two equal keys the last counts, as it does for `JSON.parse`. */
export function nodeAt(text: string, path: JsonPath): Node | undefined {
  const root = treeOf(text);
  return root && nodesAlong(root, path)[path.length];
}

/** Leaves out the comments and trailing commas that some clients allow. */
export function asStrictJson(text: string): string {
  return stripComments(text).replace(/("(?:[^"\\]|\\.)*")|(?<![\s,[{])(\s*),(?=\s*[}\]])/g, "$1$2");
}

function withoutChild(text: string, node: Node, siblings: readonly Node[]): string {
  const at = siblings.indexOf(node);
  const [before, after] = [siblings[at - 1], siblings[at + 1]];
  const ownComma = commaAfter(text, node);
  const rest = ownComma === undefined ? text : splice(text, ownComma, ownComma + 1);
  if (!before && after && !hasComment(text.slice(endOf(node), after.offset))) {
    return splice(text, node.offset, after.offset);
  }
  // The line break before the value goes too, unless what follows would then be part of a line comment.
  const previous = endOfContent(text, node.offset);
  const followsComment = endsInLineComment(text.slice(before ? endOf(before) : node.parent?.offset, previous));
  const keepsBreak = followsComment && !/^[ \t]*[\r\n]/.test(rest.slice(endOf(node)));
  const removed = splice(rest, keepsBreak ? node.offset : previous, endOf(node));
  const spareComma = before && ownComma === undefined ? commaAfter(text, before) : undefined;
  return spareComma === undefined ? removed : splice(removed, spareComma, spareComma + 1);
}

function treeOf(text: string): Node | undefined {
  return parseTree(text.replace(/^\ufeff/, " "), [], { allowTrailingComma: true });
}

/** The root, then the value at each key for as long as there is one. */
function nodesAlong(root: Node, [key, ...rest]: JsonPath): Node[] {
  const child = typeof key === "number"
    ? root.children?.[key]
    : root.children?.findLast(({ children }) => key !== undefined && children?.[0]?.value === key)?.children?.[1];
  return child ? [root, ...nodesAlong(child, rest)] : [root];
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function hasComment(text: string): boolean {
  return stripComments(text) !== text;
}

function endsInLineComment(text: string): boolean {
  return !stripComments(`${text},`).endsWith(",");
}

/** Where the white space before `offset` starts. */
function endOfContent(text: string, offset: number): number {
  return text.slice(0, offset).trimEnd().length;
}

/** A value with the line endings and indentation of `text`. */
function format(text: string, value: unknown, depth: number): string {
  return JSON.stringify(value, null, indentOf(text)).replaceAll("\n", lineBreak(text, depth));
}

function lineBreak(text: string, depth: number): string {
  return (text.includes("\r\n") ? "\r\n" : "\n") + indentOf(text).repeat(depth);
}

function indentOf(text: string): string {
  return text.match(/^[ \t]+(?=")/m)?.[0] ?? "  ";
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
