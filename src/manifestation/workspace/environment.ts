// The variables that commands and agents get in a workspace.
import { delimiter, isAbsolute, join } from "node:path";
import { statIfPresent } from "../../shared/storage/files.ts";
import { realLocation } from "../../shared/storage/paths.ts";
import { attempt } from "../../shared/try_fs.ts";
import { projectVariables, type Variables } from "../settings.ts";
import { SCRIPTS_FOLDER } from "./python.ts";
import { type Move, moved } from "./repoint.ts";

/** These say where the user or this server keeps things, even if that is in the checkout. */
const NEVER_MOVED = /^(HOME|USERPROFILE|TMPDIR|OLDPWD|_|XDG_\w+|MANIFESTATION_\w+)$/;

/** With these, what one workspace builds would be found by another. */
const SHARED_OUTPUT = ["CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR", "CARGO_BUILD_BUILD_DIR", "PYTHONPYCACHEPREFIX"];

export interface PythonSetup {
  /** Folders of the workspace that must come before installed packages. */
  path: readonly string[];
  /** The virtual environment that stands in for one outside the repository. */
  overlay?: string;
}

/** The server's variables, with each path into the checkout replaced by the workspace's, if the workspace has it. */
export function workspaceVariables(server: Variables, move: Move, python: PythonSetup): Variables {
  function repoint(path: string): string {
    // The last part is not followed: a virtual environment's `python` is a link out of it.
    const real = isAbsolute(path) ? moved(path, [move]) ?? attempt(() => moved(realLocation(path), [move])) : undefined;
    return real !== undefined && attempt(() => statIfPresent(real)) ? real : path;
  }
  const env = Object.fromEntries(
    Object.entries(projectVariables(server)).filter(([name]) => !SHARED_OUTPUT.includes(name))
      .map((
        [name, value],
      ) => [name, NEVER_MOVED.test(name) ? value : value.split(delimiter).map(repoint).join(delimiter)]),
  );
  // Cargo's own settings may name a shared folder too.
  if (statIfPresent(join(move.to, "Cargo.toml"))) env.CARGO_TARGET_DIR = join(move.to, "target");
  if (python.overlay) {
    const name = Object.keys(env).find((key) => key.toUpperCase() === "PATH") ?? "PATH";
    env[name] = joinPaths(join(python.overlay, SCRIPTS_FOLDER), env[name]);
    // Poetry would take a `VIRTUAL_ENV` that the user had not set in place of the project's own.
    if (env.VIRTUAL_ENV || env.CONDA_PREFIX) env.VIRTUAL_ENV = python.overlay;
    if (isAbsolute(env.UV_PROJECT_ENVIRONMENT ?? "")) env.UV_PROJECT_ENVIRONMENT = python.overlay;
  }
  return withPythonPath({ ...env, PWD: move.to }, python.path);
}

export function withPythonPath(env: Variables, folders: readonly string[]): Variables {
  return folders.length === 0 ? env : { ...env, PYTHONPATH: joinPaths(env.PYTHONPATH, ...folders) };
}

function joinPaths(...paths: (string | undefined)[]): string {
  return paths.filter(Boolean).join(delimiter);
}
