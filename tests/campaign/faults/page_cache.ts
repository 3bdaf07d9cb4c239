// What has been written but not yet synced. It assumes no more than POSIX does: a file's bytes are safe once the file
// is synced, and a name once its folder is. Until then any of them may be lost, in any combination.
import { dirname, sep } from "node:path";
import { type Node, readNode, type Tree } from "./tree.ts";

export interface CachedFile {
  kind: "cached";
  bytes: Uint8Array;
  syncedLength: number;
  mode: number;
}

/** What a name leads to. */
type Binding = CachedFile | Exclude<Node, { kind: "file" }> | undefined;

/** Each choice is from 0, for only what was synced, to `most`, for all that was written. */
export interface Survival {
  name(most: number): number;
  bytes(most: number): number;
}

export const ONLY_SYNCED: Survival = { name: () => 0, bytes: () => 0 };

export class PageCache {
  /** For each path, what the disk holds, then each later binding. */
  readonly #names = new Map<string, Binding[]>();

  /** Call it before the real operation, since a path that is met for the first time is taken to be on the disk. */
  current(path: string): Binding {
    if (!this.#names.has(path)) {
      const node = readNode(path);
      this.#names.set(path, [
        node?.kind === "file" ? { ...node, kind: "cached", syncedLength: node.bytes.length } : node,
      ]);
    }
    return this.#names.get(path)?.at(-1);
  }

  bind(path: string, binding: Binding): void {
    if (this.current(path)?.kind === "folder") {
      for (const inner of this.#names.keys()) if (inner.startsWith(path + sep)) this.#names.delete(inner);
    }
    this.#names.get(path)?.push(binding);
  }

  syncFolder(folder: string): void {
    for (const [path, bindings] of this.#names) if (dirname(path) === folder) bindings.splice(0, bindings.length - 1);
  }

  /** Takes every new folder to be on the disk. */
  settleFolders(): void {
    for (const bindings of this.#names.values()) {
      if (bindings.at(-1)?.kind === "folder") bindings.splice(0, bindings.length - 1);
    }
  }

  knows(path: string): boolean {
    return this.#names.has(path);
  }

  /** What a power cut would leave of `running`, the files as programs now see them. */
  afterPowerCut(running: Tree, survival: Survival): Tree {
    const tree = new Map(running);
    for (const [path, bindings] of [...this.#names].sort(([left], [right]) => left.length - right.length)) {
      const binding = bindings[survival.name(bindings.length - 1)];
      if (binding?.kind !== "folder" && tree.get(path)?.kind === "folder") {
        for (const inner of tree.keys()) if (inner.startsWith(path + sep)) tree.delete(inner);
      }
      if (!binding || !tree.has(dirname(path))) tree.delete(path);
      else if (binding.kind !== "cached") tree.set(path, binding);
      else {
        const { bytes, syncedLength, mode } = binding;
        tree.set(path, {
          kind: "file",
          mode,
          bytes: bytes.subarray(0, syncedLength + survival.bytes(bytes.length - syncedLength)),
        });
      }
    }
    return tree;
  }
}
