import { join } from "node:path";
import { VERSION } from "../../src/shared/version.ts";
import { ROOT } from "../lib/project.ts";
import { distinct, type Library } from "./libraries.ts";

const RULE = "=".repeat(80);

/** One page with our licence, the runtime's, and that of each bundled library. */
export function licenseText(libraries: readonly Library[], runtime: string): string {
  const read = (path: string): string => Deno.readTextFileSync(join(ROOT, path)).trim();
  const crates = "The runtime also links Rust crates, each under its own licence. They are listed in\n" +
    `https://github.com/denoland/deno/blob/v${runtime}/Cargo.lock`;
  const sections = [
    [`Throughline ${VERSION} (MIT)`, read("LICENSE")],
    [`Deno ${runtime}, the runtime (MIT)`, `${read("scripts/package/licenses/deno.txt")}\n\n${crates}`],
    ["V8, part of the runtime (BSD-3-Clause)", read("scripts/package/licenses/v8.txt")],
    ...distinct(libraries).map(({ name, version, license, notices }) => [`${name} ${version} (${license})`, notices]),
  ];
  return sections.map(([title, text]) => `${RULE}\n${title}\n${RULE}\n\n${text}\n`).join("\n");
}
