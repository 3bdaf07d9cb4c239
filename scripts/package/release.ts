// Nothing here reads a clock or depends on where the checkout is, so one commit always gives the same files.
import { join } from "node:path";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { createTar } from "nanotar";
import { executableName } from "../../src/shared/platform.ts";
import { listFolder } from "../../src/shared/storage/files.ts";
import { removeIfPresent } from "../../src/shared/storage/folders.ts";
import { sha256 } from "../../src/shared/storage/hash.ts";
import { formatJson } from "../../src/shared/storage/json_file.ts";
import { compareText } from "../../src/shared/values.ts";
import { VERSION } from "../../src/shared/version.ts";
import { build, compileExecutable } from "../lib/build.ts";
import { type Compiler, findCompiler } from "../lib/compiler.ts";
import { binaryPath, EXECUTABLES } from "../lib/executables.ts";
import { ROOT, withTemporaryFolder } from "../lib/project.ts";
import { billOfMaterials, type Shipped } from "./bill_of_materials.ts";
import { bundledLibraries } from "./libraries.ts";
import { licenseText } from "./licenses.ts";
import { pluginFiles } from "./plugin.ts";
import { checkTarget } from "./targets.ts";

/** File contents by file name. */
export type ReleaseFiles = Map<string, Uint8Array | string>;

/** Higher levels take a third longer to save under 2 percent. */
const GZIP_LEVEL = 4;

const ARCHIVE_ATTRIBUTES = { mtime: 0, mode: "644", uid: 0, gid: 0 };

export function releaseFiles(target: string): Promise<ReleaseFiles> {
  return withTemporaryFolder(async (folder) => {
    const { compiler, pathOf } = await buildFor(target, folder);
    const label = `${VERSION}-${target}${compiler.kind === "offline" ? "-offline" : ""}`;
    const files: ReleaseFiles = new Map([[`schemas-${VERSION}.tar.gz`, await compress(schemaArchive())]]);
    const shipped = await Promise.all(EXECUTABLES.map(async ({ name }): Promise<Shipped> => {
      const binary = await Deno.readFile(pathOf(name));
      files.set(`${executableName(`${name}-${label}`, checkTarget(target))}.gz`, await compress(binary));
      return { name, sha256: await sha256(binary), libraries: await bundledLibraries(name, folder) };
    }));
    const licenses = licenseText(shipped.flatMap(({ libraries }) => libraries), compiler.runtime);
    files.set(`licenses-${label}.txt`, licenses);
    const plugin = pluginFiles(await Deno.readFile(pathOf("throughline")), checkTarget(target), licenses);
    files.set(`claude-plugin-${label}.tar.gz`, await compress(createTar(plugin, { attrs: ARCHIVE_ATTRIBUTES })));
    files.set(`sbom-${label}.cdx.json`, formatJson(billOfMaterials(shipped, compiler.runtime, target)));
    return files;
  });
}

/** Replaces `folder` with the files and their `SHA256SUMS`, and gives their names. */
export async function writeRelease(folder: string, files: ReleaseFiles): Promise<string[]> {
  removeIfPresent(folder, { recursive: true });
  await Deno.mkdir(folder, { recursive: true });
  const sorted = [...files].sort(([left], [right]) => compareText(left, right));
  const sums = await Promise.all(sorted.map(async ([name, content]) => {
    await Deno.writeFile(join(folder, name), typeof content === "string" ? new TextEncoder().encode(content) : content);
    return `${await sha256(content)}  ${name}\n`;
  }));
  await Deno.writeTextFile(join(folder, "SHA256SUMS"), sums.join(""));
  return [...sorted.map(([name]) => name), "SHA256SUMS"];
}

/** This system's release is the files in `dist/bin`, so that the end-to-end tests run on the very bytes that ship. */
async function buildFor(target: string, folder: string): Promise<{ compiler: Compiler; pathOf(name: string): string }> {
  if (target === Deno.build.target) return { compiler: await build(EXECUTABLES), pathOf: binaryPath };
  const compiler = await findCompiler();
  if (compiler.kind === "offline") {
    throw new Error(
      `The offline compiler builds only for this system, ${Deno.build.target}. For ${target}, set ` +
        "THROUGHLINE_COMPILER=release and let Deno have that target's denort, as docs/install.md describes.",
    );
  }
  // It would be the base of every target, and the files would bear the wrong system's name.
  if (Deno.env.get("DENORT_BIN")) throw new Error(`DENORT_BIN names this system's base. Unset it for ${target}.`);
  const pathOf = (name: string): string => join(folder, executableName(name, checkTarget(target)));
  for (const executable of EXECUTABLES) await compileExecutable(executable, compiler, pathOf(executable.name), target);
  console.error(`The files for ${target} cannot be run here. Test them on that system.`);
  return { compiler, pathOf };
}

function schemaArchive(): Uint8Array {
  const namesIn = (folder: string): string[] =>
    listFolder(join(ROOT, folder)).filter(({ name }) => !name.startsWith(".")).map(({ name }) => `${folder}/${name}`);
  const files = namesIn("schemas").flatMap(namesIn).sort()
    .map((name) => ({ name, data: Deno.readFileSync(join(ROOT, name)) }));
  return createTar(files, { attrs: ARCHIVE_ATTRIBUTES });
}

async function compress(bytes: Uint8Array): Promise<Uint8Array> {
  const packed = await promisify(gzip)(bytes, { level: GZIP_LEVEL });
  // Byte 9 names the system that compressed the file, and 255 is "unknown".
  packed[9] = 255;
  return packed;
}
