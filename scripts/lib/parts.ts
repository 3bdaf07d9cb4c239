import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { statIfPresent } from "../../src/shared/storage/files.ts";
import { sourceFolder } from "./executables.ts";
import { ROOT } from "./project.ts";

/** The default export of `scripts/<script>/<executable>.ts`, where that executable has a part in the script. */
export async function loadPart<Part>(script: string, executable: string): Promise<Part | undefined> {
  const path = join(ROOT, "scripts", script, `${basename(sourceFolder(executable))}.ts`);
  return statIfPresent(path) && (await import(pathToFileURL(path).href)).default;
}
