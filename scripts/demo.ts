// scripts/run demo [EXECUTABLE…]: builds, then takes one scratch project through each executable's main job.
import { playDemo } from "./demo/play.ts";
import { buildWhatIsPossible } from "./lib/build.ts";
import { selectExecutables } from "./lib/executables.ts";
import { runScript } from "./lib/main.ts";
import { Scratch } from "../tests/support/scratch.ts";

await runScript(async () => {
  const executables = selectExecutables(Deno.args);
  const [flavour] = await buildWhatIsPossible(executables);
  const project = new Scratch(flavour);
  try {
    await playDemo(project, executables);
  } finally {
    await project.stopServers();
  }
  console.log(`\nThe demo's project is kept in ${project.root}`);
});
