import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { parse } from "yaml";
import { condaProgram } from "../../support/outside_tools.ts";
import { ROOT, runOrThrow } from "../../support/build.ts";
import type { Scratch } from "../../support/scratch.ts";
import { writeRelease } from "../../../scripts/package/release.ts";
import { checkTarget } from "../../../scripts/package/targets.ts";
import { assert } from "../../support/assert.ts";
import { pathWith } from "../../support/installation.ts";
import { outsideTool, projectTest } from "../../support/project.ts";

const WORKFLOW = join(ROOT, ".github", "workflows", "release.yml");
const actionlint = await outsideTool("actionlint", () => condaProgram("actionlint", "1.7.12"));

Deno.test("actionlint finds nothing wrong with the release workflow", { ignore: !actionlint }, async () => {
  assert.equal(await runOrThrow(actionlint, [WORKFLOW]), "");
});

Deno.test("the workflow publishes only after each system has tested its own binaries", () => {
  const { build, publish } = parse(Deno.readTextFileSync(WORKFLOW)).jobs;
  const systems = build.strategy.matrix.include.map(({ target }) => checkTarget(target));
  assert.deepEqual(new Set(systems), new Set(["linux", "darwin", "windows"]));
  const commands = build.steps.flatMap(({ run }) => run ?? []).join("\n");
  assert.match(commands, /^scripts\/run package .*\nscripts\/run test --built$/);
  assert.equal(publish.needs, "build");
  assert.doesNotMatch(JSON.stringify({ build, publish }), /"(if|continue-on-error)":/);
});

/** Publishes one folder for each set of files, to a `gh` that prints the tag and the sums that it was given. */
async function publish(project: Scratch, ...systems: Record<string, string | Uint8Array>[]) {
  const folders = systems.map((_, at) => project.path(`system ${at}`));
  for (const [at, files] of systems.entries()) await writeRelease(folders[at], new Map(Object.entries(files)));
  const gh = '#!/bin/sh\necho "$3"\nfor file; do case $file in */SHA256SUMS) cut -c 67- "$file" ;; esac; done\n';
  const env = { PATH: `${pathWith(project, { gh })}:${project.env.PATH}` };
  return await project.exec([join(ROOT, "scripts", "package", "publish"), "v1", ...folders], { env });
}

const schemas = (text: string, level = 4) => ({ "schemas-1.tar.gz": gzipSync(text.repeat(100), { level }) });

projectTest("publishing joins the systems' files, however each has compressed the schemas", async (project) => {
  const { code, stdout } = await publish(project, { ...schemas("s"), linux: "l" }, { ...schemas("s", 0), darwin: "d" });
  assert.deepEqual([code, stdout], [0, "v1\ndarwin\nlinux\nschemas-1.tar.gz\n"]);
});

projectTest("nothing is published if files disagree or come from the offline compiler", async (project) => {
  for (const systems of [[schemas("a"), schemas("b")], [{ ...schemas("a"), "throughline-offline.gz": "x" }]]) {
    const { code, stdout } = await publish(project, ...systems);
    assert.equal(code, 1);
    assert.doesNotMatch(stdout, /v1/);
  }
});
