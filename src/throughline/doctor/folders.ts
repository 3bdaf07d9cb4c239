// Looking around where some folders may be closed to us, which is not this check's concern.
import { join } from "node:path";

export function isFolder(path: string): boolean {
  try {
    return Deno.statSync(path).isDirectory;
  } catch {
    return false;
  }
}

export function entriesIn(folder: string): Deno.DirEntry[] {
  try {
    return [...Deno.readDirSync(folder)];
  } catch {
    return [];
  }
}

export function foldersIn(folder: string): string[] {
  return entriesIn(folder).filter(({ isDirectory }) => isDirectory).map(({ name }) => join(folder, name));
}
