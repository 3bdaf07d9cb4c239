import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { sourceFolder } from "./executables.ts";
import { ROOT } from "./project.ts";

/** One executable's part in a script: the default export of `scripts/<script>/<executable>.ts`. */
export async function loadPart<Part>(script: string, executable: string): Promise<Part> {
  const path = join(ROOT, "scripts", script, `${basename(sourceFolder(executable))}.ts`);
  return (await import(pathToFileURL(path).href)).default;
}
