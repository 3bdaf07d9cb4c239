import { createFile } from "../../src/shared/storage/atomic_write.ts";
import { ensureIgnoredFolder, removeDurably } from "../../src/shared/storage/folders.ts";
import { assert } from "../support/assert.ts";
import { withFailingStep } from "../support/failing_disk.ts";
import { projectTest } from "../support/project.ts";

projectTest("a file that cannot be created or removed is named, with the remedy", (project) => {
  for (const write of [() => createFile(project.path("a"), ""), () => removeDurably(project.path("a"))]) {
    assert.match(withFailingStep(0, write).error.message, /^Cannot write .*a: the disk is full/);
  }
});

projectTest("a removal and an ignore rule are synced", (project) => {
  const stepsOf = (write) => withFailingStep(Infinity, write).steps;
  assert.deepEqual(stepsOf(() => ensureIgnoredFolder(project.root)), ["append", "write", "sync", "syncFolder"]);
  assert.deepEqual(stepsOf(() => removeDurably(project.path(".gitignore"))), ["remove", "syncFolder"]);
});
