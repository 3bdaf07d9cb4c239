import { delimiter, dirname } from "node:path";
import { Git } from "../../../src/shared/process/git.ts";
import { currentBranch } from "../../../src/shared/storage/repository.ts";
import { assert } from "../../support/assert.ts";
import { newestGit } from "../../support/outside_tools.ts";
import { outsideTool, projectTest } from "../../support/project.ts";

const program = await outsideTool("git 2.56", newestGit);

function gitIn(project) {
  const env = { ...project.env, PATH: dirname(program) + delimiter + project.env.PATH };
  return new Git(project.root, env);
}

projectTest("hooks that are defined in git's config do not run", async (project) => {
  const git = gitIn(project);
  await git.run(["init", "-q"]);
  await git.run(["config", "hook.mark.command", `touch ${project.path("ran")}; true`]);
  const events = ["pre-commit", "commit-msg", "post-commit", "post-checkout", "post-index-change"];
  for (const event of [...events, "reference-transaction"]) {
    await git.run(["config", "--add", "hook.mark.event", event]);
  }
  project.write("a", "");
  await git.run(["add", "a"]);
  await git.run(["commit", "-qm", "Ours"]);
  await git.run(["worktree", "add", "-q", "tree"]);
  assert.ok(!project.exists("ran"));
  await project.exec([program, "commit", "--allow-empty", "-m", "The user's"]);
  assert.ok(project.exists("ran"));
}, { ignore: !program });

for (const hash of ["sha1", "sha256"]) {
  projectTest(`the branch of a reftable repository is read without git (${hash})`, async (project) => {
    const git = gitIn(project);
    await git.run(["init", "-q", "--ref-format=reftable", `--object-format=${hash}`]);
    assert.equal(currentBranch(project.root), "main");
    await git.run(["commit", "--allow-empty", "-qm", "Start"]);
    const many = Array.from({ length: 500 }, (_, n) => `create refs/heads/b${n} HEAD\n`).join("");
    await git.run(["update-ref", "--stdin"], { input: `${many}create AUTO_MERGE HEAD\ncreate BISECT_HEAD HEAD\n` });
    const long = `thème/${"x".repeat(150)}`;
    await git.run(["symbolic-ref", "HEAD", `refs/heads/${long}`]);
    await git.run(["update-ref", "HEAD", "main"]);
    await git.run(["worktree", "add", "-q", "-b", "topic/one", "tree"]);
    assert.deepEqual([currentBranch(project.root), currentBranch(project.path("tree"))], [long, "topic/one"]);
    await git.run(["pack-refs"]);
    assert.equal(currentBranch(project.root), long);
    await git.run(["checkout", "-q", "--detach"]);
    assert.equal(currentBranch(project.root), undefined);
  }, { ignore: !program });
}
