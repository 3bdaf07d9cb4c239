import { delimiter, dirname } from "node:path";
import { type ProofRequest, proveChange, TestRunner } from "../../../src/manifestation/proof/mod.ts";
import type { Scratch } from "../../support/scratch.ts";
import { open, sh } from "../workspace/support.ts";

export type Files = Record<string, string | undefined>;

/** A repository with `files` committed, and a runner that finds `programs` first on PATH. */
export async function repositoryWith(project: Scratch, files: Files, programs: string[] = []) {
  for (const [path, text] of Object.entries(files)) project.write(path, text!);
  await sh(project, "git init -q; git add -A; git commit -qm base --allow-empty");
  const PATH = [...programs.map((program) => dirname(program)), project.env.PATH].join(delimiter);
  const { workspace, head: base } = await open(project, {}, { env: { PATH, OUTSIDE: project.outer } });
  const purposes: string[] = [];
  const runner = new TestRunner(workspace, { onStart: (_command, purpose) => purposes.push(purpose) });
  const commit = (changed: Files) => runner.withFiles(base, changed);
  const prove = async (command: string, changed: Files, options: Partial<ProofRequest> = {}) =>
    await proveChange(runner, { base, head: await commit(changed), command, ...options });
  return { runner, base, commit, prove, purposes };
}
