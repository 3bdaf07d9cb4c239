import { removeIfPresent } from "../../../src/shared/storage/folders.ts";
import { commitChanges, hasUnfinishedChanges, recoverChanges } from "../../../src/shared/storage/transaction.ts";
import { assert } from "../../support/assert.ts";
import { withFailingStep } from "../../support/failing_disk.ts";
import { projectTest } from "../../support/project.ts";

const CHANGES = [{ path: "kept", content: "new" }, { path: "sub/added", content: "new" }, {
  path: "gone",
  content: null,
}];
const BEFORE = ["old", null, "old"];
const AFTER = ["new", "new", null];

function prepare(project) {
  for (const folder of ["sub", ".local"]) removeIfPresent(project.path(folder), { recursive: true });
  for (const name of ["kept", "gone"]) project.write(name, "old");
  project.write(".local/.gitignore", "*\n");
  return { root: project.root, scratch: project.path(".local") };
}

const contents = (project) => CHANGES.map(({ path }) => project.exists(path) ? project.read(path) : null);

projectTest("an error before the commit of a change that spans files leaves every file as it was", (project) => {
  const area = prepare(project);
  const { steps } = withFailingStep(Infinity, () => commitChanges(area, CHANGES));
  assert.deepEqual(contents(project), AFTER);
  for (const step of steps.slice(0, -1).keys()) {
    prepare(project);
    assert.equal(withFailingStep(step, () => commitChanges(area, CHANGES)).error.code, "WRITE_FAILED");
    assert.deepEqual([contents(project), hasUnfinishedChanges(area)], [BEFORE, false], `step ${step}`);
  }
});

projectTest(
  "an error in the sync after the commit leaves the change whole, and says that it is unconfirmed",
  (project) => {
    const area = prepare(project);
    const { steps } = withFailingStep(Infinity, () => commitChanges(area, CHANGES));
    prepare(project);
    assert.equal(withFailingStep(steps.length - 1, () => commitChanges(area, CHANGES)).error.code, "WRITE_NOT_DURABLE");
    assert.deepEqual(contents(project), AFTER);
  },
);

projectTest("after a crash at any step, recovery makes the change whole or absent", (project) => {
  const area = prepare(project);
  const { steps } = withFailingStep(Infinity, () => commitChanges(area, CHANGES));
  for (const step of steps.keys()) {
    prepare(project);
    withFailingStep(step, () => commitChanges(area, CHANGES), { forGood: true });
    recoverChanges(area);
    assert.deepEqual(contents(project), step === steps.length - 1 ? AFTER : BEFORE, `step ${step}`);
  }
});

projectTest("recovery keeps a file that someone edited after the crash", (project) => {
  const area = prepare(project);
  const { steps } = withFailingStep(Infinity, () => commitChanges(area, CHANGES));
  prepare(project);
  withFailingStep(steps.length - 2, () => commitChanges(area, CHANGES), { forGood: true });
  project.write("kept", "by hand");
  recoverChanges(area);
  assert.deepEqual(contents(project), ["by hand", null, "old"]);
});

projectTest("a journal of format 1 is rolled back, and neither it nor a change may lead outside", (project) => {
  const area = prepare(project);
  project.write(".local/journal.json", '{"format":1,"entries":[{"path":"kept","before":"b2xkZXI=","after":"old"}]}');
  recoverChanges(area);
  assert.equal(project.read("kept"), "older");

  project.write("../outside", "x");
  project.write(".local/journal.json", '{"format":1,"entries":[{"path":"../outside","before":null,"after":"x"}]}');
  assert.throws(() => recoverChanges(area), { code: "PATH_OUTSIDE" });
  assert.throws(() => commitChanges(area, [{ path: "../outside", content: "y" }]), { code: "PATH_OUTSIDE" });
  assert.equal(project.read("../outside"), "x");
});
