// A throughline that is installed as a user would have it: outside the checkout, beside only the programs it is given.
// deno-lint-ignore-file no-explicit-any
import { dirname, join, relative } from "node:path";
import { commandLine, runOrThrow } from "./build.ts";
import type { Scratch } from "./scratch.ts";
import { which } from "../../src/shared/process/which.ts";

/** A folder for `PATH` that holds only these programs, given by their paths or as shell scripts. */
export function pathWith(project: Scratch, programs: Record<string, string>) {
  const folder = Deno.makeTempDirSync({ dir: project.outer, prefix: "bin-" });
  for (const [name, program] of Object.entries(programs)) {
    if (program.startsWith("#!")) Deno.writeTextFileSync(join(folder, name), program, { mode: 0o755 });
    else Deno.symlinkSync(program, join(folder, name));
  }
  return folder;
}

export function systemPrograms(...names: string[]) {
  return Object.fromEntries(names.map((name) => [name, which(name)]));
}

/**
 * Copies a program in another process. Test files share this one, so a child that one of them forks could inherit the
 * open copy, and running that would then fail with "Text file busy".
 */
export async function copyProgram(from: string, to: string) {
  await runOrThrow(Deno.execPath(), ["eval", "--no-config", "Deno.copyFileSync(...Deno.args)", from, to]);
}

/** Puts the build under test at `path`, under the scratch folder, and gives the line that starts it there. */
export async function installAt(project: Scratch, path: string): Promise<[string, ...string[]]> {
  const line = commandLine("throughline", project.flavour);
  const installed = join(project.outer, path);
  Deno.mkdirSync(dirname(installed), { recursive: true });
  await copyProgram(line.at(-1), installed);
  return line.with(-1, installed) as [string, ...string[]];
}

/** Every file and folder below `folder` with its content, to show that nothing has changed. */
export function snapshot(folder: string, top = folder): Record<string, string> {
  return Object.assign(
    {},
    ...[...Deno.readDirSync(folder)].map(({ name, isDirectory, isSymlink }) => {
      const path = join(folder, name);
      const content = isDirectory ? "folder" : isSymlink ? Deno.readLinkSync(path) : Deno.readFileSync(path).join();
      return { [relative(top, path)]: content, ...isDirectory && snapshot(path, top) };
    }),
  );
}

/** What `setup --json` or `doctor --json` reported, whether or not it succeeded. */
export function reported({ stdout }: { stdout: string }): any {
  const envelope = JSON.parse(stdout);
  return envelope.data ?? envelope.error.context;
}
