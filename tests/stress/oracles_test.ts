import { ONLY_SYNCED, PageCache } from "../campaign/faults/page_cache.ts";
import { readTree, textOf } from "../campaign/faults/tree.ts";
import { watchedDisk } from "../campaign/faults/watched_disk.ts";
import { unexplained } from "../campaign/model/history.ts";
import { Random } from "../campaign/random.ts";
import { assert } from "../support/assert.ts";
import { projectTest } from "../support/project.ts";

/** Calls to a counter, each as its process, its start, its end and the count that it was told, if any. */
function explains(...calls: number[][]) {
  const history = calls.map(([process, sentAt, endedAt, told]) => ({ process, sentAt, endedAt, told }));
  const step = (count, { told }) => told === undefined ? [count, count + 1] : told === count + 1 ? [told] : [];
  return unexplained(history, 0, step) === undefined;
}

Deno.test("calls that overlap may take effect in either order, and others may not", () => {
  assert.ok(explains([1, 1, 3, 2], [2, 2, 4, 1]));
  assert.ok(!explains([1, 1, 2, 2], [2, 3, 4, 1]), "one ended before the other began");
  assert.ok(!explains([1, 1, 3, 2], [1, 2, 4, 1]), "one process got both");
  assert.ok(!explains([1, 1, 3, 1], [2, 2, 4, 1]), "an update is lost");
});

Deno.test("a call whose process died counts once or not at all", () => {
  assert.deepEqual([1, 2, 3].map((told) => explains([1, 1, 2], [2, 3, 4, told])), [true, true, false]);
});

projectTest("a power cut keeps bytes once their file is synced, and a name once its folder is", (project) => {
  const cache = new PageCache();
  const disk = watchedDisk(cache, () => {});
  const left = () => {
    const running = readTree(project.root, new Map([[project.root, { kind: "folder" }]]));
    return textOf(cache.afterPowerCut(running, ONLY_SYNCED).get(project.path("a")));
  };
  project.write("a", "old");
  const file = disk.create(project.path("b"));
  file.write(new TextEncoder().encode("new"));
  disk.rename(project.path("b"), project.path("a"));
  assert.equal(left(), "old");
  disk.syncFolder(project.root);
  assert.equal(left(), "");
  file.sync();
  file.close();
  assert.equal(left(), "new");
}, { ignore: Deno.build.os === "windows" });

Deno.test("random numbers follow from the seed and the place alone", () => {
  const draw = (random: Random) => Array.from({ length: 5 }, () => random.below(1000));
  assert.deepEqual(draw(new Random(1, "a")), draw(new Random(1, "a")));
  assert.notDeepEqual(draw(new Random(1, "a")), draw(new Random(2, "a")));
});
