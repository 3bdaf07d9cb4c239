// Chooses the probes for one changed source file. Each is an edit to the file that a test ought to notice.
import {
  addedDefinitions,
  applyEdits,
  changesOnlyProse,
  type Definition,
  definitions,
  type FileChange,
  logicOf,
  nameAt,
} from "../syntax/mod.ts";
import { type Hunk, hunksBetween, type Line, lineAt, linesOf } from "./lines.ts";
import type { Untested } from "./report.ts";

export interface Probe {
  target: Untested;
  /** The file's text during the probe. Undefined deletes it. */
  text: string | undefined;
}

export async function planProbes(change: FileChange): Promise<Probe[]> {
  const { path: file, before, after = "" } = change;
  const added = await addedDefinitions(change);
  const lines = linesOf(after);
  const defaultBodies = added.flatMap(({ name, at, defaultBody }): Probe[] => {
    const target = { file, line: lineAt(lines, at)?.number ?? 1, name, probe: "default_body" } as const;
    return defaultBody ? [{ target, text: applyEdits(after, [defaultBody]) }] : [];
  });
  if (before !== undefined && change.after !== undefined) {
    return [...defaultBodies, ...await undoneHunks(file, before, after, added)];
  }
  // A new or deleted file is one hunk. Where it has functions, their probes say more.
  return defaultBodies.length > 0 ? defaultBodies : [{ target: { file, line: 1, probe: "undo_hunk" }, text: before }];
}

/** The Rust files that have added functions, with each of those made to panic. This builds whatever they return. */
export async function planPanics(changes: readonly FileChange[]): Promise<Record<string, string>> {
  const texts: Record<string, string> = {};
  for (const change of changes.filter(({ path }) => path.endsWith(".rs"))) {
    const edits = (await addedDefinitions(change))
      .flatMap(({ defaultBody }) => defaultBody ? [{ ...defaultBody, insert: " if true { panic!() }" }] : []);
    if (edits.length > 0) texts[change.path] = applyEdits(change.after ?? "", edits);
  }
  return texts;
}

/** New definitions stay in place, and are left out of the comparison so that they join no hunk beside them. */
async function undoneHunks(file: string, before: string, after: string, added: Definition[]): Promise<Probe[]> {
  const isOutsideAdded = (line: Line): boolean => !added.some(({ from, to }) => line.from < to && from < line.to);
  const oldLines = linesOf(await logicOf(file, before));
  const newLines = linesOf(await logicOf(file, after)).filter(isOutsideAdded);
  const all = await definitions(file, after);
  const probes: Probe[] = [];
  for (const hunk of hunksBetween(oldLines, newLines)) {
    const start = hunk.added[0]?.from ?? hunk.previous?.to ?? 0;
    const restored = hunk.removed.map(({ from, to }) => `${before.slice(from, to).trimEnd()}\n`).join("");
    const lineBreak = start > 0 && after[start - 1] !== "\n" ? "\n" : "";
    const removals = hunk.added.map(({ from, to }) => ({ from, to, insert: "" }));
    const text = applyEdits(after, [{ from: start, to: start, insert: lineBreak + restored }, ...removals]);
    // White space matters in a string, and in Python's indentation.
    if (changesOnlySpace(hunk) && await changesOnlyProse({ path: file, before: text, after })) continue;
    const line = hunk.added[0] ?? hunk.previous;
    const name = line && nameAt(all, line.from + line.text.search(/\S/));
    probes.push({ target: { file, line: line?.number ?? 1, name, probe: "undo_hunk" }, text });
  }
  return probes;
}

function changesOnlySpace({ removed, added }: Hunk): boolean {
  const squeezed = (lines: Line[]): string => lines.map(({ text }) => text.replace(/\s/g, "")).join("");
  return squeezed(removed) === squeezed(added);
}
