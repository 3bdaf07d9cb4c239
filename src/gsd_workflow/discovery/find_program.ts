import { delimiter, isAbsolute } from "node:path";
import { type Environment, variableIn } from "../../shared/platform.ts";
import { which } from "../../shared/process/which.ts";

/** Finds a program without the relative entries of `PATH`, through which a project could supply its own. */
export function findProgram(command: string, env: Environment, from?: string): string | undefined {
  const folders = (variableIn(env, "PATH") ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  return which(command, { PATH: folders.join(delimiter), PATHEXT: variableIn(env, "PATHEXT") }, from);
}
