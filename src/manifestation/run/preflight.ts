// What must hold before a run spends anything.
import { join } from "node:path";
import { ToolError } from "../../shared/errors.ts";
import { statIfPresent } from "../../shared/storage/files.ts";
import { removeIfPresent } from "../../shared/storage/folders.ts";
import { commonGitFolder, gitFolder } from "../../shared/storage/repository.ts";
import { sleep } from "../../shared/time.ts";
import { listed } from "../text.ts";
import type { Run } from "./run.ts";

const GIT_LOCK_PATIENCE_MS = 1500;

/** Leaves the project's branch checked out. @throws {ToolError} with the remedy. */
export async function preflight(run: Run): Promise<void> {
  const { checkout, project, desk } = run;
  const { git, branch } = checkout;
  const { work, phase } = project.state;
  // Nothing is left to do, and the user may have merged and deleted the branch.
  if (phase === "DONE") return;
  const task = run.plan.tasks.find(({ id }) => id === work?.task_id);
  if (task) checkout.listed = [...task.test_files, ...task.shared_files];
  if (work?.interrupted) await clearGitLocks(run);

  const [sight, author, committer, tip] = await Promise.all([
    work?.interrupted ? checkout.look() : checkout.takeStock(),
    git.attempt(["var", "GIT_AUTHOR_IDENT"]),
    git.attempt(["var", "GIT_COMMITTER_IDENT"]),
    git.attempt(["rev-parse", "--verify", "--quiet", `refs/heads/${branch}`]),
  ]);
  const isOnBranch = sight.branch === branch;
  if (!isOnBranch && tip.code === 0) {
    const message = `This project's work is on ${branch}, but ${sight.branch} is checked out. ` +
      `Run \`git switch ${branch}\`, then call run again.`;
    throw new ToolError("state_conflict", "WRONG_BRANCH", message, { branch });
  }
  const paths = [...new Set(sight.changes.map(({ path }) => path))];
  if (paths.length > 0 && !(work?.interrupted && isOnBranch)) {
    const message = `The working tree has uncommitted changes: ${listed(paths)}. ` +
      "Commit them, or stash them by path (`git stash -u -- PATH…`), then call run again.";
    throw new ToolError("state_conflict", "DIRTY_TREE", message, { paths: paths.slice(0, 20) });
  }
  if (author.code !== 0 || committer.code !== 0) {
    const message = "Git has no identity to commit with. " +
      "Set one with `git config user.name NAME` and `git config user.email ADDRESS`, then call run again.";
    throw new ToolError("operation_failed", "NO_GIT_IDENTITY", message);
  }
  await desk.agent.check(project.root);
  if (isOnBranch) return;
  await checkout.createBranch();
  run.log("branch.created", { branch, from: sight.branch, commit: sight.head });
}

/** A git that was killed with the server or its agent leaves its lock behind. A live one lets go in a moment. */
async function clearGitLocks({ project: { root }, checkout }: Run): Promise<void> {
  const locks = [
    ...["index.lock", "HEAD.lock"].map((name) => join(gitFolder(root), name)),
    join(commonGitFolder(root), "refs", "heads", `${checkout.branch}.lock`),
  ];
  const deadline = Date.now() + GIT_LOCK_PATIENCE_MS;
  while (locks.some(statIfPresent) && Date.now() < deadline) await sleep(20);
  for (const lock of locks) removeIfPresent(lock);
}
