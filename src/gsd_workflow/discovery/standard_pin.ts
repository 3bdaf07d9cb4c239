// Recognises the pin that `/gsd mcp init .` writes. It starts the user's own GSD, so it needs no approval.
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { realPath } from "../../shared/try_fs.ts";
import type { Environment } from "../../shared/platform.ts";
import { isWithin } from "../../shared/storage/paths.ts";
import { ownValue } from "../../shared/values.ts";
import { findProgram } from "./find_program.ts";
import type { Server } from "./findings.ts";
import { agentFolder, findCli, MODULES, nodeCandidates, packageFolder, SERVER_FILE } from "./installation.ts";
import { repositoryAround } from "./project_root.ts";

/** What GSD adds to `NODE_OPTIONS` when it names its modules as TypeScript. */
const STRIP_TYPES = "--experimental-strip-types";
const TYPESCRIPT_HOOK = join("tests", "resolve-ts.mjs");

/**
 * Whether every part of a pin is on the list of what GSD itself writes. The installation is found from the user's
 * environment, never from the pin's.
 */
export function isStandardPin({ program, entry }: Server, project: string, env: Environment): boolean {
  const cli = findCli(env);
  const install = cli && packageFolder(cli);
  const untrusted = repositoryAround(project, env) ?? project;
  const isOneOf = (path: string, candidates: readonly (string | undefined)[]): boolean => {
    const real = isPlainPath(path) && realPath(path);
    return !!real && !isWithin(untrusted, path) && !isWithin(untrusted, real) &&
      candidates.some((candidate) => candidate && realPath(candidate) === real);
  };
  const bases = [agentFolder(env), ...install ? ["dist", "src"].map((part) => join(install, part, "resources")) : []];
  const extensionFiles = (file: string): string[] =>
    bases.flatMap((base) => base ? [join(base, "extensions", "gsd", file)] : []);
  const isStandardOption = (option: string): boolean =>
    option === STRIP_TYPES ||
    extensionFiles(TYPESCRIPT_HOOK).flatMap((hook) => realPath(hook) ?? [])
      .some((hook) => option === `--import=${pathToFileURL(hook)}` && isOneOf(hook, [hook]));

  function isStandardVariable([name, value]: [string, string]): boolean {
    const module = ownValue(MODULES, name);
    if (module) return isOneOf(value, [module, module.replace(/js$/, "ts")].flatMap(extensionFiles));
    if (name === "GSD_CLI_PATH" || name === "GSD_BIN_PATH") {
      return isOneOf(value, [cli, install && join(install, "dist", "loader.js")]);
    }
    if (name === "NODE_OPTIONS") return value.split(" ").every(isStandardOption);
    return name === "GSD_PERSIST_WRITE_GATE_STATE" || (name === "GSD_WORKFLOW_PROJECT_ROOT" && isProject(value));
  }
  function isProject(path: string): boolean {
    return isPlainPath(path) && realPath(path) === project;
  }

  const [file, ...otherArgs] = entry.args;
  const startsServer = file === undefined
    ? isOneOf(program, [findProgram("gsd-mcp-server", env)])
    : otherArgs.length === 0 && isOneOf(file, [install && join(install, SERVER_FILE)]) &&
      isOneOf(program, nodeCandidates(cli, env).map(({ path }) => path));
  return startsServer && isProject(entry.cwd) && Object.entries(entry.env).every(isStandardVariable);
}

/** Whether the server will read a path as we do. A relative one depends on the process, as does `/proc/self/cwd`. */
function isPlainPath(path: string): boolean {
  return resolve(path) === path && !/^\/(proc|dev)\//.test(path);
}
