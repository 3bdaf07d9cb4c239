// Where sets of workspaces lie.
import { basename, dirname, join, sep } from "node:path";
import { SYSTEM } from "../../shared/platform.ts";
import { refuseUnexpanded } from "../../shared/storage/folders.ts";
import { sha256 } from "../../shared/storage/hash.ts";
import { ancestors, isWithin, realLocation } from "../../shared/storage/paths.ts";
import { readTextFile } from "../../shared/storage/text_file.ts";
import { explainWriteError } from "../../shared/storage/write_errors.ts";
import { isFolder } from "../../shared/try_fs.ts";
import { homeFolder, type Variables } from "../settings.ts";
import { entryAt, replaceFile } from "./files.ts";

export type Location = { root: string; env: Variables };

const FILES_NAME = /^manifestation-[0-9a-f]{12}$/;

/** The folder of a repository's set: one of those for runs, or the cached one. */
export async function setFolder({ root, env }: Location, name?: string): Promise<string> {
  const hash = await sha256(`${root}\0${name ?? ""}`);
  const home = realLocation(homeFolder(env));
  for (const folder of ancestors(home)) if (!isFolder(folder)) refuseUnexpanded(folder);
  return join(home, name === undefined ? "cache" : "workspaces", hash.slice(0, 12));
}

/**
 * Where a set's workspaces lie, which is in its own folder if possible. But some tools pass over any file that has a
 * dot folder in its absolute path, as Express does when it sends one, and the default home is under `.local`.
 */
export function filesFolder(set: string, { root, env }: Location): string {
  const parent = temporaryParent(env, root);
  const isSuitable = !set.includes(`${sep}.`) && !isWithin(root, set);
  if (isSuitable || dirname(set) === parent) return join(set, "files");
  const known = outsideFolderOf(set);
  if (known) return known;
  const folder = join(parent, `manifestation-${crypto.randomUUID().slice(-12)}`);
  replaceFile(join(set, "location"), folder);
  createPrivateFolder(folder);
  return folder;
}

/** The folders that may hold a set's workspaces now. */
export function usedFilesFolders(set: string): string[] {
  return [join(set, "files"), outsideFolderOf(set) ?? []].flat();
}

/** On Linux, `/tmp` is often kept in memory, which copies of dependencies would fill. */
export function temporaryParent(env: Variables, root?: string): string {
  const choices = SYSTEM === "windows" ? [env.TEMP, env.TMP] : [env.TMPDIR, "/var/tmp"];
  const folders = choices.flatMap((path) => path && isFolder(path) ? realLocation(path) : []);
  return folders.find((path) => root === undefined || !isWithin(root, path)) ?? realLocation("/tmp");
}

export function createPrivateFolder(folder: string): void {
  try {
    Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw explainWriteError(error, folder);
  }
}

/** Any user can make a folder in the temporary folder, under a name that we once used. */
export function isOwnFolder(folder: string): boolean {
  const info = entryAt(folder);
  if (!info?.isDirectory) return false;
  // Asking for our user id would take a further permission.
  const probe = Deno.makeTempFileSync({ dir: dirname(folder) });
  try {
    return Deno.statSync(probe).uid === info.uid;
  } finally {
    Deno.removeSync(probe);
  }
}

function outsideFolderOf(set: string): string | undefined {
  const path = readTextFile(join(set, "location"));
  return path && FILES_NAME.test(basename(path)) && isOwnFolder(path) ? path : undefined;
}
