// Programs that tests, builds and benchmarks need and the product does not. Each is pinned and installed on first use.
import { join } from "node:path";
import { which } from "../../src/shared/process/which.ts";
import { statIfPresent } from "../../src/shared/storage/files.ts";
import { removeIfPresent } from "../../src/shared/storage/folders.ts";
import { withLock } from "../../src/shared/storage/lock.ts";
import { CACHE, runOrThrow } from "./project.ts";

const INSTALL_TIMEOUT_MS = 600_000;

/** Installs an npm package, without running its scripts, and gives its folder. */
export async function npmPackage(name: string, version: string): Promise<string> {
  const prefix = await installOnce(`${name.replace(/\W+/g, "-").replace(/^-/, "")}-${version}`, async (folder) => {
    await Deno.mkdir(folder);
    await Deno.writeTextFile(join(folder, "package.json"), "{}\n");
    const flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
    await runOrThrow(installer("npm"), ["install", ...flags, `${name}@${version}`], { cwd: folder });
  });
  return join(prefix, "node_modules", name);
}

/** Installs a conda-forge package and gives the path of its program of the same name. */
export async function condaProgram(name: string, version: string): Promise<string> {
  const prefix = await installOnce(`${name}-${version}`, async (folder) => {
    const channel = ["--override-channels", "--channel", "conda-forge"];
    await runOrThrow(installer("micromamba"), [
      "create",
      "--yes",
      "--prefix",
      folder,
      ...channel,
      `${name}=${version}`,
    ]);
  });
  return join(prefix, "bin", name);
}

function installer(name: string): string {
  const path = which(name);
  if (path) return path;
  throw new Error(`${name} is not on PATH.`);
}

async function installOnce(name: string, install: (folder: string) => Promise<void>): Promise<string> {
  const folder = join(CACHE, name);
  const marker = join(folder, ".installed");
  if (statIfPresent(marker)) return folder;
  await withLock(`${folder}.lock`, async () => {
    if (statIfPresent(marker)) return;
    console.error(`Installing ${name} into ${CACHE}`);
    removeIfPresent(folder, { recursive: true });
    await install(folder);
    await Deno.writeTextFile(marker, "");
  }, { timeoutMs: INSTALL_TIMEOUT_MS });
  return folder;
}
