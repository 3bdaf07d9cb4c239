// Where GSD is installed, and the entry that GSD's own `mcp init` would write for it.
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { attempt, isFile, realPath } from "../../shared/try_fs.ts";
import { type Environment, variableIn } from "../../shared/platform.ts";
import { sha256 } from "../../shared/storage/hash.ts";
import { ancestors } from "../../shared/storage/paths.ts";
import { namesSelf } from "../self.ts";
import { pathVariable, variable } from "../settings.ts";
import { findProgram } from "./find_program.ts";
import type { Entry, Refusal, Server, Trace } from "./findings.ts";
import { gsdHome } from "./project_root.ts";

export const SERVER_FILE: string = join("packages", "mcp-server", "dist", "cli.js");
const SHIM_PACKAGES = [join("node_modules", "@opengsd", "gsd-pi"), join("node_modules", "gsd-pi")];

/** GSD's extension modules, by the variable that names each. */
export const MODULES: Readonly<Record<string, string>> = {
  GSD_WORKFLOW_EXECUTORS_MODULE: join("tools", "workflow-tool-executors.js"),
  GSD_WORKFLOW_WRITE_GATE_MODULE: join("bootstrap", "write-gate.js"),
};

export interface Installation {
  cli?: string;
  /** GSD's package folder. It is the project's root in a checkout of GSD. */
  folder?: string;
  /** What every entry but a pin starts from. */
  defaults: Pick<Entry, "cwd" | "env">;
}

export function findCli(env: Environment, trace?: Trace): string | undefined {
  for (const name of ["GSD_CLI_PATH", "GSD_BIN_PATH"]) {
    const path = pathVariable(env, name);
    if (path === undefined) continue;
    if (isFile(path)) {
      trace?.matched("cli", `named by ${name}`, path);
      return path;
    }
    trace?.skipped("cli", `${name} names no file`, path);
  }
  const path = findProgram("gsd", env);
  if (path) trace?.matched("cli", "on PATH", path);
  else trace?.skipped("cli", "no gsd on PATH");
  return path;
}

/** The installed package that a `gsd` CLI belongs to. */
export function packageFolder(cli: string): string | undefined {
  const shimmed = SHIM_PACKAGES.map((folder) => join(dirname(cli), folder));
  return [...ancestors(dirname(realPath(cli) ?? cli)), ...shimmed].find((folder) => isFile(join(folder, SERVER_FILE)));
}

/** Where GSD keeps its extensions. */
export function agentFolder(env: Environment): string | undefined {
  const home = gsdHome(env);
  return pathVariable(env, "GSD_CODING_AGENT_DIR") ?? (home && join(home, "agent"));
}

/** Each Node that may run GSD's server, best first. */
export function nodeCandidates(cli: string | undefined, env: Environment): { path: string; detail: string }[] {
  const searched = (variableIn(env, "PATH") ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  return [
    { command: variable(env, "GSDW_NODE"), detail: "named by GSDW_NODE" },
    { command: cli && join(dirname(cli), "node"), detail: "beside gsd" },
    ...searched.map((folder) => ({ command: join(folder, "node"), detail: "on PATH" })),
  ].flatMap(({ command, detail }) => {
    const path = command && findProgram(command, env);
    return path && !namesSelf(path) ? [{ path, detail }] : [];
  });
}

export function findInstallation(root: string, env: Environment, trace: Trace): Installation {
  const cli = findCli(env, trace);
  const folder = isFile(join(root, SERVER_FILE)) ? root : cli && packageFolder(cli);
  const variables = {
    ...cli && { GSD_CLI_PATH: cli, GSD_BIN_PATH: cli },
    ...findModules(folder, env, trace),
    GSD_PERSIST_WRITE_GATE_STATE: "1",
    GSD_WORKFLOW_PROJECT_ROOT: root,
  };
  return { cli, folder, defaults: { cwd: root, env: variables } };
}

/** The server in a checkout or an installed package. */
export async function synthesize(
  { cli, folder, defaults }: Installation,
  env: Environment,
  trace: Trace,
): Promise<Server | Refusal | undefined> {
  const source = folder === defaults.cwd ? "in-tree" : "install";
  if (source === "install") trace.skipped("in-tree", "the project is not a checkout of GSD");
  if (!folder) return trace.skipped("install", cli ? `no ${SERVER_FILE} above it` : "no gsd CLI to start from", cli);
  const file = join(folder, SERVER_FILE);
  const content = source === "in-tree" ? attempt(() => Deno.readFileSync(file)) : "";
  if (content === undefined) return trace.skipped(source, "cannot be read", file);
  const node = findNode(cli, env, trace);
  if (typeof node !== "string") return node;
  trace.matched(source, source === "in-tree" ? "the project is a checkout of GSD" : "the CLI's own server", file);
  return {
    source,
    entry: { command: node, args: [file], ...defaults },
    program: node,
    supplied: source === "in-tree" ? { path: realPath(file) ?? file, digest: await sha256(content) } : undefined,
  };
}

/** GSD's own last resort. */
export function findOnPath({ defaults }: Installation, env: Environment, trace: Trace): Server | Refusal {
  const program = findProgram("gsd-mcp-server", env);
  if (program && !namesSelf(program)) {
    trace.matched("path", "on PATH", program);
    return { source: "path", entry: { command: program, args: [], ...defaults }, program };
  }
  return trace.failed("path", {
    reason: "no-install",
    problem: "No installation of GSD was found, and no gsd-mcp-server is on PATH.",
    remedy: "Put gsd on PATH or set GSD_CLI_PATH.",
  });
}

function findNode(cli: string | undefined, env: Environment, trace: Trace): string | Refusal {
  const refuse = (problem: string): Refusal =>
    trace.failed("node", { reason: "no-node", problem, remedy: "Put Node 22 or later on PATH or set GSDW_NODE." });
  const named = variable(env, "GSDW_NODE");
  if (named && !findProgram(named, env)) return refuse(`GSDW_NODE names ${named}, which is missing or not executable.`);
  const [node] = nodeCandidates(cli, env);
  if (!node) return refuse("GSD's server needs Node, and none was found.");
  trace.matched("node", node.detail, node.path);
  return node.path;
}

function findModules(install: string | undefined, env: Environment, trace: Trace): Record<string, string> {
  // Both from one place, so that two versions of GSD are never mixed.
  const folder = [agentFolder(env), install && join(install, "dist", "resources")]
    .flatMap((base) => base ? [join(base, "extensions", "gsd")] : [])
    .find((candidate) => Object.values(MODULES).every((file) => isFile(join(candidate, file))));
  const found: Record<string, string> = {};
  for (const [name, file] of Object.entries(MODULES)) {
    const path = [pathVariable(env, name), folder && join(folder, file)].find((option) => option && isFile(option));
    if (!path) trace.skipped("modules", `no ${file}, so the server will look in its own tree`);
    else trace.matched("modules", name, found[name] = path);
  }
  return found;
}
