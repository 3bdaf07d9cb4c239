import { dirname, join } from "node:path";
import { VERSION } from "../../src/shared/version.ts";
import { type Compiler, findCompiler, NoCompilerError } from "./compiler.ts";
import { binaryPath, bundlePath, commandLine, type Executable, type Flavour, sourceFolder } from "./executables.ts";
import { runOrThrow } from "./project.ts";

/** Bundles, compiles and runs each executable. @throws {NoCompilerError} once the bundles are built. */
export async function build(executables: readonly Executable[]): Promise<Compiler> {
  for (const executable of executables) await bundle(executable);
  const compiler = await findCompiler();
  for (const { name, permissions } of executables) {
    await Deno.mkdir(dirname(binaryPath(name)), { recursive: true });
    await compiler.compile(bundlePath(name), binaryPath(name), permissions);
    console.error(`Built ${await versionOf(name, "binary")}`);
  }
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

async function bundle({ name }: Executable): Promise<void> {
  // The browser platform keeps out `createRequire` and libraries' Node builds, which Deno 1.41 cannot start with.
  const flags = ["--frozen", "--platform=browser", "--external", "node:*", "--minify"];
  await runOrThrow(Deno.execPath(), ["bundle", ...flags, "-o", bundlePath(name), join(sourceFolder(name), "main.ts")]);
  await versionOf(name, "bundle");
}

async function versionOf(name: string, flavour: Flavour): Promise<string> {
  const [program, ...args] = commandLine(name, flavour);
  const printed = (await runOrThrow(program, [...args, "--version"])).trim();
  if (!printed.startsWith(`${name} ${VERSION} `)) throw new Error(`The ${flavour} of ${name} printed: ${printed}`);
  return printed;
}
