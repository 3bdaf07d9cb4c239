// What a tree holds for its user, in a form that is the same from one run to the next.
import { basename, dirname, join } from "node:path";
import { tryParseJson } from "../../../src/shared/values.ts";
import { type Node, textOf, type Tree } from "./tree.ts";

const HIDDEN = /\/\.git\/(?!info\/exclude$)|\/\.local\/|\/tmp\/(manifestation|gsd-workflow)-/;
const TRANSIENT = /\.(tmp|lock)$/;
const LOG = /events\.jsonl$|\/logs\//;

/** Times, hashes and the random tails of ids. */
export function withoutChance(text: string): string {
  return text.replace(/\d{4}-\d\d-\d\d(T[\d:.]+Z)?/g, "TIME")
    .replace(/\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b[0-9a-f]{7,64}\b(?!-)/g, "HASH")
    .replace(/\b\d{8}-([a-z0-9-]+)-[a-z0-9]{6}\b/g, "$1");
}

function contentOf(path: string, node: Node): unknown {
  // Setup adds its ignore rules one by one, and their order means nothing.
  if (path.endsWith("/info/exclude")) return textOf(node).split("\n").sort().join("\n");
  return node.kind === "link" ? node : textOf(node);
}

/** One line for each file that holds state. */
export function storedIn(tree: Tree): string[] {
  return [...tree].filter(([path, { kind }]) =>
    kind !== "folder" && ![HIDDEN, TRANSIENT, LOG].some((p) => p.test(path))
  )
    .map(([path, node]) => withoutChance(`${path} ${JSON.stringify(contentOf(path, node))}`))
    .sort();
}

/** Locks, caches and temporary files in the project that git would list. */
export function litterIn(tree: Tree, root: string): string[] {
  return [...tree].filter(([path, { kind }]) => {
    if (kind === "folder" || !path.startsWith(root)) return false;
    if (basename(dirname(path)) !== ".local") return TRANSIENT.test(path) && !HIDDEN.test(path);
    if (basename(path) === ".gitignore") return false;
    return !/^\*$/m.test(textOf(tree.get(join(dirname(path), ".gitignore"))));
  }).map(([path]) => path);
}

/** The event logs in which a line that was torn has swallowed one that was added since `earlier`. */
export function spoiledLogs(earlier: Tree, tree: Tree): string[] {
  return [...tree.keys()].filter((path) => {
    if (!path.endsWith("events.jsonl")) return false;
    const [before, now] = [textOf(earlier.get(path)), textOf(tree.get(path))];
    const added = now.slice(before.length);
    const lines = now.slice(before.lastIndexOf("\n") + 1).split("\n").slice(added.startsWith("\n") ? 1 : 0);
    return added !== "" && lines.some((line) => line !== "" && tryParseJson(line) === undefined);
  });
}
