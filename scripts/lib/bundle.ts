import { dirname, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { isWithin } from "../../src/shared/storage/paths.ts";
import { bundlePath, sourceFolder } from "./executables.ts";
import { PAGE_ENTRY, PAGE_FOLDER, PAGE_OWNER, writePage } from "./page.ts";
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
  const files = await filesBehind(join(folder, `${name}.js`), (flags) => bundle(name, flags));
  if (name !== PAGE_OWNER) return files;
  const page = await filesBehind(join(folder, "page.js"), (flags) => bundleEntry(PAGE_ENTRY, flags));
  return [...files.filter((path) => !isWithin(PAGE_FOLDER, path)), ...page];
}

async function filesBehind(output: string, bundleWith: (flags: string[]) => Promise<string>): Promise<string[]> {
  await bundleWith(["--sourcemap=external", "-o", output]);
  const { sources }: { sources: string[] } = JSON.parse(await Deno.readTextFile(`${output}.map`));
  return sources.map((source) => fileURLToPath(new URL(source, pathToFileURL(`${dirname(output)}/`))));
}

let page: Promise<void> | undefined;

/** Bundles another entry that holds the code of the executable `name`. */
export async function bundleAround(name: string, entry: string, output: string): Promise<void> {
  await bundle(name, ["-o", output], entry);
}

async function bundle(name: string, outputFlags: string[], entry?: string): Promise<string> {
  if (name === PAGE_OWNER) await (page ??= bundleEntry(PAGE_ENTRY, []).then(writePage));
  return await bundleEntry(entry ?? join(sourceFolder(name), "main.ts"), outputFlags);
}

let firstBundle: Promise<string> | undefined;

/** The first runs alone: it may have to fetch the bundler, and Deno fails when two processes do that at once. */
async function bundleEntry(entry: string, outputFlags: string[]): Promise<string> {
  if (!firstBundle) return await (firstBundle = runBundler(entry, outputFlags));
  await firstBundle;
  return await runBundler(entry, outputFlags);
}

function runBundler(entry: string, outputFlags: string[]): Promise<string> {
  // The browser platform keeps out `createRequire` and libraries' Node builds, which Deno 1.41 cannot start with.
  const flags = ["--frozen", "--platform=browser", "--external", "node:*", "--minify"];
  return runOrThrow(Deno.execPath(), ["bundle", ...flags, ...outputFlags, entry]);
}
