// Building a Rust project's dependencies takes minutes, so that part of `target` is kept from one commit to the next.
import { basename, dirname, join, posix } from "node:path";
import { parse } from "smol-toml";
import { attempt } from "../../shared/try_fs.ts";
import { listFolder, statIfPresent } from "../../shared/storage/files.ts";
import { realLocation } from "../../shared/storage/paths.ts";
import { readTextFile } from "../../shared/storage/text_file.ts";
import { asObject } from "../../shared/values.ts";
import { emptyFolder } from "./files.ts";

/** These hold entries called `NAME-HASH`, for each package. Cargo builds again a package that has no fingerprint. */
const BY_PACKAGE = [".fingerprint", "build", "deps"];

/** Removes from each `target` folder all that was built from the repository's own code, and gives those folders. */
export async function pruneCargoTargets(root: string, tracked: readonly string[]): Promise<string[]> {
  const manifests = tracked.filter((path) => basename(path) === "Cargo.toml");
  const targets = manifests.map((path) => posix.join(dirname(path), "target"))
    .filter((path) => realLocation(join(root, path)) === join(root, path))
    .filter((path) => statIfPresent(join(root, path, ".rustc_info.json")));
  if (targets.length === 0) return [];
  const crateName = (name: string): string => name.replaceAll("-", "_");
  const own = new Set(manifests.flatMap((path) => {
    const { name } = asObject(attempt(() => parse(readTextFile(join(root, path)) ?? ""))?.package);
    return typeof name === "string" ? [crateName(name), `lib${crateName(name)}`] : [];
  }));
  const isForeign = (entry: string): boolean => !own.has(crateName(entry.replace(/-[0-9a-f]{16}.*$/, "")));
  for (const target of targets.map((path) => join(root, path))) {
    const profiles = listFolder(target).filter(({ isDirectory }) => isDirectory).map(({ name }) => name)
      .filter((name) => statIfPresent(join(target, name, ".fingerprint")));
    await emptyFolder(target, (name) => [...profiles, ".rustc_info.json", "CACHEDIR.TAG"].includes(name));
    for (const profile of profiles.map((name) => join(target, name))) {
      // The compiler checks what it finds in `incremental` against the source's content.
      await emptyFolder(profile, (name) => [...BY_PACKAGE, "incremental"].includes(name));
      for (const name of BY_PACKAGE) await emptyFolder(join(profile, name), isForeign);
    }
  }
  return targets;
}
