// scripts/run package [--target TRIPLE] [--tag TAG]: the release files of one system, in dist/release.
import { join, relative } from "node:path";
import { parseArgs } from "node:util";
import { VERSION } from "../src/shared/version.ts";
import { runScript } from "./lib/main.ts";
import { DIST, ROOT } from "./lib/project.ts";
import { releaseFiles, writeRelease } from "./package/release.ts";
import { checkTarget } from "./package/targets.ts";

await runScript(async () => {
  const { target = Deno.build.target, tag } = parseArgs({
    options: { target: { type: "string" }, tag: { type: "string" } },
  }).values;
  checkTarget(target);
  if (tag !== undefined && tag !== `v${VERSION}`) {
    throw new Error(`The tag is ${tag}, but src/shared/version.ts says ${VERSION}. Tag it v${VERSION}, or change it.`);
  }
  const folder = join(DIST, "release");
  for (const name of await writeRelease(folder, await releaseFiles(target))) {
    console.log(relative(ROOT, join(folder, name)));
  }
});
