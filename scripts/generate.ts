// scripts/run generate [--check] [EXECUTABLE…]: writes the generated files, or with --check fails if any has drifted.
import { dirname, join, relative } from "node:path";
import { listFolder } from "../src/shared/storage/files.ts";
import { readTextFile } from "../src/shared/storage/text_file.ts";
import { selectExecutables } from "./lib/executables.ts";
import { generatedFiles, schemaFolder } from "./lib/generated_files.ts";
import { runScript } from "./lib/main.ts";
import { ROOT } from "./lib/project.ts";

await runScript(async () => {
  const checking = Deno.args.includes("--check");
  const executables = selectExecutables(Deno.args.filter((arg) => arg !== "--check"));
  let drifted = false;
  for (const { name } of executables.filter(({ declaresTools }) => declaresTools)) {
    const files = await generatedFiles(name);
    const existing = listFolder(schemaFolder(name)).map((entry) => join(schemaFolder(name), entry.name));
    for (const path of new Set([...files.keys(), ...existing])) {
      const content = files.get(path);
      if (content === readTextFile(path)) continue;
      drifted = true;
      console.error(`${checking ? "Out of date" : "Updating"}: ${relative(ROOT, path)}`);
      if (checking) continue;
      await Deno.mkdir(dirname(path), { recursive: true });
      await (content === undefined ? Deno.remove(path) : Deno.writeTextFile(path, content));
    }
  }
  if (checking && drifted) throw new Error("Generated files have drifted. Run: scripts/run generate");
});
