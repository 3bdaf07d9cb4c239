// The variables that commands and agents get in a workspace.
import { delimiter, isAbsolute, join } from "node:path";
import { isPresent, realPath } from "../../shared/try_fs.ts";
import { projectVariables, type Variables } from "../settings.ts";
import { SCRIPTS_FOLDER } from "./python.ts";
import { type Move, moved } from "./repoint.ts";

/** These say where the user or this server keeps things, even if that is in the checkout. */
const NEVER_MOVED = /^(HOME|USERPROFILE|TMPDIR|OLDPWD|_|XDG_\w+|MANIFESTATION_\w+)$/;

/** These never lead to the checkout, or code that a commit lacks would be found there. */
const IMPORT_PATHS = ["PYTHONPATH", "NODE_PATH", "RUBYLIB", "PERL5LIB"];

/** With these, what one workspace builds would be found by another. */
const SHARED_OUTPUT = ["CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR", "CARGO_BUILD_BUILD_DIR", "PYTHONPYCACHEPREFIX"];

const HOOK_VARIABLE = "MANIFESTATION_PYTHON_HOOK";

export interface PythonSetup {
  /** The folder that holds our `sitecustomize.py`. */
  importHook?: string;
  /** The virtual environment that stands in for one outside the repository. */
  overlay?: string;
}

/** The server's variables, with each path into the checkout replaced by the workspace's, if the workspace has it. */
export function workspaceVariables(server: Variables, move: Move, python: PythonSetup = {}): Variables {
  function repoint(name: string, path: string): string {
    if (NEVER_MOVED.test(name) || !isAbsolute(path)) return path;
    const own = moved(path, [move]) ?? moved(realPath(path) ?? path, [move]);
    return own !== undefined && (IMPORT_PATHS.includes(name) || isPresent(own)) ? own : path;
  }
  const env = Object.fromEntries(
    Object.entries(projectVariables(server)).filter(([name]) => !SHARED_OUTPUT.includes(name))
      .map(([name, value]) => [name, value.split(delimiter).map((path) => repoint(name, path)).join(delimiter)]),
  );
  // Cargo's own settings may name a shared folder too.
  if (isPresent(join(move.to, "Cargo.toml"))) env.CARGO_TARGET_DIR = join(move.to, "target");
  if (python.overlay) {
    const name = Object.keys(env).find((key) => key.toUpperCase() === "PATH") ?? "PATH";
    env[name] = joinPaths(join(python.overlay, SCRIPTS_FOLDER), env[name]);
    // Poetry would take a `VIRTUAL_ENV` that the user had not set in place of the project's own.
    if (env.VIRTUAL_ENV || env.CONDA_PREFIX) env.VIRTUAL_ENV = python.overlay;
    if (isAbsolute(env.UV_PROJECT_ENVIRONMENT ?? "")) env.UV_PROJECT_ENVIRONMENT = python.overlay;
  }
  if (python.importHook) {
    env.PYTHONPATH = joinPaths(python.importHook, env.PYTHONPATH);
    env[HOOK_VARIABLE] = python.importHook + delimiter;
  }
  return { ...env, PWD: move.to };
}

/** A command such as `PYTHONPATH=lib pytest` would drop the import hook, and then test the user's checkout. */
export function keepingImportHook(command: string, env: Variables): string {
  return env[HOOK_VARIABLE]
    ? command.replace(/\bPYTHONPATH=(?=\S)/g, (start) => `${start}"$${HOOK_VARIABLE}"`)
    : command;
}

function joinPaths(...paths: (string | undefined)[]): string {
  return paths.filter(Boolean).join(delimiter);
}
