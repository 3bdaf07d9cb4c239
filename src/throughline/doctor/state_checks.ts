import { join } from "node:path";
import { Decisions, locateDecisions } from "../../decision_state/mod.ts";
import * as pipeline from "../../gdd_state/mod.ts";
import { readProjects } from "../../manifestation/mod.ts";
import { statIfPresent } from "../../shared/storage/files.ts";
import { findRepositoryRoot, gitFolder } from "../../shared/storage/repository.ts";
import { messageOf } from "../../shared/values.ts";
import { repositoryOf } from "../project.ts";
import { type Finding, ok, orOk, problem, warning } from "./finding.ts";

const REPAIR = "Repair the file in an editor, or restore it from git. Until then it is never overwritten.";
const GIT_LOCK_AGE_MS = 60_000;

export async function checkPipelineState(root: string): Promise<Finding[]> {
  const { state } = pipeline.locate(root, Deno.env.toObject());
  if (!statIfPresent(state)) return [];
  try {
    return [ok("state", `${state} is at stage ${(await pipeline.read(state)).position.stage}.`)];
  } catch (error) {
    return [problem("state", `${state}: ${messageOf(error)}`, REPAIR)];
  }
}

export async function checkDecisions(root: string): Promise<Finding[]> {
  const { folder, exists } = locateDecisions(root);
  if (!exists) return [];
  const { records, broken, dangling } = await new Decisions(root).check();
  const findings = [
    ...broken.map(({ message }) => problem("state", message, REPAIR)),
    ...dangling.map(({ message }) => warning("state", message, "Restore the missing record, or remove the link.")),
  ];
  return orOk("state", findings, `${folder} can be read (records: ${records}).`);
}

export async function checkProjects(root: string): Promise<Finding[]> {
  const { projects, broken } = await readProjects(repositoryOf(root));
  if (broken.length > 0) return broken.map((project) => problem("state", project.problem, REPAIR));
  return projects.length > 0 ? [ok("state", `Every manifestation project can be read (${projects.length}).`)] : [];
}

/** Our other locks are the kernel's, which no dead process can keep. */
export async function checkLocks(root: string): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const path of pipeline.locate(root, Deno.env.toObject()).locks) {
    if (!await pipeline.isLockLeftOver(path)) continue;
    const remedy = "Delete it. The next change through gdd-state also clears it.";
    findings.push(problem("locks", `${path} is a left-over lock: its owner has gone, or it has expired.`, remedy));
  }
  const repository = findRepositoryRoot(root);
  const gitLock = repository && join(gitFolder(repository), "index.lock");
  const modified = gitLock && statIfPresent(gitLock)?.mtime;
  if (modified && Date.now() - modified.getTime() > GIT_LOCK_AGE_MS) {
    const message = `${gitLock} is over a minute old, and stops every commit.`;
    findings.push(problem("locks", message, "If no git command is running, delete it."));
  }
  return orOk("locks", findings, "None is left over.");
}
