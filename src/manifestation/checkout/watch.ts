// Notices what a read-only agent that cannot be confined has done, in a tree that need not be clean.
import { join } from "node:path";
import type { Git } from "../../shared/process/git.ts";
import { unlessMissing } from "../../shared/storage/files.ts";
import { isCacheOrCompilerOutput } from "./build_output.ts";
import { readIndex, readStatus, type Status } from "./status.ts";

/** For each thing that may change, a text that changes with it. */
export type Fingerprint = Map<string, string>;

export function fileSignature(path: string): string {
  const info = unlessMissing(() => Deno.lstatSync(path));
  return info ? `${info.ino} ${info.size} ${info.mtime?.getTime()} ${info.mode}` : "absent";
}

export function fingerprintOf(root: string, status: Status, flagged: readonly string[]): Fingerprint {
  const loose = [...status.untracked, ...status.ignored].filter((path) => !isCacheOrCompilerOutput(path));
  const paths = [...status.tracked.map(({ path }) => path), ...flagged, ...loose];
  return new Map([
    ["HEAD", `${status.branch} ${status.head}`],
    ["the index", String(status.staged)],
    ...paths.map((path): [string, string] => [path, path.endsWith("/") ? "" : fileSignature(join(root, path))]),
  ]);
}

export function differences(before: Fingerprint, after: Fingerprint): string[] {
  return [...new Set([...before.keys(), ...after.keys()])].filter((key) => before.get(key) !== after.get(key));
}

export async function watchCheckout(git: Git): Promise<() => Promise<string[]>> {
  async function take(): Promise<Fingerprint> {
    const [status, { flagged }] = await Promise.all([readStatus(git), readIndex(git)]);
    return fingerprintOf(git.folder, status, flagged);
  }
  const before = await take();
  return async () => differences(before, await take());
}
