import { readJsonFile } from "../../../src/shared/storage/json_file.ts";
import { leadsInside } from "../../../src/shared/storage/paths.ts";
import { currentBranch, findRepositoryRoot } from "../../../src/shared/storage/repository.ts";
import { assert } from "../../support/assert.ts";
import { projectTest } from "../../support/project.ts";

projectTest("a JSON file reads through a BOM and CRLF, and is otherwise refused by name", (project) => {
  const read = (text) => {
    project.write("a.json", text);
    return readJsonFile(project.path("a.json"), { newestFormat: 1 });
  };
  assert.deepEqual(read('\ufeff\r\n{"format": 1}\r\n'), { format: 1 });
  const refusals = {
    "{": "FILE_BROKEN",
    "[]": "FILE_BROKEN",
    "<<<<<<< a\n>>>>>>> b": "FILE_CONFLICTED",
    '{"format":2}': "FORMAT_TOO_NEW",
  };
  for (const [text, code] of Object.entries(refusals)) assert.throws(() => read(text), { code, message: /a\.json/ });
});

projectTest("a path leads outside by dots, by a link, or by a link to nothing yet", (project) => {
  Deno.symlinkSync(project.home, project.path("out"));
  Deno.symlinkSync("../nothing", project.path("dangling"));
  for (const path of ["..", "a/../../b", "out/new/file", "dangling", project.home, "a\0"]) {
    assert.equal(leadsInside(project.root, path), false, path);
  }
  for (const path of [".", "..dots", "new/file", project.path("a")]) assert.ok(leadsInside(project.root, path), path);
}, { ignore: Deno.build.os === "windows" });

projectTest("the root and branch of a worktree are read without git", async (project) => {
  await project.git("init");
  await project.git("commit", "--allow-empty", "-m", "Start");
  await project.git("worktree", "add", "-b", "topic/one", "tree");
  assert.equal(findRepositoryRoot(project.path("tree/deep/er")), project.path("tree"));
  assert.deepEqual([currentBranch(project.root), currentBranch(project.path("tree"))], ["main", "topic/one"]);
  await project.git("checkout", "--detach");
  assert.equal(currentBranch(project.root), undefined);
});
