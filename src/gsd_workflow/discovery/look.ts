// Questions to the file system that never throw: what cannot be examined counts as absent.
import { delimiter, isAbsolute } from "node:path";
import { hasPermissionBits, variableIn } from "../../shared/platform.ts";
import { type Environment, which } from "../../shared/process/which.ts";

export function attempt<T>(question: () => T): T | undefined {
  try {
    return question();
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

/** Whether anything has that name, even a link that leads nowhere. */
export function isPresent(path: string): boolean {
  return attempt(() => Deno.lstatSync(path)) !== undefined;
}

export function isWorldWritable(path: string): boolean {
  return hasPermissionBits() && ((attempt(() => Deno.statSync(path).mode) ?? 0) & 0o002) !== 0;
}

/** Finds a program without the relative entries of `PATH`, through which a project could supply its own. */
export function findProgram(command: string, env: Environment, from?: string): string | undefined {
  const folders = (variableIn(env, "PATH") ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  return which(command, { PATH: folders.join(delimiter), PATHEXT: variableIn(env, "PATHEXT") }, from);
}
