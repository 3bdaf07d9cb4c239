// Installed dependencies: finding the user's, copying them, and noticing that a copy has changed.
import { basename, dirname, join, relative, resolve } from "node:path";
import { findBash } from "../../shared/process/bash.ts";
import { runCommand } from "../../shared/process/run_command.ts";
import { listFolder, statIfPresent } from "../../shared/storage/files.ts";
import { isWithin, leadsInside, realLocation } from "../../shared/storage/paths.ts";
import { realPath } from "../../shared/try_fs.ts";
import type { Variables } from "../settings.ts";
import { copyTree, entryAt, removeTree } from "./files.ts";
import { isStatePath, isUnder } from "./paths.ts";
import { type Move, moved, repointFile } from "./repoint.ts";

/** Ignored paths that a package manager fills. `_version.py` is written when a Python project is installed. */
const DEPENDENCY_PATH = new RegExp(
  "(^|/)(vendor|bower_components|jspm_packages|Pods|__pypackages__|\\.bundle|\\.yarn|\\.pixi|[^/]+\\.egg-info)(/|$)|" +
    "(^|/)(\\.pnp\\.(c?js|loader\\.mjs|data\\.json)|_version\\.py)$",
);

/** In `node_modules`, the folders in which bundlers, runners and compilers keep what they built from the project. */
const CACHES = [".cache", ".vite", ".vite-temp", ".vite-node", ".vitest", ".vitest-cache", ".tmp", ".astro", ".nitro"];

/** Gives a test for paths in a `node_modules` or a Python environment, which are nobody's work even if not ignored. */
export function installedPackagesTest(root: string): (path: string) => boolean {
  const known = new Map<string, boolean>([[".", false]]);
  function isInstalled(folder: string): boolean {
    let answer = known.get(folder);
    answer ??= isInstalled(dirname(folder)) || isPackageFolder(join(root, folder));
    known.set(folder, answer);
    return answer;
  }
  // A link called node_modules counts too. Fixtures often hold a made-up one, which is part of a test.
  return (path) =>
    !/(^|\/)_*(fixtures?|testdata)_*\//.test(path) &&
    (basename(path) === "node_modules" || isInstalled(path.endsWith("/") ? path.slice(0, -1) : dirname(path)));
}

function isPackageFolder(folder: string): boolean {
  return basename(folder) === "node_modules" ||
    ["pyvenv.cfg", "conda-meta"].some((name) => statIfPresent(join(folder, name)));
}

/** The dependency folders and files in a checkout. `list` runs git there. */
export async function findDependencies(root: string, list: (args: string[]) => Promise<string[]>): Promise<string[]> {
  const others = ["ls-files", "-z", "--others", "--directory"];
  const [untracked, ignored] = (await Promise.all([list(others), list([...others, "--ignored", "--exclude-standard"])]))
    .map((paths) => paths.map((path) => path.replace(/\/$/, "")).filter((path) => !isStatePath(path)));
  const isInstalled = (path: string): boolean => /(^|\/)node_modules\//.test(path) || isPackageFolder(join(root, path));
  const isMixDeps = (path: string): boolean =>
    basename(path) === "deps" && statIfPresent(join(root, dirname(path), "mix.exs")) !== undefined;
  const found = new Set([
    ...untracked?.filter(isInstalled) ?? [],
    ...ignored?.filter((path) => DEPENDENCY_PATH.test(path) || isInstalled(path) || isMixDeps(path)) ?? [],
  ]);
  const isNested = (path: string): boolean => path !== "." && (found.has(dirname(path)) || isNested(dirname(path)));
  return [...found].filter((path) => !isNested(path)).sort();
}

/**
 * Copies dependencies from the checkout `move.from` to the workspace `move.to`, so that nothing in the copy leads back
 * to the checkout. Gives the paths that were copied: one that the commit tracks is not.
 */
export async function copyDependencies(paths: readonly string[], move: Move, signal?: AbortSignal): Promise<string[]> {
  const copied = paths.filter((path) => !entryAt(join(move.to, path)) && leadsInside(move.to, dirname(path)));
  for (const path of copied) {
    // A folder that is a link is copied too, or an install in the workspace would change the user's.
    const folder: Move = { from: realLocation(join(move.from, path)), to: join(move.to, path) };
    const moves = folder.from === join(move.from, path) ? [move] : [folder, move];
    Deno.mkdirSync(dirname(folder.to), { recursive: true });
    await copyTree(folder.from, folder.to, {
      signal,
      skip: (from) =>
        basename(path) === "node_modules" && dirname(from) === folder.from && CACHES.includes(basename(from)),
      afterFile: (file) => repointFile(file, moves),
      linkTarget(target, from, to) {
        const original = resolve(dirname(from), target);
        const inside = moved(original, moves) ?? moved(realPath(original) ?? original, [move]);
        return inside === undefined ? original : relative(dirname(to), inside) || ".";
      },
    });
  }
  return copied;
}

export async function removeCaches(root: string, paths: readonly string[]): Promise<void> {
  const folders = paths.filter((path) => basename(path) === "node_modules").map((path) => join(root, path));
  for (const folder of folders.filter((folder) => isWithin(root, realLocation(folder)))) {
    for (const { name } of listFolder(folder)) if (CACHES.includes(name)) await removeTree(join(folder, name));
  }
}

/** Whether anything in `paths` is gone or was written after the file `stamp`, apart from caches and tools' own notes. */
export async function changedSince(
  stamp: string,
  root: string,
  paths: readonly string[],
  env: Variables,
): Promise<boolean> {
  if (paths.length === 0) return false;
  const skipped = [...CACHES, "__pycache__"].flatMap((name) => ["-name", name, "-prune", "-o"]);
  // `find` is ten times as fast as a walk of our own, and this runs before every checkout.
  const script = `xargs -0 bash -c 'find -H "$@" ${skipped.join(" ")} -newer "$STAMP" -print0' find`;
  const { code, stdout } = await runCommand(findBash(env), ["-c", script], {
    cwd: root,
    env: { ...env, STAMP: stamp },
    input: paths.map((path) => `./${path}\0`).join(""),
  });
  // A folder's own time changes with each cache or lock file that comes and goes in it.
  const isNote = (path: string): boolean =>
    (paths.includes(path) && (entryAt(join(root, path))?.isDirectory ?? false)) ||
    (paths.includes(dirname(path)) && /^\..*(lock|state.*\.json)$|^install-state\.gz$/.test(basename(path)));
  return code !== 0 || stdout.split("\0").some((path) => path && !isNote(path.slice("./".length)));
}

/** Whether an installer put a copy of one of the project's own packages among the dependencies, and not a link. */
export function holdsCopyOfProject(root: string, paths: readonly string[], siteFolders: readonly string[]): boolean {
  const isLocalCopy = (folder: string, name: string): boolean => {
    const file = join(folder, name, "direct_url.json");
    const origin = name.endsWith(".dist-info") && statIfPresent(file) ? Deno.readTextFileSync(file) : "";
    return origin.includes('"dir_info"') && !/"editable":\s*true/.test(origin);
  };
  return siteFolders.some((folder) => listFolder(folder).some(({ name }) => isLocalCopy(folder, name))) ||
    paths.some((path) =>
      listFolder(join(root, path, ".pnpm")).some(({ name }) => /(^|@)file\+(?!.*\.(tgz|tar\.gz))/.test(name))
    );
}

export function isAmong(paths: readonly string[], path: string): boolean {
  return paths.some((folder) => isUnder(folder, path));
}
