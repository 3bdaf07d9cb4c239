import assert from "node:assert/strict";
import { join } from "node:path";
import { openRepository, type WorkspaceOptions, Workspaces } from "../../../src/manifestation/workspace/mod.ts";
import type { Scratch } from "../../support/scratch.ts";

/** Runs a bash script in the user's checkout, or in `cwd`, and gives its output. */
export async function sh(project: Scratch, script: string, cwd = project.root, env = {}) {
  const { code, stdout, stderr } = await project.exec(["bash", "-ec", `cd "$1"; ${script}`, "sh", cwd], { env });
  assert.equal(code, 0, `${script}\n${stdout}${stderr}`);
  return stdout.trim();
}

export const SAVE = "git add -A; git commit -qm work";

export async function open(project: Scratch, options: WorkspaceOptions = {}, { env = {}, root = project.root } = {}) {
  const variables = { ...project.env, MANIFESTATION_HOME: join(project.outer, "state"), ...env };
  const repository = await openRepository(root, variables);
  const workspaces = await Workspaces.open(repository, "test", options);
  const head = await sh(project, "git rev-parse HEAD", root);
  return { repository, workspaces, store: workspaces.store, workspace: workspaces.workspace("one"), head };
}

/** The name and content of every file under a folder, its git folder included. */
export function contentOf(project: Scratch, folder = project.root) {
  return sh(project, "find . | sort; find . -type f -print0 | sort -z | xargs -0 cksum", folder);
}
