import { dirname, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { bundlePath, sourceFolder } from "./executables.ts";
import { runOrThrow } from "./project.ts";

const ENTRY = "main.js";
const CHUNK_REFERENCE = /(?<="\.\/)[\w.-]+-[A-Z0-9]{8}\.js(?=")/g;

/** Writes the one self-contained file in `dist/js`. */
export async function bundleWhole(name: string): Promise<void> {
  await bundle(name, ["-o", bundlePath(name)]);
}

/**
 * Writes what a binary is compiled from, and gives its entry. Each `import()` gets a chunk of its own, which a start
 * need not even parse. The names, bytes and times of the files are the same in every checkout.
 */
export async function bundleInChunks(name: string, folder: string): Promise<string> {
  const [raw, staged] = [join(folder, "raw"), resolve(folder, name)];
  await bundle(name, ["--code-splitting", "--outdir", raw]);
  await Deno.mkdir(staged);
  // The bundler's names hash the path to each library, so the chunks are numbered as they are reached.
  const names = new Map([[ENTRY, ENTRY]]);
  for (const [original, stable] of names) {
    const code = (await Deno.readTextFile(join(raw, original))).replace(CHUNK_REFERENCE, (chunk) => {
      const numbered = names.get(chunk) ?? `${names.size}.js`;
      names.set(chunk, numbered);
      return numbered;
    });
    await Deno.writeTextFile(join(staged, stable), code);
    // The release compiler stores each file's time.
    await Deno.utime(join(staged, stable), 0, 0);
  }
  return join(staged, ENTRY);
}

/** The absolute path of every source file, ours or a library's, that an executable holds code from. */
export async function bundledFiles(name: string, folder: string): Promise<string[]> {
  const output = join(folder, `${name}.js`);
  await bundle(name, ["--sourcemap=external", "-o", output]);
  const { sources }: { sources: string[] } = JSON.parse(await Deno.readTextFile(`${output}.map`));
  return sources.map((source) => fileURLToPath(new URL(source, pathToFileURL(`${dirname(output)}/`))));
}

function bundle(name: string, outputFlags: string[]): Promise<string> {
  // The browser platform keeps out `createRequire` and libraries' Node builds, which Deno 1.41 cannot start with.
  const flags = ["--frozen", "--platform=browser", "--external", "node:*", "--minify"];
  return runOrThrow(Deno.execPath(), ["bundle", ...flags, ...outputFlags, join(sourceFolder(name), "main.ts")]);
}
