// The user's approvals of project-supplied commands.
import { dirname, join } from "node:path";
import { brokenFile, ToolError } from "../shared/errors.ts";
import { canOpenFolders, type Environment } from "../shared/platform.ts";
import { writeAtomically } from "../shared/storage/atomic_write.ts";
import { confirmDurable, ensureFolder } from "../shared/storage/folders.ts";
import { formatJson, readJsonFile } from "../shared/storage/json_file.ts";
import { withLock } from "../shared/storage/lock.ts";
import { leadsInside } from "../shared/storage/paths.ts";
import { isObject } from "../shared/values.ts";
import type { Supplied } from "./discovery/findings.ts";
import { userFolder } from "./settings.ts";

export interface Approval extends Supplied {
  project: string;
}

const FORMAT = 1;

/**
 * @param project A project that must not hold the store, since it could then approve itself.
 * @throws {ToolError} `NO_TRUST_STORE`
 */
export function trustStorePath(env: Environment, project?: string): string {
  const folder = userFolder("config", env);
  if (folder && !(project && leadsInside(project, folder))) return join(folder, "trust.json");
  const problem = folder ? `would be kept inside the project, in ${folder}` : "have no folder to be kept in";
  const message = `Approvals ${problem}. Set HOME or XDG_CONFIG_HOME to a folder outside the project.`;
  throw new ToolError("operation_failed", "NO_TRUST_STORE", message);
}

/** @throws {ToolError} if the store is broken or has a newer format. */
export function readApprovals(store: string): Approval[] {
  const { approvals = [] } = readJsonFile(store, { newestFormat: FORMAT }) ?? {};
  if (Array.isArray(approvals) && approvals.every(isApproval)) return approvals;
  throw brokenFile(store, "does not hold a list of approvals", "Repair it, or delete it and approve again");
}

export function approve(store: string, approval: Approval): Promise<void> {
  return update(store, (approvals) => [...approvals.filter(({ path }) => path !== approval.path), approval]);
}

/** Resolves to the approvals that it removed. */
export async function revoke(store: string, matches: (approval: Approval) => boolean): Promise<Approval[]> {
  const revoked = readApprovals(store).filter(matches);
  if (revoked.length > 0) await update(store, (approvals) => approvals.filter((approval) => !matches(approval)));
  else confirmDurable(dirname(store), store);
  return revoked;
}

async function update(store: string, change: (approvals: Approval[]) => Approval[]): Promise<void> {
  ensureFolder(dirname(store));
  const folder = canOpenFolders();
  await withLock(folder ? dirname(store) : `${store}.lock`, () => {
    const content = formatJson({ format: FORMAT, approvals: change(readApprovals(store)) });
    writeAtomically(store, content, { mode: 0o600, temporary: `${store}.tmp` });
  }, { folder });
}

function isApproval(value: unknown): value is Approval {
  return isObject(value) && [value.path, value.digest, value.project].every((field) => typeof field === "string");
}
