import { readDiff } from "../../src/throughline/dashboard/diff.ts";
import { assert } from "../support/assert.ts";
import { commitFiles } from "../support/manifestation.ts";
import { projectTest } from "../support/project.ts";

projectTest("a diff names every kind of change, whatever the files are called or hold", async (project) => {
  const files = { "old name": "Same\n", "gone": "-- a\n", "run.sh": "true\n", 'a "b".sql': "-- one\n\n-- two" };
  const base = await commitFiles(project, files);
  await project.exec(["bash", "-c", "mv 'old name' 'new name'; rm gone; chmod +x run.sh"]);
  const head = await commitFiles(project, { 'a "b".sql': "++ one\rx\n\n-- two", "logo.png": "\0\x01", "empty": "" });
  await project.git("config", "diff.noprefix", "true");

  const diff = await readDiff(project.root, `${base}..${head}`);
  assert.deepEqual(diff.map(({ path, note, added, removed }) => [path, note, added, removed]), [
    ['a "b".sql', "", 1, 1],
    ["empty", "New", 0, 0],
    ["gone", "Deleted", 0, 1],
    ["logo.png", "New, Binary", 0, 0],
    ["new name", "Renamed from old name", 0, 0],
    ["run.sh", "Mode 100644 → 100755", 0, 0],
  ]);
  assert.deepEqual(diff[0].hunks[0].lines.slice(0, 4), ["--- one", "+++ one\\rx", " ", " -- two"]);
  assert.deepEqual(await readDiff(project.root, `${base}..${base}`), []);
  assert.equal(await readDiff(project.root, `${base}..${"1".repeat(40)}`), null);
});

projectTest("the lines around redacted keys keep their signs and places", async (project) => {
  const key = (letter: string) =>
    ["BEGIN", "END"].map((word) => `-----${word} PRIVATE KEY-----`).join(`\n${letter.repeat(64)}\n`);
  const base = await commitFiles(project, { keys: `${key("A")}\nold\n` });
  const head = await commitFiles(project, { keys: `${key("A")}\nnew\n${key("B")}\nlast\n` });
  const [{ hunks }] = await readDiff(project.root, `${base}..${head}`);
  assert.deepEqual(
    hunks[0].lines.map((line) => line.replace(/\[REDACTED:.*\]/, "KEY")),
    [" KEY", " ", " ", "-old", "+new", "+KEY", "+", "+", "+last"],
  );
});
