import { Git } from "../../../src/shared/process/git.ts";
import { assert } from "../../support/assert.ts";
import { projectTest } from "../../support/project.ts";

projectTest(
  "git runs no hook, signs nothing, takes paths literally and ignores an inherited GIT_DIR",
  async (project) => {
    await project.git("init", "-q");
    await project.git("config", "commit.gpgSign", "true");
    project.write(".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n");
    Deno.chmodSync(project.path(".git/hooks/pre-commit"), 0o755);
    for (const name of ["*.txt", "other.txt"]) project.write(name, "");
    const git = new Git(project.root, { ...project.env, GIT_DIR: project.home });
    await git.run(["add", "*.txt"]);
    await git.run(["commit", "-q", "-F", "-"], { input: "From stdin" });
    assert.deepEqual(await git.list(["ls-files", "-z"]), ["*.txt"]);
    assert.equal(await git.run(["log", "--format=%s"]), "From stdin");
  },
);

projectTest("a failure quotes git, and a missing git is named", async (project) => {
  const git = new Git(project.root, project.env);
  assert.equal((await git.attempt(["status"])).code, 128);
  await assert.rejects(git.run(["status"]), { code: "GIT_FAILED", message: /not a git repository/ });
  assert.throws(() => new Git(project.root, { PATH: project.root }), { code: "GIT_NOT_FOUND" });
});
