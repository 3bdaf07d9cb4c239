// A folder's whole content as a value, so that a moment can be kept and brought back.
import { join } from "node:path";
import { listFolder, sameBytes, unlessMissing } from "../../../src/shared/storage/files.ts";

export type Node =
  | { kind: "file"; bytes: Uint8Array; mode: number }
  | { kind: "link"; target: string }
  | { kind: "folder" };

/** By absolute path. */
export type Tree = Map<string, Node>;

/** The next call comes a while after the fault, so it need not wait out an empty lock file. */
const RESTORED_AGE_MS = 10_000;

export function readNode(path: string): Node | undefined {
  return unlessMissing((): Node => {
    const { isDirectory, isSymlink, mode } = Deno.lstatSync(path);
    if (isSymlink) return { kind: "link", target: Deno.readLinkSync(path) };
    return isDirectory
      ? { kind: "folder" }
      : { kind: "file", bytes: Deno.readFileSync(path), mode: (mode ?? 0o644) & 0o777 };
  });
}

export function readTree(folder: string, tree: Tree = new Map()): Tree {
  for (const { name } of listFolder(folder)) {
    const path = join(folder, name);
    const node = readNode(path);
    if (node) tree.set(path, node);
    if (node?.kind === "folder") readTree(path, tree);
  }
  return tree;
}

export function sameNode(left: Node | undefined, right: Node | undefined): boolean {
  if (left?.kind === "file" && right?.kind === "file") return sameBytes(left.bytes, right.bytes);
  return left?.kind === "link" && right?.kind === "link" ? left.target === right.target : left?.kind === right?.kind;
}

export function sameTree(left: Tree, right: Tree): boolean {
  return left.size === right.size && [...left].every(([path, node]) => sameNode(node, right.get(path)));
}

export function restoreTree(folder: string, wanted: Tree): void {
  const present = readTree(folder);
  for (const [path, node] of present) {
    if (!sameNode(node, wanted.get(path))) unlessMissing(() => Deno.removeSync(path, { recursive: true }));
  }
  const then = new Date(Date.now() - RESTORED_AGE_MS);
  for (const [path, node] of [...wanted].sort(([left], [right]) => left.length - right.length)) {
    if (sameNode(node, present.get(path))) continue;
    if (node.kind === "folder") Deno.mkdirSync(path);
    else if (node.kind === "link") Deno.symlinkSync(node.target, path);
    else {
      Deno.writeFileSync(path, node.bytes, { mode: node.mode });
      Deno.utimeSync(path, then, then);
    }
  }
}

export function textOf(node: Node | undefined): string {
  return node?.kind === "file" ? new TextDecoder().decode(node.bytes) : "";
}
