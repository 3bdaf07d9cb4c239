import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { ToolError } from "../errors.ts";
import { homeVariable, isSamePath } from "../platform.ts";
import { isSticky } from "../try_fs.ts";
import { quote } from "../values.ts";
import { isLink, unlessMissing } from "./files.ts";

/** Whether `path` is `folder` or lies under it, by name alone. Both must be absolute. */
export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** Where a path really leads once links are followed, even if its last parts do not exist yet. */
export function realLocation(path: string): string {
  // Deno 2 drops `link/..` by name, whereas the system follows the link first.
  if (isAbsolute(path) && path.split(sep).includes("..")) {
    return realLocation(join(realLocation(dirname(path)), basename(path)));
  }
  const real = unlessMissing(() => Deno.realPathSync(path));
  if (real !== undefined || dirname(path) === path) return real ?? path;
  const parent = realLocation(dirname(path));
  const isDanglingLink = isLink(path);
  return isDanglingLink ? realLocation(resolve(parent, Deno.readLinkSync(path))) : join(parent, basename(path));
}

/** Whether `path`, taken from `folder`, stays in it once links are followed. */
export function leadsInside(folder: string, path: string): boolean {
  if (path.includes("\0")) return false;
  return isWithin(realLocation(resolve(folder)), realLocation(resolve(folder, path)));
}

/**
 * Makes `path` absolute, starting from `folder`.
 *
 * @throws {ToolError} `PATH_OUTSIDE` if it leaves that folder, by `..` or through a link.
 */
export function resolveInside(folder: string, path: string): string {
  if (leadsInside(folder, path)) return resolve(folder, path);
  const message = `The path ${quote(path)} leads outside ${folder}. Use a path inside it, and no link that leaves it.`;
  throw new ToolError("validation", "PATH_OUTSIDE", message, { path, root: folder });
}

/** A path as it is stored and shown: relative to `folder`, with forward slashes on every system. */
export function portablePath(folder: string, path: string): string {
  return relative(folder, path).split(sep).join("/");
}

/** `start` and each folder above it, nearest first. */
export function* ancestors(start: string): Generator<string> {
  for (let folder = resolve(start);; folder = dirname(folder)) {
    yield folder;
    if (dirname(folder) === folder) return;
  }
}

/**
 * As `ancestors`, but it stops below the home directory and below a folder that all users share, such as `/tmp`.
 * What lies there, a repository of dotfiles for example, belongs to no one project.
 */
export function* projectAncestors(start: string): Generator<string> {
  for (const folder of ancestors(start)) {
    if (strayPlace(folder) || (folder !== resolve(start) && isSticky(folder))) return;
    yield folder;
  }
}

/** Names `folder` if it is one in which clients start servers for want of a project. */
export function strayPlace(folder: string): string | undefined {
  const real = realLocation(folder);
  const home = Deno.env.get(homeVariable());
  if (dirname(real) === real) return "the root of the file system";
  return home && isSamePath(real, realLocation(resolve(home))) ? "the home directory" : undefined;
}

/**
 * Refuses to create a state folder where only a client's misconfiguration would put it.
 *
 * @param folder The absolute folder about to be created.
 * @param setting The path as the user gave it, or the default, and the name of the setting that changes it.
 * @throws {ToolError} `UNSAFE_STATE_FOLDER`
 */
export function refuseStrayStateFolder(folder: string, setting: { name: string; value: string }): void {
  if (isAbsolute(setting.value)) return;
  const place = strayPlace(dirname(folder));
  if (!place) return;
  const message = `Will not create ${folder}: it would be in ${place}. ` +
    `Start in the project's folder, or set ${setting.name} to an absolute path.`;
  throw new ToolError("validation", "UNSAFE_STATE_FOLDER", message, { path: folder });
}
