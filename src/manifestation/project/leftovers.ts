// Ignored files are never deleted, so those that agents wrote outlive the work that was given up. So must the doubt.
import { join } from "node:path";
import { MOST_HIDDEN_WRITES } from "../checkout/hidden_writes.ts";
import { fileSignature } from "../checkout/watch.ts";
import type { Project } from "./project.ts";

/** Drops the checkpoint of a task that is not DONE. */
export function giveUpWork(project: Project): void {
  const { root, state } = project;
  const leftovers = [...new Set([...leftoversIn(project), ...state.work?.hidden_writes ?? []])]
    .map((path) => ({ path, signature: fileSignature(join(root, path)) }))
    .filter(({ signature }) => signature !== "absent");
  state.leftovers = leftovers.length > 0 ? leftovers.slice(0, MOST_HIDDEN_WRITES) : undefined;
  state.work = null;
}

/** Those that are still as an agent left them. One that the user has since written or installed again is theirs. */
export function leftoversIn({ root, state }: Project): string[] {
  return (state.leftovers ?? []).filter(({ path, signature }) => fileSignature(join(root, path)) === signature)
    .map(({ path }) => path);
}
