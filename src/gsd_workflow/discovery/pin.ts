// The `gsd-workflow` entry of a project's `.mcp.json`.
import { basename, dirname, join, resolve } from "node:path";
import { expandVariables } from "../../shared/client_settings.ts";
import { asStrictJson } from "../../shared/json_edits.ts";
import { attempt, isFile, isFolder, realPath } from "../../shared/try_fs.ts";
import type { Environment } from "../../shared/platform.ts";
import { sha256 } from "../../shared/storage/hash.ts";
import { readTextFile } from "../../shared/storage/text_file.ts";
import { asObject, canonicalJson, isObject, isTextList, isTextMap, messageOf, quote } from "../../shared/values.ts";
import { namesSelf } from "../self.ts";
import { variable } from "../settings.ts";
import { findProgram } from "./find_program.ts";
import type { Entry, Refusal, Server, Trace } from "./findings.ts";
import type { ProjectSearch } from "./project_root.ts";

export const PIN_FILE = ".mcp.json";
export const PIN_KEY = "gsd-workflow";

export interface Pin {
  file: string;
  /** Absent for a pin that names this program. */
  outcome?: Server | Refusal;
}

type Written = Omit<Entry, "cwd"> & { cwd?: string };

const REWRITE = "Correct the entry, or run gsd-workflow init --force in that folder to replace it.";

/** The nearest pin, if there is one. */
export async function findPin(search: ProjectSearch, env: Environment, trace: Trace): Promise<Pin | undefined> {
  const files = search.folders.map((folder) => join(folder, PIN_FILE)).filter(isFile);
  if (files.length === 0) return trace.skipped("pin", `no ${PIN_FILE}`);
  for (const file of files) {
    const text = attempt(() => readTextFile(file));
    let servers: unknown;
    try {
      if (text === undefined) throw new Error("it cannot be read");
      servers = asObject(JSON.parse(asStrictJson(text))).mcpServers;
    } catch (error) {
      const problem = `is not valid JSON (${messageOf(error)})`;
      if (text?.includes(PIN_KEY)) {
        return { file, outcome: broken(file, problem, trace, `Repair the JSON in ${file}.`) };
      }
      trace.warnings.push(`${file} ${problem}, and was passed over.`);
      trace.skipped("pin", problem, file);
      continue;
    }
    if (isObject(servers) && Object.hasOwn(servers, PIN_KEY)) {
      return { file, outcome: await follow(servers[PIN_KEY], file, search, env, trace) };
    }
    trace.skipped("pin", `has no ${PIN_KEY} entry`, file);
  }
  return undefined;
}

async function follow(
  value: unknown,
  file: string,
  search: ProjectSearch,
  env: Environment,
  trace: Trace,
): Promise<Pin["outcome"]> {
  const written = checkShape(value);
  if (typeof written === "string") return broken(file, `has a ${PIN_KEY} entry that ${written}`, trace);
  const folder = dirname(file);
  const { entry, variables, unset } = expandEntry(written, folder, search.root ?? folder, env);
  const program = findProgram(entry.command, { ...env, ...entry.env });
  if (namesSelf(entry.command, entry.args) || (program && namesSelf(program))) {
    return trace.skipped("pin", "names this program, so following it would recurse", file);
  }
  const path = realPath(file) ?? file;
  // Of the entry as written: what it expands to may differ inside the wrapper.
  const active = await sha256(canonicalJson([path, value]));
  if (env.GSDW_ACTIVE_PIN === active) return trace.skipped("pin", "is already running, and started this program", file);

  if (unset) return broken(file, `uses \${${unset}}, which is not set`, trace, `Set ${unset}. Otherwise: ${REWRITE}`);
  if (!program) return broken(file, `pins the command ${entry.command}, which is missing or not executable`, trace);
  if (!isFolder(entry.cwd)) return broken(file, `pins the working folder ${entry.cwd}, which is missing`, trace);
  trace.matched("pin", `runs ${entry.command}`, file);
  const supplied = { path, digest: await sha256(canonicalJson([value, entry])) };
  return { source: "pin", entry, program, supplied, guard: { GSDW_ACTIVE_PIN: active }, variables };
}

/** The entry, or what is wrong with it. */
function checkShape(value: unknown): Written | string {
  if (!isObject(value)) return "is not an object";
  const { command, args = [], env = {}, cwd, type = "stdio" } = value;
  if ("url" in value) return 'has a "url", and only a local command can be mounted';
  if (type !== "stdio") return `has the type ${quote(type)}, and only "stdio" can be mounted`;
  if (typeof command !== "string" || !command.trim()) return 'needs a "command"';
  if (!isTextList(args)) return 'needs a list of strings as "args"';
  if (!isTextMap(env)) return 'needs a map of strings as "env"';
  if (cwd !== undefined && typeof cwd !== "string") return 'needs a string as "cwd"';
  return { command, args, env, cwd };
}

function expandEntry(
  written: Written,
  folder: string,
  defaultCwd: string,
  env: Environment,
): { entry: Entry; variables: string[]; unset?: string } {
  const variables: string[] = [];
  let unset: string | undefined;
  const expand = (text: string): string =>
    expandVariables(text, (name, fallback) => {
      variables.push(name);
      const value = variable(env, name) ?? fallback;
      if (value === undefined) unset ??= name;
      return value;
    });
  const command = expand(written.command);
  const entry = {
    command: basename(command) === command ? command : resolve(folder, command),
    args: written.args.map((arg) => anchored(expand(arg), folder)),
    cwd: written.cwd ? resolve(folder, expand(written.cwd)) : defaultCwd,
    env: Object.fromEntries(Object.entries(written.env).map(([name, value]) => [name, expand(value)])),
  };
  return { entry, variables, unset };
}

/** An argument is a path if it starts with `./` or `../`, or names a file in the folder and is more than a word. */
function anchored(arg: string, folder: string): string {
  const isPath = /^\.\.?[\\/]/.test(arg) || (/^[^-].*[.\\/]/.test(arg) && isFile(resolve(folder, arg)));
  return isPath ? resolve(folder, arg) : arg;
}

function broken(file: string, problem: string, trace: Trace, remedy: string = REWRITE): Refusal {
  const named = remedy.replace("the entry", () => `the entry in ${file}`);
  return trace.failed("pin", { reason: "pin-broken", problem: `${file} ${problem}.`, remedy: named }, file);
}
