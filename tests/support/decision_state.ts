import { join, relative } from "node:path";
import type { Scratch } from "./scratch.ts";
import { locateStore } from "../../src/decision_state/store/location.ts";
import { Store } from "../../src/decision_state/store/store.ts";
import { toolsFor } from "../../src/decision_state/tools/mod.ts";
import { listFolder } from "../../src/shared/storage/files.ts";
import { assert } from "./assert.ts";
import { clientOf } from "./in_process.ts";

export const NAME = "decision-state";
export const STATE = ".claude-state/state.json";

export function toolsIn(project: Scratch) {
  const store = new Store(locateStore(project.root, ".claude-state"));
  return { store, ...clientOf(toolsFor(store)) };
}

/** Runs a subcommand with `--json`, and gives its envelope with the exit code. */
export async function cli(project: Scratch, ...args: string[]) {
  const { code, stdout, stderr } = await project.run(NAME, [...args, "--json"]);
  assert.ok(stdout.startsWith("{"), stderr);
  return { code, ...JSON.parse(stdout) };
}

/** The text of every file under a folder, but for those that git ignores. */
export function snapshot(project: Scratch, folder = ".claude-state"): Record<string, string> {
  const entries = listFolder(project.path(folder)).filter(({ name }) => name !== ".local").flatMap((entry) => {
    const path = relative(project.root, join(project.path(folder), entry.name));
    return entry.isDirectory ? Object.entries(snapshot(project, path)) : [[path, project.read(path)]];
  });
  return Object.fromEntries(entries);
}

export function putRecord(project: Scratch, file: string, record: unknown): void {
  project.write(`.claude-state/${file}.json`, JSON.stringify(record));
}

export function idsOf(results: { id: string }[]): string[] {
  return results.map(({ id }) => id);
}

export function warningsOf(data: { warnings?: { message: string }[] }): string {
  return (data.warnings ?? []).map(({ message }) => message).join("\n");
}
