// scripts/run build [EXECUTABLE…]
import { build } from "./lib/build.ts";
import { selectExecutables } from "./lib/executables.ts";
import { runScript } from "./lib/main.ts";

await runScript(async () => {
  await build(selectExecutables(Deno.args));
});
