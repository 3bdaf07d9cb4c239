// File system queries that never throw: what cannot be examined counts as absent.
import { hasPermissionBits } from "./platform.ts";

export function attempt<T>(query: () => T): T | undefined {
  try {
    return query();
  } catch {
    return undefined;
  }
}

export function realPath(path: string): string | undefined {
  return attempt(() => Deno.realPathSync(path));
}

export function isFile(path: string): boolean {
  return attempt(() => Deno.statSync(path).isFile) ?? false;
}

export function isFolder(path: string): boolean {
  return attempt(() => Deno.statSync(path).isDirectory) ?? false;
}

export function entriesIn(folder: string): Deno.DirEntry[] {
  return attempt(() => [...Deno.readDirSync(folder)]) ?? [];
}

/** Whether anything has that name, even a link that leads nowhere. */
export function isPresent(path: string): boolean {
  return attempt(() => Deno.lstatSync(path)) !== undefined;
}

export function isWorldWritable(path: string): boolean {
  return hasModeBit(path, 0o002);
}

/** The sticky bit marks a folder that many users share. */
export function isSticky(path: string): boolean {
  return hasModeBit(path, 0o1000);
}

function hasModeBit(path: string, bit: number): boolean {
  return hasPermissionBits() && ((attempt(() => Deno.statSync(path).mode) ?? 0) & bit) !== 0;
}
