// What must hold before a run pays an agent.
import { redact } from "../../shared/storage/redact.ts";
import type { Agent } from "../agents/agent.ts";
import type { Plan } from "../model/plan.ts";
import { branchOf } from "../project/next.ts";
import type { Project } from "../project/project.ts";
import { listed } from "../text.ts";
import {
  commitHooks,
  moveBranch,
  readBranch,
  type Repository,
  requireIdentity,
  resolveCommit,
  uncommittedPaths,
} from "../workspace/mod.ts";
import { projectTrailer } from "./branch.ts";
import type { Journal } from "./journal.ts";
import type { Services } from "./services.ts";
import { requireUsable } from "./steps/baseline.ts";

/** The quick checks, after which the project's branch exists. @throws {ToolError} with the remedy. */
export async function prepareBranch(repository: Repository, agent: Agent, journal: Journal): Promise<void> {
  await requireIdentity(repository);
  await agent.check(repository.root);
  const branch = branchOf(journal.project);
  if (!await readBranch(repository, branch)) {
    const commit = await startingCommit(repository, journal.project);
    await moveBranch(repository, branch, { from: undefined, to: commit });
    journal.event("branch.created", { branch, commit });
  }
  const paths = await uncommittedPaths(repository);
  if (paths.length > 0) {
    journal.warn(`Your uncommitted changes are not included, since work starts from commits: ${listed(paths)}.`);
  }
}

/** HEAD, unless that lacks the DONE tasks and their commits are here, as in a clone or after the branch was deleted. */
async function startingCommit({ git }: Repository, { id, state }: Project): Promise<string> {
  const proven = [];
  for (const { proof } of state.progress) if (proof && await resolveCommit(git, proof.green)) proven.push(proof.green);
  const isMerged = (): Promise<string> => git.run(["log", "-1", "--fixed-strings", `--grep=${projectTrailer(id)}`]);
  if (proven.length === 0 || await isMerged()) return await git.run(["rev-parse", "HEAD"]);
  return (await git.run(["merge-base", "--independent", ...proven])).replace(/\n[^]*/, "");
}

/** Tries the set-up and the quality commands at `tip`, and records what fails there already. */
export async function recordBaseline(
  { services, journal, plan, repository }: { services: Services; journal: Journal; plan: Plan; repository: Repository },
): Promise<void> {
  const tip = await services.branch.tip();
  journal.announce(undefined, "Preparing a workspace, and trying the quality commands");
  const runs = await services.judge(undefined, async (runner) => {
    // A command checks its commit out, which runs the set-up.
    if (plan.quality_commands.length === 0) await runner.workspace.checkout(tip);
    const results = [];
    for (const command of plan.quality_commands) {
      const run = await runner.run(command, tip, { purpose: "baseline" });
      await requireUsable(runner, run);
      results.push({ command, exit_code: run.code, failed: redact(run.results?.failed.slice(0, 100) ?? []) });
    }
    return results;
  });
  journal.update({ baseline: { runs }, skipped_hooks: await commitHooks(repository) });
}
