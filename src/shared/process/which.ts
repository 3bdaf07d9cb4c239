import { basename, delimiter, resolve } from "node:path";
import { commandFileNames, type Environment, hasPermissionBits, variableIn } from "../platform.ts";

/** The absolute path of a program, found as a shell would find it, except that `PATH` never means the current folder. */
export function which(command: string, env: Environment = Deno.env.toObject(), cwd: string = "."): string | undefined {
  const searchPath = variableIn(env, "PATH") ?? "";
  const folders = basename(command) === command
    ? searchPath.split(delimiter).filter((folder) => folder !== "" && folder !== ".")
    : ["."];
  const names = commandFileNames(command, variableIn(env, "PATHEXT"));
  return folders.flatMap((folder) => names.map((name) => resolve(cwd, folder, name))).find(isExecutableFile);
}

export function isExecutableFile(path: string): boolean {
  try {
    const { isFile, mode } = Deno.statSync(path);
    return isFile && (!hasPermissionBits() || ((mode ?? 0) & 0o111) !== 0);
  } catch {
    return false;
  }
}
