import { writeAtomically } from "../../shared/storage/atomic_write.ts";
import { formatJson, readJsonFile } from "../../shared/storage/json_file.ts";
import { currentBranch } from "../../shared/storage/repository.ts";
import { attempt } from "../../shared/try_fs.ts";
import type { Catalog } from "../rules/catalog.ts";
import { type Entry, FORMAT, newestFirst } from "../model/entry.ts";
import { textOf } from "../model/stored_values.ts";
import { localPath, type StoreLocation } from "./location.ts";

const SESSION_IDLE_MS = 12 * 60 * 60 * 1000;
const CHECKOUT_FILE = "checkout.json";

/** Where writes come from. A session belongs to one checkout and branch. */
export interface Checkout {
  /** Tells this working copy from its clones. Absent until its first write. */
  checkout?: string;
  branch?: string;
}

export function currentCheckout(location: StoreLocation): Checkout {
  // A broken file costs no more than a new identity, and so a new session.
  const stored = attempt(() => readJsonFile(localPath(location, CHECKOUT_FILE)));
  return { checkout: textOf(stored?.id), branch: currentBranch(location.root) };
}

export function saveCheckoutId(location: StoreLocation, id: string): void {
  const path = localPath(location, CHECKOUT_FILE);
  writeAtomically(path, formatJson({ format: FORMAT, id }), { temporary: `${path}.tmp` });
}

/** The newest session of this checkout and branch that was written to lately. */
export function activeSession(catalog: Catalog, { checkout, branch }: Checkout, now: number): Entry | undefined {
  if (!checkout) return undefined;
  const since = new Date(now - SESSION_IDLE_MS).toISOString();
  const isRecent = ({ date = "" }: Entry): boolean => date >= since;
  return catalog.ofType("session").filter((session) => session.checkout === checkout && session.branch === branch)
    .sort(newestFirst).find((session) => isRecent(session) || catalog.referrers(session.id).findLast(isRecent));
}
