// Copies and removes whole folders.
import { dirname, join } from "node:path";
import { isMissing } from "../../shared/errors.ts";
import { hasPermissionBits } from "../../shared/platform.ts";
import { listFolder, unlessMissing } from "../../shared/storage/files.ts";
import { explainWriteError } from "../../shared/storage/write_errors.ts";

export interface CopyOptions {
  skip?(from: string): boolean;
  /** The target for the copy of a link. The default is the original's. */
  linkTarget?(target: string, from: string, to: string): string;
  afterFile?(to: string): void;
  signal?: AbortSignal;
}

export function entryAt(path: string): Deno.FileInfo | undefined {
  return unlessMissing(() => Deno.lstatSync(path));
}

/** Writes a file that can be made again, so it is not synced. */
export function writeFile(path: string, content: string | Uint8Array, mode?: number): void {
  try {
    Deno.mkdirSync(dirname(path), { recursive: true });
    Deno.writeFileSync(path, typeof content === "string" ? new TextEncoder().encode(content) : content, { mode });
  } catch (error) {
    throw explainWriteError(error, path);
  }
}

/** As `writeFile`, for a file that another process may be reading. */
export function replaceFile(path: string, content: string | Uint8Array): void {
  const temporary = `${path}.${crypto.randomUUID()}.tmp`;
  writeFile(temporary, content);
  Deno.renameSync(temporary, path);
}

export function removeFile(path: string): void {
  unlessMissing(() => Deno.removeSync(path));
}

/** Copies a file, link or folder with its times. The system clones a file's blocks where it can. */
export async function copyTree(from: string, to: string, options: CopyOptions = {}): Promise<void> {
  const info = options.skip?.(from) ? undefined : entryAt(from);
  if (info?.isDirectory) {
    options.signal?.throwIfAborted();
    await Deno.mkdir(to, { recursive: true });
    for (const { name } of listFolder(from)) await copyTree(join(from, name), join(to, name), options);
  } else if (info?.isSymlink) {
    const target = Deno.readLinkSync(from);
    const type = unlessMissing(() => Deno.statSync(from))?.isDirectory ? "dir" : "file";
    Deno.symlinkSync(options.linkTarget?.(target, from, to) ?? target, to, { type });
  } else if (info?.isFile) {
    copyFile(from, to, info);
    options.afterFile?.(to);
  }
}

/** Keeps the time of the last change, by which Python trusts its bytecode and git its index. */
export function copyFile(from: string, to: string, { mtime }: Deno.FileInfo = Deno.statSync(from)): void {
  Deno.copyFileSync(from, to);
  if (mtime && mtime.getTime() <= Date.now()) Deno.utimeSync(to, mtime, mtime);
}

/** Removes whatever is at `path`, including read-only folders such as Go's module cache. */
export async function removeTree(path: string): Promise<void> {
  try {
    await Deno.remove(path, { recursive: true });
  } catch (error) {
    if (isMissing(error) && !entryAt(path)) return;
    try {
      makeFoldersWritable(path);
      await Deno.remove(path, { recursive: true });
    } catch (again) {
      throw explainWriteError(again, path);
    }
  }
}

export function makeFoldersWritable(path: string): void {
  const info = entryAt(path);
  if (!info?.isDirectory || !hasPermissionBits()) return;
  Deno.chmodSync(path, (info.mode ?? 0) | 0o700);
  for (const { name, isDirectory } of listFolder(path)) if (isDirectory) makeFoldersWritable(join(path, name));
}

/** Removes the entries of a folder, apart from those that `keep` accepts. */
export async function emptyFolder(folder: string, keep: (name: string) => boolean): Promise<void> {
  await Promise.all(listFolder(folder).filter(({ name }) => !keep(name)).map((e) => removeTree(join(folder, e.name))));
}
