// A Python environment outside the repository. Its editable installs lead to the checkout, and it is not ours to change.
import { dirname, join } from "node:path";
import * as z from "zod";
import { ToolError } from "../../shared/errors.ts";
import { attempt } from "../../shared/try_fs.ts";
import { SYSTEM } from "../../shared/platform.ts";
import { runCommand } from "../../shared/process/run_command.ts";
import { shellLine } from "../../shared/process/shell_words.ts";
import { which } from "../../shared/process/which.ts";
import { listFolder, readRange, statIfPresent } from "../../shared/storage/files.ts";
import { isWithin, realLocation } from "../../shared/storage/paths.ts";
import { readTextFile } from "../../shared/storage/text_file.ts";
import { clip, tryParseJson } from "../../shared/values.ts";
import type { Variables } from "../settings.ts";
import { entryAt, writeFile } from "./files.ts";
import { aliasesIn, EDITABLE_POINTER, type Move, repointFile, repointText } from "./repoint.ts";
import sitecustomize from "./sitecustomize.py" with { type: "text" };

const pythonSchema = z.object({ program: z.string(), sites: z.array(z.string()), scripts: z.array(z.string()) });

export type OutsidePython = z.infer<typeof pythonSchema>;

/** The first step keeps modules in the current folder from being imported. */
const DESCRIBE = `import sys; sys.path = [p for p in sys.path if p]
import json, os, site, sysconfig
user = site.ENABLE_USER_SITE
print(json.dumps({"program": sys.executable,
  "sites": [site.getusersitepackages()] * bool(user) + site.getsitepackages(),
  "scripts": [os.path.join(site.getuserbase(), "bin")] * bool(user) + [sysconfig.get_path("scripts")]}))`;

export const SCRIPTS_FOLDER: string = SYSTEM === "windows" ? "Scripts" : "bin";

/** The Python that the user's commands get, unless there is none or it lies in the checkout and is copied. */
export async function findOutsidePython(root: string, env: Variables): Promise<OutsidePython | undefined> {
  const program = which("python3", env) ?? which("python", env);
  if (!program || isWithin(root, realLocation(dirname(program)))) return undefined;
  // Run in the checkout, where pyenv and the like find the project's version.
  const { stdout } = await runCommand(program, ["-c", DESCRIBE], { cwd: root, env, timeoutMs: 30_000 });
  return pythonSchema.safeParse(tryParseJson(stdout.trim().split("\n").at(-1) ?? "")).data;
}

/** The `site-packages` folders of the environment at `prefix`. */
export function siteFolders(prefix: string): string[] {
  const versions = attempt(() => listFolder(join(prefix, "lib"))) ?? [];
  return [...versions.map(({ name }) => join("lib", name)), "Lib"]
    .map((folder) => join(prefix, folder, "site-packages")).filter(statIfPresent);
}

/** Fills a folder for `PYTHONPATH`, with which any Python's editable installs lead to the workspace's code. */
export function writeImportHook(folder: string, { from, to }: Move): void {
  const constants = `CHECKOUT = ${JSON.stringify(from)}\nWORKSPACE = ${JSON.stringify(to)}\n`;
  writeFile(join(folder, "sitecustomize.py"), constants + sitecustomize);
}

/** Points back at the checkout any editable install that a command has pointed at the workspace in spite of us. */
export function restoreEditableInstalls(sites: readonly string[], { from, to }: Move): void {
  for (const pointer of sites.flatMap(editablePointers)) repointFile(pointer, [{ from: to, to: from }]);
}

/** Whether one of a Python's editable installs leads to the checkout `move.from`. */
export function importsCheckout({ sites }: OutsidePython, move: Move): boolean {
  return sites.flatMap(editablePointers).map((pointer) => attempt(() => readTextFile(pointer)) ?? "")
    .some((text) => repointText(text, [move, ...aliasesIn(text, [move])]) !== text);
}

function editablePointers(site: string): string[] {
  return listFolder(site).filter(({ name, isFile }) => isFile && EDITABLE_POINTER.test(name))
    .map(({ name }) => join(site, name));
}

/**
 * Creates a virtual environment that sees the outside one's packages and takes all installs in its place.
 * It loads the import hook by itself, since a Makefile or script may replace `PYTHONPATH`.
 *
 * @throws {ToolError} `SETUP_FAILED`
 */
export async function createOverlay(
  python: OutsidePython,
  folder: string,
  importHook: string,
  env: Variables,
): Promise<void> {
  const args = ["-m", "venv", "--without-pip", folder];
  const { code, stderr } = await runCommand(python.program, args, { cwd: dirname(folder), env });
  const [site] = siteFolders(folder);
  if (code !== 0 || !site) {
    const message =
      `Cannot keep installs out of your Python environment, since \`${python.program} -m venv\` failed: ` +
      `${clip(stderr.trim(), 400)} Activate a virtual environment that lies in the repository, then try again.`;
    throw new ToolError("operation_failed", "SETUP_FAILED", message, { command: "python -m venv", output: stderr });
  }
  // Python reads these files in the order of their names, so what is installed here comes first.
  const lines = python.sites.map((path) => `import site; site.addsitedir(${JSON.stringify(path)})\n`);
  lines.push(`import sys; sys.path.insert(0, ${JSON.stringify(importHook)})\n`);
  writeFile(join(site, "zz_outside.pth"), lines.join(""));

  const own = join(folder, SCRIPTS_FOLDER);
  const wrap = (name: string, args: string[]): void =>
    writeFile(join(own, name), `#!/bin/sh\nexec ${shellLine([join(own, "python"), ...args])} "$@"\n`, 0o755);
  // The `pip` on PATH may belong to yet another environment.
  for (const name of ["pip", "pip3"]) wrap(name, ["-m", "pip"]);
  // A script such as `pytest` names its Python in its first lines.
  for (const scripts of new Set([...python.scripts, dirname(python.program)])) {
    for (const { name } of listFolder(scripts)) {
      if (!entryAt(join(own, name)) && isPythonScript(join(scripts, name))) wrap(name, [join(scripts, name)]);
    }
  }
}

function isPythonScript(path: string): boolean {
  const file = attempt(() => Deno.statSync(path).isFile ? Deno.openSync(path) : undefined);
  if (!file) return false;
  try {
    return /^#!(.*\n'''exec' )?.*python/.test(new TextDecoder().decode(readRange(file, 0, 512)));
  } finally {
    file.close();
  }
}
