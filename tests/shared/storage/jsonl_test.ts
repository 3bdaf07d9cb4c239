import { projectTest } from "../../support/project.ts";
import * as fc from "fast-check";
import { withScratch } from "../../support/scratch.ts";
import {
  appendJsonLine,
  LogFollower,
  MAX_LOG_BYTES,
  readJsonLines,
  readLinesBackward,
} from "../../../src/shared/storage/jsonl.ts";
import { assert } from "../../support/assert.ts";

Deno.test("reading backward gives the lines in reverse, wherever the chunks cut them", () =>
  withScratch("bundle", async (project) => {
    const line = fc.tuple(fc.constantFrom("a", "é", "潮", "🌊"), fc.oneof(fc.nat(40), fc.nat(30_000)))
      .map(([character, length]) => character.repeat(length));
    const property = fc.property(fc.array(line), fc.constantFrom("\n", "\r\n"), (lines, ending) => {
      project.write("log", lines.join(ending));
      assert.deepEqual([...readLinesBackward(project.path("log"))], lines.filter(Boolean).reverse());
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  }));

Deno.test("a line of megabytes does not hide the lines around it", () =>
  withScratch("bundle", (project) => {
    project.write("log", `first\n${"x".repeat(3_000_000)}\nlast\n`);
    const follower = new LogFollower(project.path("log"));
    const followed = Array.from({ length: 5 }, () => follower.take()).flat();
    const whole = (lines: string[]) => lines.filter((line) => !line.startsWith("x"));
    assert.deepEqual(whole(followed), ["first", "last"]);
    assert.deepEqual(whole([...readLinesBackward(project.path("log"))]), ["last", "first"]);
  }));

Deno.test("a follower starts at an unended line, and again at the top of a file rewritten to the same length", () =>
  withScratch("bundle", (project) => {
    project.write("log", "one\ntw");
    const follower = new LogFollower(project.path("log"));
    assert.equal(follower.skipToEnd(), 4);
    assert.deepEqual(follower.take(), []);
    project.write("log", "one\ntwo\n");
    assert.deepEqual([follower.take(), follower.take()], [["two"], []]);
    project.write("log", "six\nten\n");
    assert.deepEqual(follower.take(), ["six", "ten"]);
  }));

projectTest("a bounded log keeps two files, and its readers miss nothing when it is rotated", (project) => {
  const path = project.path("log");
  const follower = new LogFollower(path);
  const followed = [];
  const padding = "x".repeat(MAX_LOG_BYTES / 20);
  for (let n = 0; n < 70; n++) {
    appendJsonLine(path, { n, padding }, { bounded: true, mode: 0o600 });
    if (n % 7 === 6) followed.push(...follower.takeRecords().map(({ n }) => n));
  }
  const all = Array.from({ length: 70 }, (_, n) => n);
  assert.deepEqual(followed, all);
  assert.deepEqual(readJsonLines(path).map(({ n }) => n), all.slice(40));
  assert.deepEqual(readJsonLines(path, '"n":45,').map(({ n }) => n), [45]);
  assert.deepEqual([...Deno.readDirSync(project.root)].map(({ name }) => name).sort(), ["log", "log.1"]);
  if (Deno.build.os !== "windows") assert.equal(Deno.statSync(path).mode & 0o777, 0o600);
});

projectTest("a log that is not bounded is never rotated", (project) => {
  project.write("log", "{}\n".repeat(MAX_LOG_BYTES / 2));
  appendJsonLine(project.path("log"), {});
  assert.ok(!project.exists("log.1"));
});
