import { dirname } from "node:path";
import { hasPermissionBits } from "../../src/shared/platform.ts";
import { VERSION } from "../../src/shared/version.ts";
import { bundleInChunks, bundleWhole } from "./bundle.ts";
import { type Compiler, findCompiler, NoCompilerError } from "./compiler.ts";
import { binaryPath, commandLine, type Executable, type Flavour } from "./executables.ts";
import { runOrThrow, withTemporaryFolder } from "./project.ts";

/** Bundles, compiles and runs each executable. @throws {NoCompilerError} once the bundles are built. */
export async function build(executables: readonly Executable[]): Promise<Compiler> {
  await Promise.all(executables.map(async ({ name }) => {
    await bundleWhole(name);
    await versionOf(name, "bundle");
  }));
  const compiler = await findCompiler();
  const versions = await Promise.all(executables.map(async (executable) => {
    await compileExecutable(executable, compiler, binaryPath(executable.name));
    return await versionOf(executable.name, "binary");
  }));
  for (const version of versions) console.error(`Built ${version}`);
  return compiler;
}

/** Like `build`, but goes on with the bundles where there is no compiler. Gives the flavours that can be run. */
export async function buildWhatIsPossible(executables: readonly Executable[]): Promise<[Flavour, ...Flavour[]]> {
  try {
    await build(executables);
    return ["binary", "bundle"];
  } catch (error) {
    if (!(error instanceof NoCompilerError)) throw error;
    console.error(`${error.message}\nGoing on with the bundles alone.`);
    return ["bundle"];
  }
}

/** Compiles for this system or, with the release compiler, for the `target` triple. */
export function compileExecutable(
  { name, permissions }: Executable,
  compiler: Compiler,
  output: string,
  target?: string,
): Promise<void> {
  return withTemporaryFolder(async (folder) => {
    await Deno.mkdir(dirname(output), { recursive: true });
    const flags = [...permissions, ...target === undefined ? [] : ["--target", target]];
    await compiler.compile(await bundleInChunks(name, folder), output, flags);
    // The offline compiler leaves it writable by everyone.
    if (hasPermissionBits()) await Deno.chmod(output, 0o755);
  });
}

async function versionOf(name: string, flavour: Flavour): Promise<string> {
  const [program, ...args] = commandLine(name, flavour);
  const printed = (await runOrThrow(program, [...args, "--version"])).trim();
  if (!printed.startsWith(`${name} ${VERSION} `)) throw new Error(`The ${flavour} of ${name} printed: ${printed}`);
  return printed;
}
