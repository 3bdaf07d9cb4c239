import { settleFolder, writeAtomically } from "../../../src/shared/storage/atomic_write.ts";
import { fileHolds } from "../../../src/shared/storage/files.ts";
import { refuseUnexpanded } from "../../../src/shared/storage/folders.ts";
import { assert } from "../../support/assert.ts";
import { withFailingStep } from "../../support/failing_disk.ts";
import { projectTest } from "../../support/project.ts";

const names = (project) => [...Deno.readDirSync(project.root)].map(({ name }) => name);

projectTest("a write syncs the file before the rename and the folder after it", (project) => {
  const { steps } = withFailingStep(Infinity, () => writeAtomically(project.path("a"), "new"));
  assert.deepEqual(steps, ["create", "write", "sync", "rename", "syncFolder"]);
});

projectTest("a full disk at any step before the rename leaves the old file, and nothing else", (project) => {
  for (let step = 0; step < 4; step++) {
    project.write("a", "old");
    const { error } = withFailingStep(step, () => writeAtomically(project.path("a"), "new"));
    assert.match(error.message, /the disk is full. Free some space/);
    assert.deepEqual([project.read("a"), names(project)], ["old", ["a"]]);
  }
  assert.equal(withFailingStep(4, () => writeAtomically(project.path("a"), "new")).error.code, "WRITE_NOT_DURABLE");
});

projectTest("what a crash left under a fresh name goes at the next write, or when the folder is settled", (project) => {
  project.write("mine.0123abcd.tmp", "");
  for (const next of [() => writeAtomically(project.path("a"), "new"), () => settleFolder(project.root)]) {
    withFailingStep(2, () => writeAtomically(project.path("b"), "lost"), { forGood: true });
    assert.equal(names(project).filter((name) => name.startsWith("b.")).length, 1);
    assert.equal(withFailingStep(Infinity, next).steps.at(-1), "syncFolder");
    assert.deepEqual(names(project).sort(), ["a", "mine.0123abcd.tmp"]);
  }
});

projectTest("a write starts again if another writer takes its temporary file for a leftover", (project) => {
  let tries = 0;
  const stillWanted = () => ++tries > 1 || writeAtomically(project.path("b"), "other");
  writeAtomically(project.path("a"), "new", { stillWanted });
  assert.deepEqual([tries, project.read("a"), names(project).sort()], [2, "new", ["a", "b"]]);
});

projectTest("a link left under the temporary name is removed, not written through", (project) => {
  project.write("../precious", "keep");
  Deno.symlinkSync(project.path("../precious"), project.path("a.tmp"));
  writeAtomically(project.path("a"), "new", { temporary: project.path("a.tmp") });
  assert.deepEqual([project.read("a"), project.read("../precious"), names(project)], ["new", "keep", ["a"]]);
}, { ignore: Deno.build.os === "windows" });

projectTest("fileHolds notices one changed byte anywhere, and a difference in length", (project) => {
  const bytes = new Uint8Array(300_003).fill(7);
  project.write("a", bytes);
  assert.ok(fileHolds(project.path("a"), bytes));
  for (const at of [0, 131_071, 131_072, 300_002]) assert.ok(!fileHolds(project.path("a"), bytes.with(at, 8)));
  assert.ok(!fileHolds(project.path("a"), bytes.subarray(1)));
  assert.ok(fileHolds(project.path("a"), bytes.subarray(1), { orMore: true }));
  assert.ok(!fileHolds(project.path("a"), new Uint8Array(300_004).fill(7), { orMore: true }));
});

projectTest("a name with an unexpanded variable is never created, but one that exists may be used", (project) => {
  assert.throws(() => refuseUnexpanded(project.path("${USER}", "a", "b")), { code: "UNSAFE_STATE_FOLDER" });
  project.write("${name}/old", "");
  writeAtomically(project.path("${name}", "new", "file"), "text");
  assert.equal(project.read("${name}/new/file"), "text");
});
